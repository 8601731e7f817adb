// Merges a commit into a worktree. What git can't, an agent is asked to.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { undefinedIfMissing } from '../../core/failure.ts';
import { gitIn } from './repository.ts';

const MARKER = /^(<{7}|>{7})( |\r?$)/m;

export interface Merge {
  worktree: string;
  ours: string;
  theirs: string;
  commit(): Promise<string>;
  /** Resolves with false if it gave up. */
  resolve(paths: string[]): Promise<boolean>;
}

const contentOf = (worktree: string, path: string): Promise<string | undefined> =>
  readFile(join(worktree, path), 'latin1').catch((error) =>
    error.code === 'EISDIR' ? '' : undefinedIfMissing(error),
  );

/** Gives the merged commit, or the paths that still conflict. */
export async function mergeIn(merge: Merge): Promise<{ commit: string } | { conflicts: string[] }> {
  const { worktree, ours, theirs, commit, resolve } = merge;
  const common = await gitIn(worktree, ['merge-base', ours, theirs]);
  if (common === theirs) return { commit: ours };
  if (common === ours) return { commit: theirs };

  await gitIn(worktree, ['checkout', '--quiet', '--force', '--detach', ours]);
  const quietly = ['--quiet', '--no-commit', '--no-ff', '--no-verify-signatures', '--no-autostash'];
  const failure = await gitIn(worktree, ['merge', ...quietly, theirs]).then(
    () => undefined,
    (error) => error,
  );
  if (failure) {
    const listing = await gitIn(worktree, ['diff', '--name-only', '-z', '--diff-filter=U']);
    const conflicts = listing.split('\0').filter(Boolean);
    if (conflicts.length === 0) throw failure;
    const read = (): Promise<(string | undefined)[]> =>
      Promise.all(conflicts.map((path) => contentOf(worktree, path)));
    const before = await read();
    const isDone = await resolve(conflicts);
    // An agent's word is not enough. A file with no markers, such as an image, must have changed.
    const isOpen = (text: string | undefined, index: number): boolean =>
      text === before[index] || MARKER.test(text ?? '');
    if (!isDone || (await read()).some(isOpen)) return { conflicts };
  }
  return { commit: await commit() };
}
