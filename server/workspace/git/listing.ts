// Asks git for names of files, in a repository whose configuration may be anybody's.
import { join } from 'node:path';
import { gitFoldersOf } from './folders.ts';
import { git, recordsOf } from './git.ts';

/** Comparing a file runs its filter, which is a program that the repository names. */
async function withoutFilters(cwd: string): Promise<Record<string, string>> {
  const query = ['config', '-z', '--name-only', '--get-regexp', '^filter\\.'];
  const keys = recordsOf(await git(query, { cwd, accepts: (status) => status === 1 }));
  return Object.fromEntries([
    ['GIT_CONFIG_COUNT', String(keys.length)],
    ...keys.flatMap((key, index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, ''],
    ]),
  ]);
}

/** Each listing is git's arguments for printing paths from the top, with `-z`. Paths are absolute. */
export async function listedByGit(
  cwd: string,
  listings: string[][],
  signal: AbortSignal,
): Promise<string[]> {
  const top = gitFoldersOf(cwd)?.top;
  if (top === undefined) return [];
  // A partial clone would fetch what it lacks.
  const env = { ...(await withoutFilters(cwd)), GIT_ALLOW_PROTOCOL: 'none' };
  const outputs = await Promise.all(listings.map((args) => git(args, { cwd, env, signal })));
  return [...new Set(outputs.flatMap(recordsOf))].filter(Boolean).map((path) => join(top, path));
}
