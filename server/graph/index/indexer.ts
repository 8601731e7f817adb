// The process that reads and parses files, so that the server and the turn never do.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/failure.ts';
import { withLf } from '../../core/text.ts';
import { decodeText } from '../../workspace/encoding.ts';
import { digestOf } from '../../workspace/places.ts';
import { grammarOf } from '../file-kinds.ts';
import { Outliner } from '../outline/parse.ts';
import { historyOf, readHistory } from './history.ts';
import type { Job, Outcome } from './jobs.ts';
import { Store, stampOf } from './store.ts';
import { packVector, vectorsOf } from './vectors.ts';

const LARGEST_FILE = 1024 * 1024;
/** Lines this long on average are generated. */
const LONGEST_USUAL_LINE = 400;

const outliner = new Outliner(join(import.meta.filename, '../grammars'));

/** Empty for a file that is too large, or can't be read. */
function bytesOf(path: string): Buffer {
  try {
    return statSync(path).size > LARGEST_FILE ? Buffer.alloc(0) : readFileSync(path);
  } catch {
    return Buffer.alloc(0);
  }
}

/** Does the slow part, and gives the writing, which holds the lock. */
async function analyse(
  store: Store,
  root: string,
  path: string,
  isPlainText = false,
): Promise<() => void> {
  // Taken first, so that a change during the read is noticed next time.
  const stamp = stampOf(join(root, path)) ?? '';
  const bytes = bytesOf(join(root, path));
  const digest = digestOf(bytes).slice(0, 24);
  const sameContent = [path, digest];
  if (store.rows('select 1 from files where path = ? and digest = ?', ...sameContent).length > 0)
    return () =>
      store.run('update files set stamp = ? where path = ? and digest = ?', stamp, ...sameContent);

  const text = withLf((await decodeText(bytes))?.text ?? '');
  const isWritten = text.length < LONGEST_USUAL_LINE * (text.split('\n').length + 10);
  const grammar = isWritten && !isPlainText ? grammarOf(path) : undefined;
  // A parser that has failed leaves its memory in no known state, so the pool starts another.
  const parsed = grammar && (await outliner.parse(grammar, text).catch(() => process.exit(1)));
  const { whole, length, passages, extents } = vectorsOf(path, isWritten ? text : '', parsed);
  const { symbols = [], imports = [], calls = [] } = parsed ?? {};
  const details = [
    JSON.stringify({ symbols, imports }),
    packVector(passages),
    new Uint8Array(extents.buffer),
    JSON.stringify(calls),
  ];
  return () => {
    store.run('delete from files where path = ?', path);
    const id = store.run(
      'insert into files values (null, ?, ?, ?, ?, ?)',
      path,
      stamp,
      digest,
      length,
      symbols.length,
    );
    store.run('insert into terms values (?, ?)', id, packVector(whole));
    store.run('insert into details values (?, ?, ?, ?, ?)', id, ...details);
  };
}

async function updateHistory(store: Store, root: string, head: string): Promise<void> {
  const before = JSON.parse(store.note('commits') ?? '[]');
  // A shallow or damaged repository still has its files to search.
  const { commits, words } = await readHistory(root, before).catch(() => historyOf([]));
  store.transaction(() => {
    store.setNote('commits', JSON.stringify(commits));
    store.setNote('commit words', packVector(words));
    store.setNote('head', head);
  });
}

async function perform(job: Job): Promise<void> {
  const store = new Store(job.file);
  try {
    if ('head' in job) return await updateHistory(store, job.root, job.head);
    const writes: (() => void)[] = [];
    for (const path of job.paths)
      writes.push(await analyse(store, job.root, path, job.isPlainText));
    store.transaction(() => {
      for (const write of writes) write();
    });
  } finally {
    store.close();
  }
}

const answer = (outcome: Outcome): unknown =>
  process.connected && process.send?.(outcome, () => {});

process.on('disconnect', () => process.exit());
process.on('message', (job: Job) =>
  perform(job).then(
    () => answer({}),
    (error) => answer({ error: { message: messageOf(error), errcode: error.errcode } }),
  ),
);
