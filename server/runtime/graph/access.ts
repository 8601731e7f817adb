// The code graph under a project's rules.
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isInside } from '../../core/paths.ts';
import { CodeGraph, IndexLost } from '../../graph/code-graph.ts';
import type { Corpus } from '../../graph/corpus.ts';
import type { ReadRules } from '../../graph/index/update.ts';
import { digestOf } from '../../workspace/places.ts';
import { loadRules } from '../assemble.ts';
import type { Setup } from '../setup.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Patience {
  /** After this long, the index is used as it is. */
  ms?: number;
  signal?: AbortSignal;
}

export class GraphAccess {
  private constructor(
    readonly graph: CodeGraph,
    /** The project's own. An agent's narrower rules only filter what it is told. */
    readonly rules: ReadRules,
    private readonly isBorrowed: boolean,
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
    const rules = {
      key: digestOf([steering?.commit, ...written].join('\n')),
      mayRead: (path: string) =>
        policy.decideRead('read_file', { path: join(root, path) }).verdict === 'allow',
    };
    const indexed = copyOf === undefined ? root : join(copyOf, relative(project, root));
    return new GraphAccess(CodeGraph.of(indexed), rules, copyOf !== undefined);
  }

  /** Nobody waits for it, and a failure shows when someone next does. */
  updateInBackground(): void {
    // A home folder is no project, and nobody asked for all of it to be read.
    if (!this.isBorrowed && !isInside(this.graph.root, homedir()))
      this.graph.update(this.rules).catch(() => {});
  }

  async update({ ms = LONGEST_TIMER_MS, signal }: Patience = {}): Promise<void> {
    if (this.isBorrowed) return;
    const done = new AbortController();
    // The timer is also what keeps a command alive while it waits.
    const timer = delay(ms, undefined, {
      signal: AbortSignal.any([done.signal, ...(signal ? [signal] : [])]),
    });
    await Promise.race([this.graph.update(this.rules), timer]).finally(() => done.abort());
  }

  /** Reads it once it is up to date, and builds it again if it is damaged. */
  async current<Result>(use: (corpus: Corpus) => Result, patience?: Patience): Promise<Result> {
    await this.update(patience);
    try {
      return this.graph.read(use);
    } catch (error) {
      if (!(error instanceof IndexLost)) throw error;
      await this.update(patience);
      return this.graph.read(use);
    }
  }
}
