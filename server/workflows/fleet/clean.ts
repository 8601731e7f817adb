// Removes what fleets that are over have left behind. Work that is nowhere else stays on a branch.
import { rm } from 'node:fs/promises';
import type { FleetState } from '../../protocol/fleet.ts';
import { listRefs } from '../../workspace/git-tree.ts';
import { branchPrefix, commitFiles, resultBranch, setBranch, taskBranch } from './repository.ts';
import { fleetFolder, listFleets, OwnedFleet } from './store.ts';
import { Worktrees } from './worktrees.ts';

export interface Cleaned {
  /** The ids of the fleets that are forgotten. */
  removed: string[];
  /** Branches that hold work which is not in the person's files. */
  kept: string[];
  running: string[];
}

async function removeWorktrees(worktrees: Worktrees, fleet: OwnedFleet): Promise<void> {
  for (const task of fleet.state.tasks) {
    const isAtWork =
      task.status !== 'finished' && task.status !== 'conflict' && task.status !== 'done';
    if (task.start && isAtWork && (await worktrees.reopen(task.id))) {
      task.commit = await commitFiles(
        worktrees.topOf(task.id),
        [task.start],
        `${task.id}: unfinished work`,
      );
      if (task.commit !== task.start) {
        task.branch =
          taskBranch(fleet.state, task.id) + (fleet.state.only === undefined ? '' : '-unfinished');
        await setBranch(worktrees.repository, task.branch, task.commit);
      }
    }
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
      if (worktrees) await removeWorktrees(worktrees, fleet);
      for (const [branch, hasArrived] of worktrees ? await branchesOf(worktrees, state) : []) {
        if (worktrees && (hasArrived || discards)) await setBranch(worktrees.repository, branch);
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
