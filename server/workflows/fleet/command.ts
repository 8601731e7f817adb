// What follows `/fleet`.

import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Failure, messageOf, misuse } from '../../core/failure.ts';
import { formatBytes } from '../../core/text.ts';
import { DEFAULT_CONCURRENCY, type FleetTask } from '../../protocol/fleet.ts';
import type { TurnEnd } from '../../protocol/log.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { decodeText } from '../../workspace/encoding.ts';
import type { FleetRequest, NewFleet } from './fleet.ts';
import { listFleets } from './store.ts';
import { soleTask, tasksInFile } from './tasks.ts';

const MOST_AT_ONCE = 64;
const FLAG =
  /^--(?:(concurrency|tasks|task)[= ]+("[^"]*"|\S+)|(no-isolate|readonly|detach))(?:\s+|$)/;
const USAGE =
  'Use: /fleet [--concurrency N] [--no-isolate] [--readonly] [--detach] GOAL, or /fleet resume [ID].';

export interface FleetFlags {
  concurrency?: string;
  tasks?: string;
  task?: string;
  'no-isolate'?: boolean;
  readonly?: boolean;
  detach?: boolean;
}

const LARGEST_PLAN = 16 * 1024 * 1024;

const usage = (message: string): Failure => misuse(message, USAGE);

async function readTasks(root: string, name: string): Promise<FleetTask[]> {
  const path = resolve(root, name);
  const cannotRead = (error: unknown): never => {
    throw usage(`The plan can't be read: ${messageOf(error)}`);
  };
  if ((await stat(path).catch(cannotRead)).size > LARGEST_PLAN)
    throw usage(`${name} is over the limit of ${formatBytes(LARGEST_PLAN)}.`);
  const bytes = await readFile(path).catch(cannotRead);
  return tasksInFile(name, (await decodeText(bytes))?.text ?? '');
}

/** Throws what is wrong, before anything is spent. */
export async function fleetRequest(
  root: string,
  goal: string,
  flags: FleetFlags,
): Promise<NewFleet & FleetRequest> {
  const concurrency = Number(flags.concurrency ?? DEFAULT_CONCURRENCY);
  if (!Number.isInteger(concurrency) || concurrency < 1 || concurrency > MOST_AT_ONCE)
    throw usage(`--concurrency must be a whole number from 1 to ${MOST_AT_ONCE}.`);
  if (Boolean(goal.trim()) === (flags.tasks !== undefined))
    throw usage('Give either a goal or --tasks FILE.');
  const tasks = flags.tasks === undefined ? undefined : await readTasks(root, flags.tasks);
  const { task: only } = flags;
  if (only !== undefined && !tasks?.some(({ id }) => id === only))
    throw usage(`--task needs --tasks FILE with a task "${only}".`);
  if (only !== undefined && flags['no-isolate'])
    throw usage('--task leaves a branch, so it needs a worktree.');
  return {
    goal: goal.trim() || `The tasks of ${flags.tasks}`,
    tasks,
    only,
    concurrency,
    isolate: !flags['no-isolate'],
    isReadonly: flags.readonly ?? false,
    isDetached: flags.detach,
  };
}

/** The fleet that the last message began, for a turn that goes on from there. */
function begunFleet({ text, gate, context }: Conduct): string | undefined {
  if (text !== undefined) return undefined;
  const since = gate.log.entries.findLast(({ type }) => type === 'user')?.time ?? 0;
  return listFleets(context.root).find(
    ({ conversationId, startedAt }) =>
      conversationId === context.conversationId && startedAt >= since,
  )?.id;
}

export async function fleetCommand(turn: Conduct): Promise<TurnEnd> {
  const { runFleet } = await import('./fleet.ts');
  const begun = begunFleet(turn);
  if (begun) return runFleet(turn, { resume: begun });
  let rest = turn.typed;
  const flags: FleetFlags = {};
  for (let flag = FLAG.exec(rest); flag; flag = FLAG.exec(rest)) {
    const [whole, name, value, toggle = ''] = flag;
    Object.assign(flags, { [name ?? toggle]: value?.replace(/^"(.*)"$/, '$1') ?? true });
    rest = rest.slice(whole.length);
  }
  const resume = /^resume(?:\s+([\da-f]{8}))?$/.exec(rest);
  if (resume) return runFleet(turn, { resume: resume[1], isDetached: flags.detach });
  if (rest.startsWith('--'))
    throw usage(`${rest.split(/\s/, 1)[0]} is not an option, or lacks its value.`);
  return runFleet(turn, await fleetRequest(turn.context.root, rest, flags));
}

/** Runs a message as a detached fleet of one task. */
export async function dispatchMessage(turn: Conduct, goal: string): Promise<TurnEnd> {
  const { context, setup, attachments } = turn;
  if (attachments.length > 0) {
    const message = 'A message that ends in “ &” runs detached, and can take only text along.';
    throw new Failure({ code: 'usage', message, hint: 'Remove its chips, or the “ &”.' });
  }
  const [{ runFleet }, { listFleets }] = await Promise.all([
    import('./fleet.ts'),
    import('./store.ts'),
  ]);
  const running = listFleets(context.root).filter(({ status }) => status === 'running').length;
  if (running >= (setup.settings.dispatchMaxConcurrent ?? DEFAULT_CONCURRENCY)) {
    const message = `${running} detached runs are at work, which is as many as dispatchMaxConcurrent allows.`;
    throw new Failure({ code: 'busy', message, hint: 'Wait for one, or raise that setting.' });
  }
  const request = await fleetRequest(context.root, goal, { detach: true });
  return runFleet(turn, { ...request, tasks: [soleTask(goal)] });
}
