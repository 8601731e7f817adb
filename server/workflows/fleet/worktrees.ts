// The git worktrees of one fleet. They are outside the project, where no search or watcher meets them.
import { existsSync } from 'node:fs';
import { mkdir, realpath, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { Turnstile } from '../../core/turnstile.ts';
import type { GitFolders } from '../../workspace/git/folders.ts';
import { ignoredIn } from '../../workspace/git/git.ts';
import { dataFolder } from '../../workspace/places.ts';
import { commitIndex, gitIn, repositoryOf, slugOfTask } from './repository.ts';
import { isAmong, stageAll, unstage } from './staging.ts';
import { addUntracked, isLent } from './untracked.ts';

const remove = (path: string): Promise<void> =>
  rm(path, { recursive: true, force: true, maxRetries: 3 });

export class Worktrees {
  readonly repository: GitFolders;
  /** Git trips over a worktree that another git is half way through adding. */
  private readonly turnstile = new Turnstile();
  private ignored?: Promise<string[]>;

  static async open(root: string, fleet: string): Promise<Worktrees> {
    const home = join(homedir(), '.local', 'share', 'oxagen', 'worktrees');
    await mkdir(home, { recursive: true, mode: 0o700 });
    return new Worktrees(root, fleet, await realpath(home));
  }

  private constructor(
    private readonly root: string,
    private readonly fleet: string,
    private readonly home: string,
  ) {
    this.repository = repositoryOf(root);
  }

  private nameOf(task: string): string {
    return `oxagen-${this.fleet}-${slugOfTask(task)}`;
  }

  topOf(task: string): string {
    return join(this.home, this.nameOf(task));
  }

  /** The folder in it that stands for the workspace. */
  rootOf(task: string): string {
    return join(this.topOf(task), relative(this.repository.top, this.root));
  }

  private gitFolderOf(task: string): string {
    return join(this.repository.common, 'worktrees', this.nameOf(task));
  }

  /** False when it is gone. */
  async reopen(task: string): Promise<boolean> {
    await remove(join(this.gitFolderOf(task), 'index.lock'));
    return existsSync(join(this.topOf(task), '.git')) && existsSync(this.gitFolderOf(task));
  }

  async create(task: string, commit: string, sharesModules: boolean): Promise<void> {
    const { top: project } = this.repository;
    const top = this.topOf(task);
    await this.remove(task);
    const add = ['worktree', 'add', '--quiet', '--detach', '--no-checkout', top, commit];
    await this.turnstile.pass('writer', () => gitIn(project, add));
    await gitIn(top, ['read-tree', '--reset', '-u', commit]);
    await mkdir(this.rootOf(task), { recursive: true });
    addUntracked(project, top, await this.lent(), sharesModules);
  }

  private async lent(): Promise<string[]> {
    this.ignored ??= ignoredIn(this.repository.top);
    return (await this.ignored).filter(isLent);
  }

  /** Commits its files as they are. `edited` goes in even if git ignores it, since an agent meant it. */
  async commit(
    task: string,
    start: string,
    message: string,
    edited: string[] = [],
  ): Promise<string> {
    const top = this.topOf(task);
    const [added, lent] = await Promise.all([unstage(top, start), this.lent()]);
    const own = added.filter((path) => !isAmong(lent, path)).map((path) => join(top, path));
    await stageAll(top, lent, [...own, ...edited]);
    return commitIndex(top, [start], message);
  }

  /** Commits the merge that is under way in it. */
  async commitMerge(task: string, parents: string[], message: string): Promise<string> {
    await stageAll(this.topOf(task), await this.lent(), []);
    return commitIndex(this.topOf(task), parents, message);
  }

  /** By hand, since git's own commands refuse one that a crash left half made. */
  async remove(task: string): Promise<void> {
    await this.turnstile.pass('writer', () => remove(this.gitFolderOf(task)));
    await Promise.all([this.topOf(task), dataFolder(this.rootOf(task))].map(remove));
  }
}
