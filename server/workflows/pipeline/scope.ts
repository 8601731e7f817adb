// Pauses before the worker starts, with its prompt, its model and a guess at the cost.
import { tokensIn } from '../../context/compaction.ts';
import type { Log } from '../../core/log.ts';
import { costOf } from '../../models/cost.ts';
import { routeTo } from '../../models/route.ts';
import { EDIT_SOURCE, type RequestKind, SCOPE_TOOL } from '../../protocol/engine.ts';
import type { Entry, ToolResult } from '../../protocol/log.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { openingContext } from '../../runtime/opening-context.ts';
import type { Plan } from './planner.ts';
import { entriesOfRequest } from './request.ts';

const CANCEL_SOURCE = 'your cancelling';
const GO_AHEAD_SOURCE = 'your go-ahead';
const EDIT_HEADING =
  'The user rewrote the request before it ran. Where they differ, this holds:\n\n';
const USUAL_STEPS: Record<RequestKind, number> = { lookup: 3, simple: 6, full: 20 };
const READ_PER_STEP = 1500;
const WRITTEN_PER_STEP = 400;

/** Each step reads all that came before it from the cache. */
export async function estimate({ setup, parts, ledger, context }: Conduct): Promise<number | null> {
  const steps = USUAL_STEPS[context.classification?.kind ?? 'full'];
  const first = Math.max(
    ledger.contextTokens,
    tokensIn(parts.system + JSON.stringify(parts.tools)),
  );
  // The middle step stands for all. A sum of them would be priced as one very long request.
  const inputTokens = first + (steps / 2) * READ_PER_STEP;
  const cacheWriteTokens = Math.round(Math.min(first / steps + READ_PER_STEP, inputTokens));
  const { costUsd } = await costOf(routeTo(parts.model.slug, setup.access), {
    inputTokens,
    cacheWriteTokens,
    cacheReadTokens: inputTokens - cacheWriteTokens,
    outputTokens: WRITTEN_PER_STEP,
  });
  return typeof costUsd === 'number' ? costUsd * steps : null;
}

/** The request as it stands: the last edit of it, or else the message. */
function wordsOf(entries: Entry[]): string[] {
  const contexts = entries.filter((entry) => entry.type === 'context');
  const edit = contexts.findLast(({ source }) => source === EDIT_SOURCE);
  if (edit) return [edit.text.slice(EDIT_HEADING.length)];
  return entries.flatMap((entry) => {
    if (entry.type === 'user') return entry.isCommand ? [] : entry.text;
    return entry.type === 'context' && entry.source.startsWith('/') ? entry.text : [];
  });
}

/** The worker would otherwise still read that the request is to be left undone. */
function takeBackCancelling(log: Log): void {
  const last = entriesOfRequest(log.entries)
    .flatMap((entry) => (entry.type === 'context' ? entry.source : []))
    .findLast((source) => source === CANCEL_SOURCE || source === GO_AHEAD_SOURCE);
  const text = 'The user now wants it done after all.';
  if (last === CANCEL_SOURCE) log.append({ type: 'context', source: GO_AHEAD_SOURCE, text });
}

/** False when the person cancels. Otherwise the log then holds the plan, or their edit of it. */
export async function settleScope(turn: Conduct, plan?: Plan): Promise<boolean> {
  const { setup, parts, gate, hooks, confirm, notify, signal } = turn;
  const { log } = gate;
  const { confirmScope } = setup.settings;
  if (!confirmScope || !confirm) {
    if (confirmScope) notify('confirmScope is passed over, because nobody is there to ask.');
    takeBackCancelling(log);
    if (plan) log.append(plan);
    return true;
  }
  const said = wordsOf(entriesOfRequest(log.entries));
  const prompt = [...said, ...(plan ? [plan.text] : [])].join('\n\n');
  const model = parts.model.slug;
  const preview = { kind: 'scope', prompt, model, estimateUsd: await estimate(turn) } as const;
  const callId = `own_${log.entries.at(-1)?.id}`;
  log.append({ type: 'call', callId, tool: SCOPE_TOOL, input: { question: 'the request' } });
  const { allow, note } = await confirm(
    { callId, tool: SCOPE_TOOL, reason: parts.routing.reason, preview },
    signal,
  );
  const settle = (status: ToolResult['status'], summary: string): void =>
    log.append({ type: 'tool-result', callId, status, summary, text: '' });

  if (!allow) {
    settle('interrupted', 'cancelled');
    const text = 'The user cancelled the request above before it ran. Leave it undone.';
    log.append({ type: 'context', source: CANCEL_SOURCE, text });
    return false;
  }
  const edited = note?.trim() && note.trim() !== prompt.trim() ? note : undefined;
  settle('ok', edited ? 'edited' : 'confirmed');
  takeBackCancelling(log);
  if (edited === undefined) {
    if (plan) log.append(plan);
    return true;
  }
  const added = hooks ? await openingContext({ text: edited }, hooks, signal) : [];
  log.append({ type: 'context', source: EDIT_SOURCE, text: EDIT_HEADING + edited });
  added.forEach(log.append);
  return true;
}
