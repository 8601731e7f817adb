// The code graph under a project's rules.
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { setImmediate as breathe, setTimeout as delay } from 'node:timers/promises';
import { LONGEST_TIMER_MS } from '../../core/duration.ts';
import { isInside } from '../../core/paths.ts';
import { CodeGraph, IndexLost } from '../../graph/code-graph.ts';
import type { Corpus } from '../../graph/corpus.ts';
import { FILES_A_BREATH, type ReadRules } from '../../graph/index/update.ts';
import { answer, type MayRead } from '../../graph/search/answer.ts';
import type { GraphAnswer, IndexProgress } from '../../protocol/graph.ts';
import { digestOf } from '../../workspace/places.ts';
import { loadRules } from '../assemble.ts';
import type { Setup } from '../setup.ts';
import { RemoteGraph } from './remote.ts';

export interface Patience {
  /** After this long, the index is used as it is. */
  ms?: number;
  signal?: AbortSignal;
}

async function deniedAmong(paths: string[], mayRead: MayRead): Promise<string[]> {
  const denied: string[] = [];
  for (const [index, path] of paths.entries()) {
    if (index % FILES_A_BREATH === FILES_A_BREATH - 1) await breathe();
    if (!mayRead(path)) denied.push(path);
  }
  return denied;
}

export class GraphAccess {
  private constructor(
    readonly graph: CodeGraph,
    /** The project's own. An agent's narrower rules only filter what it is told. */
    readonly rules: ReadRules & { mayRead: MayRead },
    private readonly isBorrowed: boolean,
    private readonly remote = RemoteGraph.of(graph.root),
  ) {}

  /** A worktree or scratch copy reads its source's index, rather than building its own. */
  static async open(setup: Setup): Promise<GraphAccess> {
    const { folders, copyOf, steering } = setup;
    const [project = '', root = project] = [folders[0], folders.at(-1)];
    const { sources, policyFor } = await loadRules(setup);
    const policy = policyFor(() => 'ask');
    const written = sources.flatMap(({ rules }) =>
      rules.map(({ effect, text }) => `${effect} ${text}`),
    );
    const mayRead: MayRead = (path) =>
      policy.decideRead('read_file', { path: join(root, path) }).verdict === 'allow';
    const rules = {
      key: digestOf([steering?.commit, ...written].join('\n')),
      mayRead,
      denied: (paths: string[]) => deniedAmong(paths, mayRead),
    };
    const indexed = copyOf === undefined ? root : join(copyOf, relative(project, root));
    return new GraphAccess(CodeGraph.of(indexed), rules, copyOf !== undefined);
  }

  /** The daemon does it, when there is one. */
  private async refresh(): Promise<void> {
    const { graph, remote, rules } = this;
    const isDone = await remote
      ?.update(rules, (progress) => graph.announce(progress))
      .finally(() => graph.announce(undefined));
    if (!isDone) await graph.update(rules);
  }

  /** A home folder is no project, and nobody asked for all of it to be read. */
  private get isIndexedUnasked(): boolean {
    return !this.isBorrowed && !isInside(this.graph.root, homedir());
  }

  /** Nobody waits for it, and a failure shows when someone next does. */
  updateInBackground(): void {
    if (this.isIndexedUnasked) this.refresh().catch(() => {});
  }

  /** Waits only until files are being read. From there the daemon goes on without this process. */
  async beginUpdate(): Promise<void> {
    if (!this.isIndexedUnasked) return;
    const begun = new AbortController();
    const onProgress = (progress?: IndexProgress): void => progress && begun.abort();
    this.graph.listeners.add(onProgress);
    await this.update({ signal: begun.signal })
      .catch((error) => begun.signal.aborted || Promise.reject(error))
      .finally(() => this.graph.listeners.delete(onProgress));
  }

  async update({ ms = LONGEST_TIMER_MS, signal }: Patience = {}): Promise<void> {
    if (this.isBorrowed) return;
    const done = new AbortController();
    // The timer is also what keeps a command alive while it waits.
    const timer = delay(ms, undefined, {
      signal: AbortSignal.any([done.signal, ...(signal ? [signal] : [])]),
    });
    await Promise.race([this.refresh(), timer]).finally(() => done.abort());
  }

  /** Reads it once it is up to date, and builds it again if it is damaged. */
  current<Result>(use: (corpus: Corpus) => Result, patience?: Patience): Promise<Result> {
    return this.whenCurrent(async () => this.graph.read(use), patience);
  }

  /** Searches it as it is. Rejects with `IndexLost` when that turns out to be damaged. */
  async search(query: string, limit: number, mayRead: MayRead): Promise<GraphAnswer> {
    const found = await this.remote?.search(query, limit, mayRead);
    return found ?? this.graph.read((corpus) => answer(corpus, query, limit, mayRead));
  }

  async whenCurrent<Result>(read: () => Promise<Result>, patience?: Patience): Promise<Result> {
    await this.update(patience);
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof IndexLost)) throw error;
      await this.update(patience);
      return read();
    }
  }
}
