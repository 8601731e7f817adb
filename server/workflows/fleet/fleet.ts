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
import { repositoryOf, resultBranch, setBranch, snapshot } from './repository.ts';
import { Schedule } from './schedule.ts';
import { fleetFolder, fleetNamed, OwnedFleet } from './store.ts';
import { Worktrees } from './worktrees.ts';

const SOURCE = 'the fleet';

export interface NewFleet extends FleetOptions {
  /** For a caller that must know it before the fleet starts. */
  id?: string;
  goal: string;
  /** Without them, the goal is planned. */
  tasks?: FleetTask[];
  /** The plan is the answer, as JSON for `--tasks`. */
  isPlanOnly?: boolean;
}

export type FleetRequest = NewFleet | { resume: string | undefined };

export const newFleetId = (): string => randomBytes(4).toString('hex');

function resumed({ context, safeguards }: Conduct, id: string | undefined): FleetState {
  const state = fleetNamed(context.root, id);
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

function started({ context, parts }: Conduct, request: NewFleet, tasks: FleetTask[]): FleetState {
  const { id = newFleetId(), goal, concurrency, only } = request;
  const isReadonly = request.isReadonly || parts.mode() === 'readonly';
  return {
    id,
    goal,
    concurrency,
    only,
    isReadonly,
    // Agents that only read need no copy.
    isolate: request.isolate && !isReadonly,
    conversationId: context.conversationId,
    status: 'running',
    startedAt: Date.now(),
    tasks: tasks.map((task) => ({ ...task, status: 'waiting' })),
  };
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
  const { base = '', applied: from = base, result: to = base } = state;
  const repository = repositoryOf(context.root);
  state.unapplied = await bringHome({
    project: repository.top,
    workspace: parts.workspace,
    from,
    to,
  });
  if (state.unapplied.length > 0) return;
  state.applied = to;
  await fleet.save();
  for (const task of state.tasks.filter(({ status, branch }) => status === 'done' && branch)) {
    await setBranch(repository, task.branch ?? '');
    task.branch = undefined;
  }
  // It keeps the commits that a resumed fleet would start from.
  if (state.tasks.every(({ status }) => status === 'done'))
    await setBranch(repository, resultBranch(state));
}

async function runOwned(turn: Conduct, crew: Crew, fleet: OwnedFleet): Promise<TurnEnd> {
  const { state } = fleet;
  const isolation = state.isolate ? await isolationFor(turn, crew, fleet) : undefined;
  const schedule = new Schedule(turn, crew, fleet, isolation);
  await fleet.save();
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

export async function runFleet(turn: Conduct, request: FleetRequest): Promise<TurnEnd> {
  const { root } = turn.context;
  const crew = new Crew(turn);
  let state: FleetState;
  if ('resume' in request) {
    state = resumed(turn, request.resume);
    if (turn.parts.mode() === 'readonly' && !state.isReadonly) {
      const message = `The fleet ${state.id} changes files, and the mode is readonly.`;
      throw new Failure({ code: 'usage', message, hint: 'Choose another mode.' });
    }
  } else {
    if (started(turn, request, []).isolate && !request.isPlanOnly) repositoryOf(root);
    const planned = request.tasks ?? (await planGoal(turn, crew, request.goal));
    const tasks = request.isPlanOnly ? undefined : await confirmPlan(turn, crew, planned);
    if (!tasks) {
      crew.report(
        SOURCE,
        request.isPlanOnly ? JSON.stringify(planned, null, 2) : 'The plan was cancelled.',
      );
      return { status: request.isPlanOnly ? 'complete' : 'stopped' };
    }
    state = started(turn, request, tasks);
  }

  const fleet = new OwnedFleet(root, state);
  let end: TurnEnd = { status: 'failed' };
  try {
    end = await runOwned(turn, crew, fleet);
    return end;
  } finally {
    state.status =
      end.status === 'complete' || end.status === 'stopped' ? end.status : 'incomplete';
    state.endedAt = Date.now();
    await fleet.release();
    crew.report(SOURCE, reportOf(state));
  }
}
