// One workspace's code graph, shared by all that this process does there.
import { existsSync, statSync } from 'node:fs';
import { Failure, messageOf } from '../core/failure.ts';
import type { GraphStatistics, IndexProgress } from '../protocol/graph.ts';
import type { Corpus } from './corpus.ts';
import { LoadedIndex } from './index/loaded.ts';
import { discardIndex, indexFile, Store } from './index/store.ts';
import { type ReadRules, updateIndex } from './index/update.ts';

const IDLE_MS = 30 * 60_000;
/** SQLite's codes for a database that is busy, read-only, on a failing or full disk, or can't be opened. */
const NOT_DAMAGE = [5, 8, 10, 13, 14];

const graphs = new Map<string, CodeGraph>();

/** Damage shows as SQLite's own complaint, or as a stored value that makes no sense. */
function isDamage(error: unknown): boolean {
  const { errcode, code } = error as { errcode?: number; code?: string };
  if (errcode !== undefined) return !NOT_DAMAGE.includes(errcode & 0xff);
  return !(error instanceof Failure) && !/^E[A-Z]+$/.test(code ?? '');
}

const unusable = (error: unknown): unknown =>
  error instanceof Failure
    ? error
    : new Failure({
        code: 'storage',
        message: `The code graph can't be used: ${messageOf(error)}`,
        hint: 'Check that ~/.oxagen can be written to, and that its disk has room.',
      });

/** The index was damaged and has been discarded. An update builds it again. */
export class IndexLost extends Error {}

export class CodeGraph {
  /** Set while files are being read. */
  progress?: IndexProgress;
  readonly listeners = new Set<(progress: IndexProgress | undefined) => void>();
  private readonly file: string;
  private open?: { store: Store; loaded: LoadedIndex; inode: number };
  private latest: Promise<unknown> = Promise.resolve();
  private queued?: { key: string; done: Promise<void> };
  private readonly idle = setTimeout(
    () => (this.progress ? this.idle.refresh() : this.close()),
    IDLE_MS,
  ).unref();

  static of(root: string): CodeGraph {
    const graph = graphs.get(root) ?? new CodeGraph(root);
    graphs.set(root, graph);
    return graph;
  }

  private constructor(readonly root: string) {
    this.file = indexFile(root);
  }

  get exists(): boolean {
    return existsSync(this.file);
  }

  private close(): void {
    this.open?.store.close();
    this.open = undefined;
  }

  private opened(): { store: Store; loaded: LoadedIndex } {
    this.idle.refresh();
    // Another process may have rebuilt it.
    if (this.open?.inode !== statSync(this.file, { throwIfNoEntry: false })?.ino) this.close();
    if (this.open) return this.open;
    const store = new Store(this.file);
    this.open = { store, loaded: new LoadedIndex(store), inode: statSync(this.file).ino };
    return this.open;
  }

  private discardIfDamaged(error: unknown): void {
    if (!isDamage(error)) throw unusable(error);
    this.close();
    discardIndex(this.file);
  }

  announce(progress: IndexProgress | undefined): void {
    if (!progress && !this.progress) return;
    this.progress = progress;
    for (const listener of this.listeners) listener(progress);
  }

  private async runUpdate(rules: ReadRules): Promise<void> {
    const attempt = async (): Promise<void> =>
      updateIndex(this.opened().store, this.root, rules, (progress) => this.announce(progress));
    try {
      await attempt();
    } catch (error) {
      this.discardIfDamaged(error);
      await attempt().catch((again) => Promise.reject(unusable(again)));
    } finally {
      this.announce(undefined);
    }
  }

  /** Resolves once the index has every change made before the call. It keeps no process alive. */
  update(rules: ReadRules): Promise<void> {
    if (this.queued?.key === rules.key) return this.queued.done;
    const done = this.latest.then(() => {
      this.queued = undefined;
      return this.runUpdate(rules);
    });
    this.latest = done.catch(() => {});
    this.queued = { key: rules.key, done };
    return done;
  }

  /** Reads the index as it is now. Throws `IndexLost` when that turns out to be damaged. */
  read<Result>(use: (corpus: Corpus) => Result): Result {
    try {
      const { store, loaded } = this.opened();
      return store.transaction(() => {
        loaded.catchUp();
        return use(loaded);
      }, 'deferred');
    } catch (error) {
      this.discardIfDamaged(error);
      throw new IndexLost(messageOf(error));
    }
  }

  statistics(): GraphStatistics {
    const none = { files: 0, symbols: 0, commits: 0, bytes: 0 };
    const sql = 'select total(symbols) as symbols from files';
    const measure = ({ files, history }: Corpus): GraphStatistics => ({
      files: files.length,
      symbols: this.opened().store.rows<{ symbols: number }>(sql)[0]?.symbols ?? 0,
      commits: history.commits.length,
      bytes: statSync(this.file).size,
    });
    try {
      return this.exists ? this.read(measure) : none;
    } catch (error) {
      if (error instanceof IndexLost) return none;
      throw error;
    }
  }
}
