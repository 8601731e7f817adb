// One request with no tools, beside the agent's own. It is logged like any other, so that it is
// paid for, counted and replayed.
import { endAfter } from '../../core/failure.ts';
import type { Log } from '../../core/log.ts';
import type { Model } from '../../core/model.ts';
import { nestedLog } from '../../history/nested.ts';
import { takeUnanswered } from '../../models/unanswered.ts';
import type { Role } from '../../protocol/engine.ts';
import { textOf } from '../../protocol/log.ts';
import type { Safeguards } from '../safeguards/safeguards.ts';

export interface SideContext {
  log: Log;
  safeguards: Safeguards;
  signal: AbortSignal;
}

export interface SideRequest {
  role: Role;
  model: Model;
  system: string;
  text: string;
  schema?: object;
}

/** Resolves with the reply's text, and the model of the chain that gave it. */
export async function sideRequest(
  { log: outer, safeguards, signal }: SideContext,
  { role, model, system, text, schema }: SideRequest,
): Promise<{ model: string; text: string }> {
  safeguards.throwIfReached();
  const log = nestedLog(outer, { run: `${role}_${outer.entries.at(-1)?.id}`, role });
  log.append({ type: 'user', text });
  log.append({ type: 'turn', model: model.slug, mode: 'readonly', system, tools: [] });
  try {
    const reply = await model.reply(
      { system, tools: [], history: log.entries, schema },
      () => {},
      signal,
    );
    log.append({ type: 'reply', ...reply });
    return { model: reply.model, text: textOf(reply).trim() };
  } catch (error) {
    const end = endAfter(error, signal);
    log.append({ type: 'end', ...end, unanswered: takeUnanswered(log.entries) });
    throw error;
  }
}
