// Plans a request if it needs that, has the worker do it, and sends it back until a judge agrees.
import { DECLINED } from '../../agent/executor.ts';
import { routeTo } from '../../models/route.ts';
import { isOnDevice } from '../../protocol/device.ts';
import { EDIT_SOURCE, type Verdict } from '../../protocol/engine.ts';
import type { Entry, EntryBody, TurnEnd } from '../../protocol/log.ts';
import type { Conduct, Execute } from '../../runtime/conduct.ts';
import { drive } from '../../runtime/drive.ts';
import { entriesOfRequest, withSubagents } from './request.ts';
import { settleScope } from './scope.ts';

function revision({ findings, remainingWork }: Verdict): EntryBody {
  const listed = (heading: string, items: string[]): string[] =>
    items.length > 0 ? [heading, ...items.map((item) => `- ${item}`)] : [];
  const text = [
    'A judge looked at the diff and the commands, and found the request not yet done.',
    ...listed('Findings:', findings),
    ...listed('Remaining work:', remainingWork),
    'Put this right and run the checks again, with no pipe to hide their exit code. ' +
      'Stay within what the user asked: if a finding is ' +
      'mistaken, or a check fails for another reason or on purpose, change nothing for it and say ' +
      'why. Never weaken a check to pass it. End with your whole report, as the user will read only that.',
  ].join('\n');
  return { type: 'context', source: 'the judge', stage: 'revise', text };
}

/** A question, or a command that was only to be run, leaves nothing to judge unless files changed. */
function needsJudge({ context, parts }: Conduct, entries: readonly Entry[]): boolean {
  const hasChanged = entries.some((entry) => entry.type === 'change' && entry.files.length > 0);
  return (
    hasChanged || (parts.mode() !== 'readonly' && context.classification?.asksForChange === true)
  );
}

/** Another round would only nag a person who said no, or a worker that has stood its ground. */
function isWorthRevising(round: Entry[], isRevision: boolean): boolean {
  const results = withSubagents(round).filter((entry) => entry.type === 'tool-result');
  return (
    !results.some(({ text }) => text.startsWith(DECLINED)) && (!isRevision || results.length > 0)
  );
}

/** A role that was put on this device stops the turn before any work, if it has no weights. */
function requireWeights({ setup: { settings, access }, context }: Conduct): void {
  if (!settings.pipeline || !context.classification?.asksForChange) return;
  const { judgeModel, triageModel, runtime } = settings;
  const roles = context.classification.kind === 'full' ? [judgeModel, triageModel] : [judgeModel];
  for (const name of roles.map((own) => own ?? runtime?.coordinator))
    if (name && isOnDevice(name)) routeTo(name, access);
}

/** False when the person cancels. */
async function prepare(turn: Conduct): Promise<boolean> {
  const { setup, parts, context, gate } = turn;
  const entries = entriesOfRequest(gate.log.entries);
  if (entries.some(({ type }) => type === 'reply')) {
    // The turn goes on from a verdict that ended the last one.
    const last = entries.findLast(({ type }) => type === 'reply' || type === 'verdict');
    if (last?.type === 'verdict' && last.status === 'incomplete' && !last.isSentBack)
      gate.log.append(revision(last));
    return true;
  }
  if (setup.settings.pipeline && setup.settings.codeGraph)
    await (await import('../../runtime/graph/enhance.ts')).enhance(turn);
  const needsPlan =
    setup.settings.pipeline &&
    context.classification?.kind === 'full' &&
    parts.mode() !== 'readonly' &&
    !entries.some(
      (entry) =>
        entry.type === 'context' && (entry.stage === 'plan' || entry.source === EDIT_SOURCE),
    );
  const plan = needsPlan ? await (await import('./planner.ts')).makePlan(turn) : undefined;
  return settleScope(turn, plan);
}

export async function runPipeline(turn: Conduct, execute: Execute): Promise<TurnEnd> {
  const { setup, parts, gate } = turn;
  const { log } = gate;
  requireWeights(turn);
  if (!(await prepare(turn))) return { status: 'stopped' };
  for (let round = 1; ; round++) {
    const start = log.entries.length;
    const end = await (round === 1 ? execute : drive)(turn);
    if (end.status !== 'complete' || !setup.settings.pipeline) return end;
    await parts.workspace.settled();
    if (!needsJudge(turn, entriesOfRequest(log.entries))) return end;

    const { verdict, needsUser } = await (await import('./judge.ts')).judge(turn, round);
    const isSentBack =
      verdict.status === 'incomplete' &&
      round <= setup.settings.maxRevisions &&
      !needsUser &&
      isWorthRevising(log.entries.slice(start), round > 1);
    log.append({ ...verdict, isSentBack });
    if (!isSentBack) return { status: verdict.status };
    log.append(revision(verdict));
  }
}
