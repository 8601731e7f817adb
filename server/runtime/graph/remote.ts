// The code graph that the daemon keeps. Rules never leave this process: it is asked about paths.
import { IndexLost } from '../../graph/code-graph.ts';
import type { ReadRules } from '../../graph/index/update.ts';
import type { MayRead } from '../../graph/search/answer.ts';
import type { GraphAnswer, IndexProgress } from '../../protocol/graph.ts';
import { type CallOptions, callDaemon } from '../../workspace/daemon/client.ts';
import { type DaemonRecord, readRecord, thisBuild } from '../../workspace/daemon/record.ts';

/** Under rules that deny this much of what is found, reading the index here is quicker. */
const MOST_ROUNDS = 4;

export interface UpdateInput {
  root: string;
  rulesKey: string;
  searchPath?: string;
}

export interface SearchInput {
  root: string;
  query: string;
  limit: number;
  denied: string[];
}

/** `assumed` are the paths that were taken to be readable. */
export type SearchOutcome = { found: GraphAnswer; assumed: string[] } | { lost: string };

/** Whatever the daemon doesn't do, for any reason, is left for this process to do. */
export class RemoteGraph {
  private hasFailed = false;

  private constructor(
    private readonly daemon: DaemonRecord,
    private readonly root: string,
  ) {}

  static of(root: string): RemoteGraph | undefined {
    const daemon = readRecord();
    return daemon && daemon.build === thisBuild() ? new RemoteGraph(daemon, root) : undefined;
  }

  private async call<Result, Note = never, Question = never>(
    method: string,
    input: object,
    options?: CallOptions<Note, Question>,
  ): Promise<Result | undefined> {
    if (this.hasFailed) return undefined;
    try {
      return await callDaemon<Result, Note, Question>(this.daemon, method, input, options);
    } catch {
      this.hasFailed = true;
      return undefined;
    }
  }

  /** False when it wasn't done. It keeps no process alive, and goes on once this one has ended. */
  async update(rules: ReadRules, onNote: (progress: IndexProgress) => void): Promise<boolean> {
    const input: UpdateInput = {
      root: this.root,
      rulesKey: rules.key,
      searchPath: process.env.PATH,
    };
    await this.call('graph/update', input, { onNote, answer: rules.denied, isInBackground: true });
    return !this.hasFailed;
  }

  /** An answer counts only when `mayRead` agrees with all that was assumed for it. */
  async search(query: string, limit: number, mayRead: MayRead): Promise<GraphAnswer | undefined> {
    const input: SearchInput = { root: this.root, query, limit, denied: [] };
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const outcome = await this.call<SearchOutcome>('graph/search', input);
      if (!outcome) break;
      if ('lost' in outcome) throw new IndexLost(outcome.lost);
      const denied = outcome.assumed.filter((path) => !mayRead(path));
      if (denied.length === 0) return outcome.found;
      input.denied = input.denied.concat(denied);
    }
    return undefined;
  }
}
