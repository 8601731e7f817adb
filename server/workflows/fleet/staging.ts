// Puts a worktree's files into its index, whatever its agent did with git.
import { existsSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../../core/failure.ts';
import { displayPath, isInside } from '../../core/paths.ts';
import { git, recordsOf } from '../../workspace/git/git.ts';
import { gitIn, SUBMODULE_MODE } from './repository.ts';

const statOf = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

/** A folder among `places` ends in `/`. */
export const isAmong = (places: string[], path: string): boolean =>
  places.some((place) => path === place || (place.endsWith('/') && path.startsWith(place)));

/**
 * Takes back what the agent staged, since a file that it only stopped tracking would count as
 * deleted. Gives the paths that it had added.
 */
export async function unstage(cwd: string, start: string): Promise<string[]> {
  const args = ['diff-index', '--cached', '--name-only', '-z', '--diff-filter=A', start, '--'];
  const added = recordsOf(await git(args, { cwd }));
  await gitIn(cwd, ['read-tree', '--reset', start]);
  return added;
}

/** Of a repository that a scaffolder made, git would keep a commit's id and none of the files. */
async function newFiles(cwd: string): Promise<string[]> {
  const paths = recordsOf(await git(['ls-files', '-z', '--others', '--exclude-standard'], { cwd }));
  const inner = paths
    .filter((path) => path.endsWith('/'))
    .map((path) => join(cwd, path, '.git'))
    .filter((path) => statOf(path)?.isDirectory());
  await Promise.all(inner.map((path) => rm(path, { recursive: true })));
  return inner.length > 0 ? newFiles(cwd) : paths;
}

/** A commit can't hold what changed inside a submodule, so it would go with the worktree. */
async function checkSubmodules(cwd: string): Promise<void> {
  const list = async (...args: string[]): Promise<string[]> => recordsOf(await git(args, { cwd }));
  const submodules = (await list('ls-files', '--stage', '-z'))
    .filter((entry) => entry.startsWith(SUBMODULE_MODE))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1));
  if (submodules.length === 0) return;
  const dirty = await list('diff-files', '--name-only', '-z', '--ignore-submodules=none');
  // Git doesn't look into one that was never checked out.
  const isWrittenInto = (folder: string): boolean =>
    existsSync(folder) && !existsSync(join(folder, '.git')) && readdirSync(folder).length > 0;
  const changed = submodules.find((path) => dirty.includes(path) || isWrittenInto(join(cwd, path)));
  if (changed === undefined) return;
  throw new Failure({
    code: 'usage',
    message: `A fleet can't carry changes inside a submodule. They are in ${join(cwd, changed)}.`,
    hint: 'Copy what you need, and then run oxagen fleet clean --force.',
  });
}

/** `lent` stays out even if git no longer ignores it. `meant` goes in even if git does. */
export async function stageAll(cwd: string, lent: string[], meant: string[]): Promise<void> {
  const fresh = await newFiles(cwd);
  await gitIn(cwd, ['add', '--all']);
  await checkSubmodules(cwd);
  const update = async (option: string, paths: string[]): Promise<void> => {
    const input = paths.map((path) => `${path}\0`).join('');
    if (input) await git(['update-index', option, '-z', '--stdin'], { cwd, input });
  };
  await update(
    '--force-remove',
    fresh.filter((path) => isAmong(lent, path)),
  );
  await update(
    '--add',
    meant
      .filter((path) => isInside(cwd, path) && statOf(path)?.isFile())
      .map((path) => displayPath(cwd, path)),
  );
}
