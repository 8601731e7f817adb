// A task's way through git: its worktree, its branch, and its merge into the fleet's result.

import { Failure } from '../../core/failure.ts';
import { cutMiddle, shorten } from '../../core/text.ts';
import { Turnstile } from '../../core/turnstile.ts';
import { crewConversationId } from '../../history/store.ts';
import type { TaskState } from '../../protocol/fleet.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import type { Assignment, Crew } from '../crew/crew.ts';
import { mergeIn } from './merge.ts';
import { commitOf, gitIn, resultBranch, setBranch, taskBranch, UNFINISHED } from './repository.ts';
import type { OwnedFleet } from './store.ts';
import type { Worktrees } from './worktrees.ts';

const SETUP_MS = 30 * 60_000;
/** They change the stash, configuration or branches, which every worktree shares with the person. */
const SHARED_STATE = [
  ...['stash', 'config', 'branch', 'switch', 'checkout', 'update-ref', 'symbolic-ref', 'worktree'],
  ...['add', 'remove', 'rm', 'rename', 'set-url'].map((verb) => `remote ${verb}`),
].map((command) => `Bash(git ${command} *)`);

export type Watcher = Pick<Assignment, 'onEvent' | 'signal'>;

export class Isolation {
  private readonly merges = new Turnstile();
  private readonly setupCommand: string | undefined;

  constructor(
    lead: Conduct,
    private readonly crew: Crew,
    private readonly fleet: OwnedFleet,
    readonly worktrees: Worktrees,
  ) {
    this.setupCommand = lead.setup.settings.worktreeSetup;
  }

  private readonly runSetup = async ({ parts, signal }: Conduct): Promise<void> => {
    if (!this.setupCommand) return;
    const options = { timeoutMs: SETUP_MS, signal, background: false, onOutput() {} };
    const { end, output } = await parts.workspace.run(this.setupCommand, options);
    signal.throwIfAborted();
    if (end.kind === 'exit' && end.code === 0) return;
    const message = `The worktreeSetup command failed: ${cutMiddle(output.trim(), 1000)}`;
    throw new Failure({ code: 'setup', message, hint: 'Fix it, and resume the fleet.' });
  };

  /** What an agent in the task's worktree is given. */
  placeOf({ id }: TaskState): Pick<Assignment, 'root' | 'settings' | 'prepare'> {
    return {
      root: this.worktrees.rootOf(id),
      settings: { permissions: { deny: SHARED_STATE } },
      prepare: this.runSetup,
    };
  }

  private merge(
    task: TaskState,
    ours: string,
    theirs: string,
    watcher: Watcher,
  ): ReturnType<typeof mergeIn> {
    const resolve = async (paths: string[]): Promise<boolean> => {
      const { root, settings } = this.placeOf(task);
      const { status } = await this.crew.run({
        ...watcher,
        conversationId: crewConversationId(),
        title: `${task.id}: Resolve the merge conflicts`,
        root,
        settings: { ...settings, pipeline: false },
        prompt:
          `Resolve the merge conflicts in these files, named from ${this.worktrees.topOf(task.id)}:\n` +
          `${paths.map((path) => `- ${path}`).join('\n')}\n\n` +
          'Two agents changed the same lines. Edit each file so that it does what both meant, ' +
          'and has no conflict markers. Do not commit. If they can’t both hold, say so and change nothing.',
      });
      return status === 'complete';
    };
    const commit = (): Promise<string> =>
      this.worktrees.commitMerge(task.id, [ours, theirs], `Merge ${task.id}`);
    return mergeIn({ worktree: this.worktrees.topOf(task.id), ours, theirs, commit, resolve });
  }

  /** For a runner that has one task of a plan: the others' work is on their branches. */
  private async branchesNeededBy({ dependsOn = [] }: TaskState): Promise<string[]> {
    const { top } = this.worktrees.repository;
    const commits: string[] = [];
    for (const id of dependsOn) {
      const branch = taskBranch(this.fleet.state, id);
      const commit =
        (await commitOf(top, `refs/heads/${branch}`)) ??
        (await commitOf(top, `refs/remotes/origin/${branch}`));
      if (!commit) {
        const message = `It depends on "${id}", whose branch ${branch} is not here.`;
        throw new Failure({
          code: 'usage',
          message,
          hint: 'Run that task first, or fetch its branch.',
        });
      }
      commits.push(commit);
    }
    return commits;
  }

  private async startsOf(task: TaskState): Promise<string[]> {
    const { base = '', result = base, only, tasks } = this.fleet.state;
    const [first, ...more] = task.dependsOn ?? [];
    if (task.commit) return [task.commit];
    if (first === undefined) return [base];
    if (only !== undefined) return [base, ...(await this.branchesNeededBy(task))];
    // Whatever conflicts several had with one another are settled in the result.
    return [more.length > 0 ? result : (tasks.find(({ id }) => id === first)?.commit ?? result)];
  }

  /** After a crash, the worktree is used as it was left. */
  async prepare(task: TaskState, watcher: Watcher): Promise<void> {
    if (task.start && task.status !== 'finished' && (await this.worktrees.reopen(task.id))) return;
    let [start = '', ...others] = await this.startsOf(task);
    task.start = undefined;
    await this.worktrees.create(task.id, start, !this.setupCommand);
    for (const other of others) {
      const merged = await this.merge(task, start, other, watcher);
      if ('conflicts' in merged) {
        const message = `The tasks that it depends on conflict in ${merged.conflicts.join(', ')}.`;
        throw new Failure({ code: 'conflict', message, hint: 'Merge their branches by hand.' });
      }
      start = merged.commit;
      await gitIn(this.worktrees.topOf(task.id), ['reset', '--quiet', '--hard', start]);
    }
    task.start = start;
    await this.fleet.save();
  }

  /** Puts whatever it did on its branch, finished or not. */
  async keep(task: TaskState, isFinished: boolean, edited: string[]): Promise<void> {
    const { state } = this.fleet;
    const { id, prompt, start = '' } = task;
    const title = `${id}: ${shorten(prompt.split('\n', 1)[0] ?? '', 60)}`;
    task.commit = await this.worktrees.commit(
      id,
      start,
      `${title}\n\n${shorten(prompt, 4000)}`,
      edited,
    );
    const isAwaited = state.only !== undefined;
    // Another runner would take the branch for finished work, and start from it.
    const branch = taskBranch(state, id) + (isAwaited && !isFinished ? UNFINISHED : '');
    if (task.commit === start && !(isAwaited && isFinished)) return;
    await setBranch(this.worktrees.repository, branch, task.commit);
    task.branch = branch;
  }

  /** One at a time. Resolves with the files that still conflict, if any do. */
  integrate(task: TaskState, watcher: Watcher): Promise<string[]> {
    const { state } = this.fleet;
    return this.merges.pass('writer', async () => {
      const merged = await this.merge(task, task.commit ?? '', state.result ?? '', watcher);
      if ('conflicts' in merged) return merged.conflicts;
      await setBranch(this.worktrees.repository, resultBranch(state), merged.commit);
      state.result = merged.commit;
      return [];
    });
  }
}
