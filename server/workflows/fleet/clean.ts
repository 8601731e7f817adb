// Removes what fleets that are over have left behind. Work that is nowhere else stays on a branch.
import { rm } from 'node:fs/promises';
import type { FleetState, TaskState } from '../../protocol/fleet.ts';
import { listRefs } from '../../workspace/git/tree.ts';
import {
  branchPrefix,
  checkedOutBranches,
  resultBranch,
  setBranch,
  taskBranch,
  UNFINISHED,
} from './repository.ts';
import { fleetFolder, listFleets, OwnedFleet } from './store.ts';
import { Worktrees } from './worktrees.ts';

export interface Cleaned {
  /** The ids of the fleets that are forgotten. */
  removed: string[];
  /** Branches that hold work which is not in the person's files, or are checked out. */
  kept: string[];
  running: string[];
}

async function keepUnfinished(
  worktrees: Worktrees,
  state: FleetState,
  task: TaskState,
): Promise<void> {
  const { id, status, start } = task;
  const isAtWork = status !== 'finished' && status !== 'conflict' && status !== 'done';
  if (!start || !isAtWork || !(await worktrees.reopen(id))) return;
  task.commit = await worktrees.commit(id, start, `${id}: unfinished work`);
  if (task.commit === start) return;
  task.branch = taskBranch(state, id) + (state.only === undefined ? '' : UNFINISHED);
  await setBranch(worktrees.repository, task.branch, task.commit);
}

async function removeWorktrees(
  worktrees: Worktrees,
  fleet: OwnedFleet,
  discards: boolean,
): Promise<void> {
  for (const task of fleet.state.tasks) {
    if (!discards) await keepUnfinished(worktrees, fleet.state, task);
    if (task.start) {
      task.start = undefined;
      await fleet.save();
    }
    await worktrees.remove(task.id);
  }
}

/** Each branch of the fleet, and whether its work has reached the person's files. */
async function branchesOf(
  { repository }: Worktrees,
  state: FleetState,
): Promise<Map<string, boolean>> {
  const refs = await listRefs(repository.top, `refs/heads/${branchPrefix(state)}`);
  const { base, applied = base, result, only, tasks } = state;
  const arrived = new Map([[resultBranch(state), applied]]);
  for (const { id, status, commit } of tasks)
    if (status === 'done' && only === undefined && applied === result)
      arrived.set(taskBranch(state, id), commit);
  const branches = [...refs].map(([ref, { commit }]): [string, boolean] => {
    const branch = ref.slice('refs/heads/'.length);
    // A branch on which the person has committed since is theirs.
    return [branch, arrived.get(branch) === commit];
  });
  // The other branches of a shared plan are other runs' own.
  return new Map(
    branches.filter(
      ([branch]) => only === undefined || tasks.some((task) => task.branch === branch),
    ),
  );
}

/** `discards` deletes unmerged work too. */
export async function cleanFleets(root: string, discards: boolean, id?: string): Promise<Cleaned> {
  const cleaned: Cleaned = { removed: [], kept: [], running: [] };
  for (const state of listFleets(root).filter((each) => each.id === (id ?? each.id))) {
    if (state.status === 'running') {
      cleaned.running.push(state.id);
      continue;
    }
    const fleet = new OwnedFleet(root, {
      ...state,
      status: state.status === 'interrupted' ? 'stopped' : state.status,
    });
    const kept: string[] = [];
    try {
      const worktrees = state.isolate ? await Worktrees.open(root, state.id) : undefined;
      if (worktrees) await removeWorktrees(worktrees, fleet, discards);
      const inUse = worktrees ? await checkedOutBranches(worktrees.repository, state) : [];
      for (const [branch, hasArrived] of worktrees ? await branchesOf(worktrees, state) : []) {
        if (worktrees && (hasArrived || discards) && !inUse.includes(branch))
          await setBranch(worktrees.repository, branch);
        else kept.push(branch);
      }
    } finally {
      await fleet.release();
    }
    cleaned.kept.push(...kept);
    if (kept.length > 0) continue;
    await rm(fleetFolder(root, state.id), { recursive: true });
    cleaned.removed.push(state.id);
  }
  return cleaned;
}
