import { toolLimitOf } from '../../config/definitions/definition.ts';
import { Failure } from '../../core/failure.ts';
import type { Action } from '../../core/policy.ts';
import { limitKeeps } from '../../policy/sources.ts';
import { namesTool } from '../../policy/tool-names.ts';
import type { Decision } from '../../protocol/log.ts';
import type { Mode } from '../../protocol/modes.ts';
import type { CheckKind } from '../../protocol/rpc.ts';
import { localWorkspace } from '../../workspace/local-workspace.ts';
import { loadRules } from '../assemble.ts';
import { select } from '../definitions/selection.ts';
import type { Setup } from '../setup.ts';

const TOOLS: Record<CheckKind, string> = {
  bash: 'bash',
  read: 'read_file',
  edit: 'edit_file',
  write: 'write_file',
};

async function actionsOf(kind: CheckKind, subject: string, root: string): Promise<Action[]> {
  if (kind === 'bash') return [{ kind: 'run', command: subject }];
  const place = await localWorkspace(root, {}).resolve(subject);
  return kind === 'read'
    ? [{ kind, ...place }]
    : [
        { kind: 'read', ...place, implied: true },
        { kind: 'write', ...place },
      ];
}

/** What the gate would say to a call, without making it. */
export async function checkCall(
  setup: Setup,
  kind: string,
  subject: string,
  mode?: Mode,
  agentName?: string,
): Promise<Decision> {
  if (!Object.hasOwn(TOOLS, kind) || subject.trim() === '') {
    const hint = `Give one of ${Object.keys(TOOLS).join(', ')}, and then a command or a path.`;
    throw new Failure({ code: 'usage', message: 'There is nothing to check.', hint });
  }
  const tool = TOOLS[kind as CheckKind];
  const { agent } = await select(setup, '', agentName);
  const { book, policyFor } = await loadRules(setup, agent);
  const off = book.switchedOff().find((rule) => namesTool(rule.tool, tool));
  if (off) {
    const { text: rule, file, line } = off;
    return {
      verdict: 'deny',
      cause: rule,
      reason: `The "tools" setting switches ${rule} off.`,
      rule,
      file,
      line,
    };
  }
  if (agent && !limitKeeps(toolLimitOf(agent), tool)) {
    const reason = `The agent "${agent.name}" doesn't have ${tool}.`;
    return {
      verdict: 'deny',
      cause: 'tools',
      reason,
      rule: 'tools',
      file: agent.file?.path,
      line: agent.lineOf(['tools']),
    };
  }
  const policy = policyFor(() =>
    agent?.fields.permissionMode === 'plan' ? 'readonly' : (mode ?? setup.defaultMode),
  );
  return policy.decide(tool, await actionsOf(kind as CheckKind, subject, book.bounds.workspace));
}
