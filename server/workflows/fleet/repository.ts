// A fleet's commits and branches. The person's index, HEAD, stash and configuration are only read.
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure, undefinedIfMissing } from '../../core/failure.ts';
import { mayHoldSecrets } from '../../policy/built-in.ts';
import type { FleetState } from '../../protocol/fleet.ts';
import { type GitFolders, gitFoldersOf } from '../../workspace/git/folders.ts';
import { git, recordsOf } from '../../workspace/git/git.ts';
import { digestOf } from '../../workspace/places.ts';

export const SUBMODULE_MODE = '160000';

const [NAME, EMAIL] = ['Oxagen', 'oxagen@localhost'];
const AUTHOR = {
  GIT_AUTHOR_NAME: NAME,
  GIT_AUTHOR_EMAIL: EMAIL,
  GIT_COMMITTER_NAME: NAME,
  GIT_COMMITTER_EMAIL: EMAIL,
};
/** Whatever the person prefers, these would prompt, or leave something in their repository. */
const PLAIN = [
  'rerere.enabled=false',
  'gc.auto=0',
  'core.splitIndex=false',
  'submodule.recurse=false',
].flatMap((setting) => ['-c', setting]);

export async function gitIn(cwd: string, args: string[], env = {}): Promise<string> {
  return (await git([...PLAIN, ...args], { cwd, env: { ...AUTHOR, ...env } })).toString().trim();
}

/** Safe as part of a branch's or a folder's name, and different for different ids. */
export function slugOfTask(id: string): string {
  const slug = id
    .toLowerCase()
    .replace(/[^a-z0-9_-]+/g, '-')
    .slice(0, 40);
  return slug === id ? id : `${slug}-${digestOf(id).slice(0, 6)}`;
}

/** Runners that each take one task of a plan find one another's branches by the plan. */
export function branchPrefix({ id, only, tasks }: FleetState): string {
  const plan = JSON.stringify(tasks.map((task) => [task.id, task.prompt, task.dependsOn]));
  return `oxagen/fleet/${only === undefined ? id : `plan-${digestOf(plan).slice(0, 8)}`}/`;
}

export const taskBranch = (state: FleetState, id: string): string =>
  `${branchPrefix(state)}task-${slugOfTask(id)}`;
/** Ends the branch of a runner's one task until that is done. */
export const UNFINISHED = '-unfinished';
export const resultBranch = (state: FleetState): string => `${branchPrefix(state)}result`;

export function repositoryOf(root: string): GitFolders {
  const folders = gitFoldersOf(root);
  if (folders) return folders;
  throw new Failure({
    code: 'usage',
    message: `${root} is in no git repository, so its agents can't have worktrees.`,
    hint: 'Run git init, or add --no-isolate to have them share the folder.',
  });
}

/** Throws unless a worktree would have the folder's files. */
export async function checkTracked(root: string): Promise<void> {
  const { top } = repositoryOf(root);
  if (root === top) return;
  const args = ['check-ignore', '--', root];
  if ((await git(args, { cwd: top, accepts: (status) => status === 1 })).length === 0) return;
  throw new Failure({
    code: 'usage',
    message: `The repository in ${top} ignores ${root}, so a worktree would lack its files.`,
    hint: 'Run git init in that folder, or add --no-isolate to have the agents share it.',
  });
}

export async function commitOf(cwd: string, name: string): Promise<string | undefined> {
  const args = ['rev-parse', '--quiet', '--verify', `${name}^{commit}`];
  return String(await git(args, { cwd, accepts: (status) => status === 1 })).trim() || undefined;
}

/** In any worktree. Moving or deleting one of these would change what the person is working on. */
export async function checkedOutBranches(
  { top }: GitFolders,
  state: FleetState,
): Promise<string[]> {
  const format = '--format=%(if)%(worktreepath)%(then)%(refname:lstrip=2)%(end)';
  const listing = await gitIn(top, ['for-each-ref', format, `refs/heads/${branchPrefix(state)}`]);
  return listing.split('\n').filter(Boolean);
}

/** With no commit, it deletes the branch. */
export async function setBranch(
  { top, common }: GitFolders,
  branch: string,
  commit?: string,
): Promise<void> {
  // Only this fleet writes it, so a lock is what a crash left.
  await rm(join(common, 'refs/heads', `${branch}.lock`), { force: true });
  const ref = `refs/heads/${branch}`;
  await gitIn(top, commit ? ['update-ref', ref, commit] : ['update-ref', '-d', ref]);
}

/** Commits what the index holds. With nothing new, it gives the only parent. */
export async function commitIndex(
  cwd: string,
  parents: string[],
  message: string,
  env = {},
): Promise<string> {
  const [tree, before] = await Promise.all([
    gitIn(cwd, ['write-tree'], env),
    parents.length === 1 && gitIn(cwd, ['rev-parse', `${parents[0]}^{tree}`]),
  ]);
  if (tree === before) return parents[0] as string;
  const lineage = parents.flatMap((parent) => ['-p', parent]);
  return gitIn(cwd, [
    'commit-tree',
    '--no-gpg-sign',
    ...lineage,
    '-m',
    message.replaceAll('\0', ''),
    tree,
  ]);
}

/** The `.env` files and private keys that git would add, or has been told to. */
async function keyFilesIn(cwd: string, env: Record<string, string>): Promise<string[]> {
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  return recordsOf(await git(list, { cwd, env })).filter(mayHoldSecrets);
}

/** The person's present state, uncommitted work included, through a copy of their index. */
export async function snapshot({ top, own }: GitFolders, scratch: string): Promise<string> {
  const index = join(scratch, 'index');
  await Promise.all([index, `${index}.lock`].map((file) => rm(file, { force: true })));
  // Git tells which entries it can trust by the index's own time.
  await cp(join(own, 'index'), index, { preserveTimestamps: true }).catch(undefinedIfMissing);
  const env = { GIT_INDEX_FILE: index };
  const [head, keys] = await Promise.all([commitOf(top, 'HEAD'), keyFilesIn(top, env)]);
  const withPaths = (args: string[], paths: string[]): Promise<Buffer> =>
    git([...PLAIN, ...args, '--pathspec-from-file=-', '--pathspec-file-nul'], {
      cwd: top,
      env,
      input: paths.join('\0'),
      // Status 1 is for what it passed over, such as a file that can't be read.
      accepts: (status) => status === 1 && args[0] === 'add',
    });
  // No key goes in, staged or not, since a branch that is kept may be pushed one day.
  const spared = keys.map((path) => `:(exclude,literal)${path}`);
  await withPaths(['add', '--all', '--ignore-errors'], ['.', ...spared]);
  if (keys.length > 0) await withPaths(['--literal-pathspecs', 'reset', '--quiet'], keys);
  const commit = await commitIndex(
    top,
    head ? [head] : [],
    'Uncommitted work, as the fleet found it',
    env,
  );
  await rm(index, { force: true });
  return commit;
}
