// Brings the index in line with the files: only what changed is read.
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { Failure } from '../../core/failure.ts';
import { withSlashes } from '../../core/paths.ts';
import type { IndexProgress } from '../../protocol/graph.ts';
import { git } from '../../workspace/git/git.ts';
import { gitHeadOf } from '../../workspace/git/head.ts';
import { walkFiles } from '../../workspace/ripgrep.ts';
import { isWorthIndexing, kindOfFile } from '../file-kinds.ts';
import type { Work } from './jobs.ts';
import { runJobs } from './pool.ts';
import { indexFile, type Store, stampOf } from './store.ts';

const MOST_FILES = 200_000;
const LISTING_MS = 120_000;
const FILES_A_JOB = 40;
/** The server answers other requests in between. */
export const FILES_A_BREATH = 500;

export interface ReadRules {
  /** It changes when the rules do. */
  key: string;
  /** Those that may not be read. They are from the workspace's root. */
  denied(paths: string[]): Promise<string[]>;
}

async function listWorkspace(root: string): Promise<string[]> {
  const paths: string[] = [];
  const start = join(root, '/').length;
  function visit(file: string): boolean {
    const path = withSlashes(file.slice(start));
    return !isWorthIndexing(path) || paths.push(path) <= MOST_FILES;
  }
  await walkFiles(root, visit, AbortSignal.timeout(LISTING_MS));
  if (paths.length <= MOST_FILES) return paths;
  throw new Failure({
    code: 'too-large',
    message: `${root} has more than ${MOST_FILES} files, so it is not indexed.`,
    hint: 'Open a folder further in, or leave some out with .gitignore or .ignore.',
  });
}

/** Empty when there is no commit. */
async function headOf(cwd: string): Promise<string> {
  const known = gitHeadOf(cwd);
  if (known?.commit) return known.commit;
  const args = ['rev-parse', '--quiet', '--verify', 'HEAD'];
  return known ? String(await git(args, { cwd, accepts: () => true })).trim() : '';
}

async function unchangedOf(
  root: string,
  rows: { path: string; stamp: string }[],
): Promise<Set<string>> {
  const unchanged = new Set<string>();
  for (const [index, { path, stamp }] of rows.entries()) {
    if (index % FILES_A_BREATH === FILES_A_BREATH - 1) await breathe();
    if (stamp === stampOf(`${root}/${path}`)) unchanged.add(path);
  }
  return unchanged;
}

/** Forgets the files that are gone or denied, and gives those that must be read. */
async function stalePaths(store: Store, root: string, rules: ReadRules): Promise<string[]> {
  const rows = store.rows<{ path: string; stamp: string }>('select path, stamp from files');
  const [listed, current] = await Promise.all([listWorkspace(root), unchangedOf(root, rows)]);
  const unseen = new Set(rows.map(({ path }) => path));
  const areRulesNew = store.note('rules') !== rules.key;
  const stale = listed.filter((path) => !current.has(path));
  const denied = new Set(await rules.denied(areRulesNew ? listed : stale));
  for (const path of listed) if (!denied.has(path)) unseen.delete(path);
  if (areRulesNew || unseen.size > 0) {
    store.transaction(() => {
      for (const path of unseen) store.run('delete from files where path = ?', path);
      store.setNote('rules', rules.key);
    });
  }
  return stale.filter((path) => !denied.has(path));
}

export async function updateIndex(
  store: Store,
  root: string,
  rules: ReadRules,
  onProgress: (progress: IndexProgress) => void,
): Promise<void> {
  const [stale, head] = await Promise.all([stalePaths(store, root, rules), headOf(root)]);
  // A half-built index is of most use if it has the source.
  const { first = [], later = [] } = Object.groupBy(stale, (path) =>
    kindOfFile(path) === 'source' ? 'first' : 'later',
  );
  const paths = [...first, ...later];
  const work: Work[] = head === (store.note('head') ?? '') ? [] : [{ head }];
  for (let start = 0; start < paths.length; start += FILES_A_JOB)
    work.push({ paths: paths.slice(start, start + FILES_A_JOB) });

  let done = 0;
  if (paths.length > 0) onProgress({ done, total: paths.length });
  const jobs = work.map((each) => ({ ...each, root, file: indexFile(root) }));
  await runJobs(jobs, (job) => {
    if (!('paths' in job)) return;
    done += job.paths.length;
    onProgress({ done, total: paths.length });
  });
}
