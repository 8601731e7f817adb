import type { EntryBody } from '../protocol/log.ts';
import { gitHeadOf } from '../workspace/git/head.ts';
import type { RunParts } from './assemble.ts';
import type { Ledger } from './ledger.ts';
import { unrecordedTools } from './offered-tools.ts';

export function turnEntry(
  parts: RunParts,
  ledger: Ledger,
  agent?: string,
): Extract<EntryBody, { type: 'turn' }> {
  parts.moreTools?.offer(ledger.tools);
  const bundle = parts.steering?.delivery;
  return {
    type: 'turn',
    model: parts.model.slug,
    routing: parts.routing,
    mode: parts.mode(),
    effort: parts.effort,
    agent,
    sandbox: parts.sandbox,
    git: gitHeadOf(parts.workspace.root),
    steering:
      bundle && (JSON.stringify(bundle) === JSON.stringify(ledger.steering) ? 'same' : bundle),
    system: parts.system === ledger.system ? undefined : parts.system,
    tools: unrecordedTools(parts.tools, ledger.tools),
  };
}
