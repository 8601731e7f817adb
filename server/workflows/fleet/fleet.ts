// A fleet is one turn: its tasks are turns of their own, and their merged work is its change.
import { randomBytes } from 'node:crypto';
import { Failure } from '../../core/failure.ts';
import {
  type FleetOptions,
  type FleetState,
  type FleetTask,
  totalCost,
} from '../../protocol/fleet.ts';
import type { TurnEnd } from '../../protocol/log.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { Crew } from '../crew/crew.ts';
import { bringHome } from './arrival.ts';
import { Isolation } from './isolation.ts';
import { confirmPlan, planGoal } from './plan.ts';
import { reportOf } from './report.ts';
import {
  checkedOutBranches,
  checkTracked,
  commitOf,
  repositoryOf,
  resultBranch,
  setBranch,
  snapshot,
  taskBranch,
  UNFINISHED,
} from './repository.ts';
import { Schedule } from './schedule.ts';
import { fleetFolder, fleetNamed, OwnedFleet } from './store.ts';
import { Worktrees } from './worktrees.ts';

const SOURCE = 'the fleet';

export interface NewFleet extends FleetOptions {
  id?: string;
  goal: string;
  /** Without them, the goal is planned. */
  tasks?: FleetTask[];
  /** The plan is the answer, as JSON for `--tasks`. */
  isPlanOnly?: boolean;
  /** The person has seen the tasks, and agreed that they run without asking. */
  isConfirmed?: boolean;
}

export type FleetRequest = (NewFleet | { resume: string | undefined }) & { isDetached?: boolean };

export const newFleetId = (): string => randomBytes(4).toString('hex');

function resumed({ context, parts, safeguards }: Conduct, id: string | undefined): FleetState {
  const state = fleetNamed(context.root, id);
  if (parts.mode() === 'readonly' && !state.isReadonly) {
    const message = `The fleet ${state.id} changes files, and the mode is readonly.`;
    throw new Failure({ code: 'usage', message, hint: 'Choose another mode.' });
  }
  // Its own conversation has that cost already, unless a crash came before the report.
  if (state.status === 'interrupted' || state.conversationId !== context.conversationId)
    safeguards.spentElsewhereUsd += totalCost(state) ?? 0;
  for (const task of state.tasks) {
    if (task.status === 'conflict') task.status = 'finished';
    else if (task.status !== 'done' && task.status !== 'finished') task.status = 'waiting';
  }
  return {
    ...state,
    conversationId: context.conversationId,
    status: 'running',
    endedAt: undefined,
  };
}

const onlyReads = ({ parts }: Conduct, { isReadonly }: NewFleet): boolean =>
  isReadonly || parts.mode() === 'readonly';

/** Agents that only read need no copy. */
const isIsolated = (turn: Conduct, request: NewFleet): boolean =>
  request.isolate && !onlyReads(turn, request);

function started(turn: Conduct, request: NewFleet, tasks: FleetTask[]): FleetState {
  const { id = newFleetId(), goal, concurrency, only } = request;
  return {
    id,
    goal,
    concurrency,
    only,
    isReadonly: onlyReads(turn, request),
    isolate: isIsolated(turn, request),
    conversationId: turn.context.conversationId,
    status: 'running',
    startedAt: Date.now(),
    tasks: tasks.map((task) => ({ ...task, status: 'waiting' })),
  };
}

/** What the person has committed to the fleet's branches is where it goes on from. */
async function adoptBranches(root: string, state: FleetState): Promise<void> {
  const repository = repositoryOf(root);
  const [inUse] = await checkedOutBranches(repository, state);
  if (inUse) {
    const message = `The branch ${inUse} is checked out, and the fleet would change it.`;
    throw new Failure({ code: 'busy', message, hint: 'Switch to your own branch first.' });
  }
  const tipOf = (branch: string): Promise<string | undefined> =>
    commitOf(repository.top, `refs/heads/${branch}`);
  state.result = (await tipOf(resultBranch(state))) ?? state.result;
  for (const task of state.tasks) {
    const tip = task.branch && (await tipOf(task.branch));
    if (!tip || tip === task.commit) continue;
    task.commit = tip;
    if (task.status === 'done') task.status = 'finished';
  }
}

/** Each run of a plan's task has the same branch, so a second would replace the first one's work. */
async function checkUnused(root: string, name: string): Promise<void> {
  for (const branch of [name, name + UNFINISHED]) {
    if (!(await commitOf(root, `refs/heads/${branch}`))) continue;
    const message = `That task has run already, and its work is on ${branch}.`;
    const hint = 'Go on with oxagen fleet resume, or rename or delete that branch to start over.';
    throw new Failure({ code: 'usage', message, hint });
  }
}

