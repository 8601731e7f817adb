// What `oxagen replay` does with one turn.
import { randomUUID } from 'node:crypto';
import { type RecordedTurn, readTurn } from '../../history/recorded-turn.ts';
import { CHOSEN } from '../../protocol/engine.ts';
import type { Host } from '../../runtime/setup.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { choicesOf } from '../host.ts';
import { INTERRUPTED, interruptions } from '../interruptions.ts';
import { printJson, printLines } from '../output.ts';
import type { Report } from '../report.ts';
import { rerunLines, timelineLines } from './timeline-text.ts';

type InFolder = Host & { root: string };

async function runAgain(args: Arguments, host: InFolder, turn: RecordedTurn): Promise<number> {
  const { rerun } = await import('../../runtime/replay/rerun.ts');
  const signal = interruptions();
  try {
    const report = await rerun({
      host,
      turn,
      mode: args.mode,
      skipsUnapproved: args.untrusted,
      signal,
    });
    if (args.json) printJson(report);
    else printLines(rerunLines(report));
    return report.same ? 0 : 1;
  } catch (error) {
    if (signal.aborted) return INTERRUPTED;
    throw error;
  }
}

async function fork(
  args: Arguments,
  host: InFolder,
  turn: RecordedTurn,
  report: Report,
): Promise<number> {
  if (!/^[1-9]\d*$/.test(args.fork ?? ''))
    throw usageFailure('--fork takes the number of a step, such as 2.');
  const [{ checkFork, forkFromStep }, { localWorkspace }, { loadSetup }, { runOneShot }] =
    await Promise.all([
      import('../../runtime/replay/fork.ts'),
      import('../../workspace/local-workspace.ts'),
      import('../../runtime/setup.ts'),
      import('../one-shot.ts'),
    ]);
  const { agent, mode, model, routing } = turn.start ?? {};
  // A turn that could only read, or was kept to one model, doesn't lose that by being forked.
  const inherited = {
    ...args,
    agent: args.agent ?? agent,
    mode: args.mode ?? (mode === 'readonly' ? mode : undefined),
    model: args.model ?? (routing?.reason === CHOSEN ? model : undefined),
  };
  await checkFork(await loadSetup(host, await choicesOf(inherited)), args.untrusted);
  const forkId = randomUUID();
  const from = {
    step: Number(args.fork),
    prompt: args.words.slice(1).join(' '),
    restoresFiles: args.restore,
  };
  const { text, attachments } = await forkFromStep(
    turn,
    from,
    forkId,
    localWorkspace(host.root, {}),
  );
  const words = text === undefined ? [] : [text];
  return runOneShot({ ...inherited, words, resume: forkId, continue: false }, report, {
    attachments,
  });
}

export async function replayTurn(args: Arguments, host: InFolder, report: Report): Promise<number> {
  const turn = await readTurn(host.root, args.words[0] ?? '1', args.resume);
  if (args.rerun) return runAgain(args, host, turn);
  if (args.fork !== undefined) return fork(args, host, turn, report);
  if (args.step !== undefined) {
    const { sentRequest } = await import('../../runtime/replay/sent-request.ts');
    const body = await sentRequest(host.root, turn, args.step);
    if (args.json) process.stdout.write(`${body}\n`);
    else printLines([JSON.stringify(JSON.parse(body), null, 2)]);
    return 0;
  }
  const { wholeTimeline } = await import('../../runtime/replay/timeline.ts');
  const timeline = await wholeTimeline(host, turn);
  if (args.json) printJson(timeline);
  else printLines(timelineLines(timeline, args.verbose));
  return 0;
}
