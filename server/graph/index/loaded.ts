// The part of the index that every search reads, kept in memory and brought up to date by its ids.
import type { Corpus, IndexedFile } from '../corpus.ts';
import { kindOfFile } from '../file-kinds.ts';
import type { Calls, Outline } from '../outline/outline.ts';
import type { History } from './history.ts';
import type { Store } from './store.ts';
import { unpackVector, type Vector } from './vectors.ts';

const NEWER_FILES = `select id, path, length, whole from files join terms using (id) where id > ? order by id`;
const NOTHING = new Uint8Array();

interface StoredFile extends IndexedFile {
  id: number;
}

export class LoadedIndex implements Corpus {
  files: StoredFile[] = [];
  history: History = { commits: [], words: unpackVector(NOTHING) };
  private newestId = 0;
  private head?: string;

  constructor(private readonly store: Store) {}

  /** A changed file gets a new id, so ids alone tell what to drop and what to read. */
  catchUp(): void {
    const { store } = this;
    const ids = new Set(store.rows<{ id: number }>('select id from files').map(({ id }) => id));
    const added = store.rows<Omit<StoredFile, 'whole'> & { whole: Uint8Array }>(
      NEWER_FILES,
      this.newestId,
    );
    this.newestId = added.at(-1)?.id ?? this.newestId;
    const kept = this.files.filter(({ id }) => ids.has(id));
    if (added.length > 0 || kept.length < this.files.length) {
      const fresh = added
        .filter(({ length }) => length > 0)
        .map((row) => ({ ...row, kind: kindOfFile(row.path), whole: unpackVector(row.whole) }));
      // Ties then fall the same way, whatever order the files were indexed in.
      this.files = [...kept, ...fresh].sort((a, b) => (a.path < b.path ? -1 : 1));
    }
    const head = store.note('head');
    if (head === this.head) return;
    this.head = head;
    this.history = {
      commits: JSON.parse(store.note('commits') ?? '[]'),
      words: unpackVector(store.note<Uint8Array>('commit words') ?? NOTHING),
    };
  }

  private detail<Value>(column: string, file: IndexedFile): Value {
    const sql = `select ${column} as value from details where id = ?`;
    return (this.store.rows<{ value: Value }>(sql, (file as StoredFile).id)[0] as { value: Value })
      .value;
  }

  outlineOf(file: IndexedFile): Outline {
    return JSON.parse(this.detail('outline', file));
  }

  callsOf(file: IndexedFile): Calls {
    return JSON.parse(this.detail('calls', file));
  }

  passagesOf(file: IndexedFile): { passages: Vector; extents: Int32Array } {
    return {
      passages: unpackVector(this.detail('passages', file)),
      extents: new Int32Array(this.detail<Uint8Array>('extents', file).buffer),
    };
  }
}