async function isolationFor(turn: Conduct, crew: Crew, fleet: OwnedFleet): Promise<Isolation> {
  const { state } = fleet;
  const { root } = turn.context;
  const worktrees = await Worktrees.open(root, state.id);
  state.base ??= await snapshot(worktrees.repository, fleetFolder(root, state.id));
  state.result ??= state.base;
  return new Isolation(turn, crew, fleet, worktrees);
}

/** Once all that was merged is in the person's files, only unmerged work keeps a branch. */
async function arrive({ context, parts }: Conduct, fleet: OwnedFleet): Promise<void> {
  const { state } = fleet;
  const {
    base = '',
    applied: from = base,
    result: to = base,
    partlyApplied,
    unapplied = [],
  } = state;
  const repository = repositoryOf(context.root);
  state.unapplied = await bringHome({
    project: repository.top,
    root: context.root,
    workspace: parts.workspace,
    from,
    to,
    earlier: partlyApplied ? { commit: partlyApplied, left: unapplied } : undefined,
  });
  state.partlyApplied = state.unapplied.length > 0 ? to : undefined;
  if (state.unapplied.length > 0) return;
  state.applied = to;
  await fleet.save();
  const inUse = await checkedOutBranches(repository, state);
  for (const task of state.tasks) {
    if (task.status !== 'done' || !task.branch || inUse.includes(task.branch)) continue;
    await setBranch(repository, task.branch);
    task.branch = undefined;
  }
  // It keeps the commits that a resumed fleet would start from.
  if (state.tasks.every(({ status }) => status === 'done') && !inUse.includes(resultBranch(state)))
    await setBranch(repository, resultBranch(state));
}

async function runOwned(
  turn: Conduct,
  crew: Crew,
  fleet: OwnedFleet,
  onStart?: () => unknown,
): Promise<TurnEnd> {
  const { state } = fleet;
  const isolation = state.isolate ? await isolationFor(turn, crew, fleet) : undefined;
  const schedule = new Schedule(turn, crew, fleet, isolation);
  await fleet.save();
  onStart?.();
  turn.notify(`This is the fleet ${state.id}.`);
  await schedule.run();

  const isStopped = turn.signal.aborted || schedule.stop.signal.aborted;
  if (isolation && !isStopped && state.only === undefined) await arrive(turn, fleet);
  const isDone = state.tasks.every(
    ({ id, status }) => status === 'done' || id !== (state.only ?? id),
  );
  const problem = isDone ? undefined : turn.safeguards.reached();
  if (isStopped || problem) return { status: 'stopped', problem };
  return { status: isDone && !state.unapplied?.length ? 'complete' : 'incomplete' };
}

/** `onStart` is called once others can see the fleet. */
export async function runFleet(
  turn: Conduct,
  request: FleetRequest,
  onStart?: () => unknown,
): Promise<TurnEnd> {
  const { root } = turn.context;
  const crew = new Crew(turn);
  let state: FleetState;
  if ('resume' in request) {
    state = resumed(turn, request.resume);
    if (state.isolate) await adoptBranches(root, state);
  } else {
    if (isIsolated(turn, request) && !request.isPlanOnly) await checkTracked(root);
    const planned = request.tasks ?? (await planGoal(turn, crew, request.goal));
    const isSettled = request.isPlanOnly || request.isConfirmed;
    const tasks = isSettled ? planned : await confirmPlan(turn, crew, planned);
    if (!tasks || request.isPlanOnly) {
      crew.report(
        SOURCE,
        request.isPlanOnly ? JSON.stringify(planned, null, 2) : 'The plan was cancelled.',
      );
      return { status: request.isPlanOnly ? 'complete' : 'stopped' };
    }
    state = started(turn, request, tasks);
    if (state.isolate && state.only !== undefined)
      await checkUnused(root, taskBranch(state, state.only));
  }
  if (request.isDetached) {
    const { id, tasks } = state;
    const settled =
      'resume' in request ? { resume: id } : { ...request, id, tasks, isDetached: false };
    await (await import('./detach.ts')).detach(turn, id, settled);
    crew.report(
      SOURCE,
      `The fleet ${id} runs detached. Follow it with \`/hud\` or \`oxagen fleet watch ${id}\`.`,
    );
    return { status: 'complete' };
  }

  const fleet = new OwnedFleet(root, state);
  let end: TurnEnd = { status: 'failed' };
  try {
    end = await runOwned(turn, crew, fleet, onStart);
    return end;
  } finally {
    state.status =
      end.status === 'complete' || end.status === 'stopped' ? end.status : 'incomplete';
    state.endedAt = Date.now();
    await fleet.release();
    crew.report(SOURCE, reportOf(state));
  }
}
