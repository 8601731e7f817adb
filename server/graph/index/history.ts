// The repository's recent commits: what each said, and which files changed together.
import { git, recordsOf } from '../../workspace/git/git.ts';
import { tokensOf, wordTerms } from '../terms.ts';
import { paired, type Vector, vectorOf } from './vectors.ts';

const MOST_COMMITS = 10_000;
const LONGEST_MESSAGE = 600;
/** A commit that touches more is a sweep, and says nothing about any one file. */
const MOST_FILES = 30;

export interface Commit {
  id: string;
  message: string;
  /** From the workspace's root. */
  paths: string[];
  /** The files that its subject may mean by a bare name. */
  named?: string[];
}

export interface History {
  /** The newest first. */
  commits: Commit[];
  /** A word term once for each commit that has it, with that commit's index. */
  words: Vector;
}

/** A partial clone must not fetch for this. */
const env = { GIT_NO_LAZY_FETCH: '1' };

async function readCommits(cwd: string, ids: string[]): Promise<Commit[]> {
  if (ids.length === 0) return [];
  const shape = ['--name-only', '--no-renames', '--relative', '-z', '--format=%x01%H %B'];
  const args = ['log', '--no-walk=unsorted', '--stdin', '--no-show-signature', ...shape];
  const commits: Commit[] = [];
  for (const record of recordsOf(await git(args, { cwd, env, input: `${ids.join('\n')}\n` }))) {
    if (record.startsWith('\x01')) {
      const space = record.indexOf(' ');
      const message = record
        .slice(space + 1, space + LONGEST_MESSAGE)
        .trim()
        .toWellFormed();
      commits.push({ id: record.slice(1, space), message, paths: [] });
    } else commits.at(-1)?.paths.push(record.replace(/^\n/, ''));
  }
  return commits.map((commit) =>
    commit.paths.length > MOST_FILES ? { ...commit, paths: [] } : commit,
  );
}

export function historyOf(commits: Commit[]): History {
  const pairs = commits.flatMap(({ message, paths }, index) =>
    paths.length === 0
      ? []
      : [...new Set(tokensOf(message).flatMap(wordTerms))].map((term) => paired(term, index)),
  );
  return { commits, words: vectorOf(pairs) };
}

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}_.-]*[\p{L}\p{N}_]/gu) ?? [];

async function withNamedFiles(cwd: string, commits: Commit[]): Promise<Commit[]> {
  // `:/` is the whole repository, also when the workspace is further in.
  const args = ['ls-tree', '-r', '-z', '--name-only', 'HEAD', ':/'];
  const tracked = recordsOf(await git(args, { cwd, env }));
  // A name with spaces goes by its last word.
  const byName = Map.groupBy(tracked, (path) => wordsIn(path).at(-1));
  return commits.map((commit) => {
    const named = wordsIn(commit.message.split('\n', 1)[0] ?? '')
      .filter((word) => word.includes('.'))
      .flatMap((word) => byName.get(word) ?? []);
    return { ...commit, named: named.length > 0 ? named : undefined };
  });
}

/** Only the commits that `before` lacks are read. */
export async function readHistory(cwd: string, before: Commit[]): Promise<History> {
  const args = ['rev-list', '--no-merges', `--max-count=${MOST_COMMITS}`, 'HEAD', '--'];
  const ids = (await git(args, { cwd })).toString().split('\n').slice(0, -1);
  const known = new Map(before.map((commit) => [commit.id, commit]));
  for (const commit of await readCommits(
    cwd,
    ids.filter((id) => !known.has(id)),
  ))
    known.set(commit.id, commit);
  const commits = ids.map((id) => known.get(id) ?? { id, message: '', paths: [] });
  return historyOf(await withNamedFiles(cwd, commits));
}
