// Copies the platform's graph page by page. Each page is stored together with the place reached.
import { Failure } from '../../core/failure.ts';
import type { Pulled, PullProgress } from '../../protocol/graph.ts';
import { discardIndex } from '../index/store.ts';
import { PAGE_SIZE, type Page, type Platform, unusableAnswer } from './platform.ts';
import { isDamaged, Replica, replicaFile } from './replica.ts';

const MOST_PAGES = 2000;
const MOST_PASSES = 3;

export interface PullOptions {
  force?: boolean;
  signal?: AbortSignal;
  onProgress?(progress: PullProgress): void;
}

/** How far one reading of the platform's list has come. */
interface Position {
  pass: number;
  /** Absent when everything is read. */
  updatedAfter?: string;
  offset: number;
  lastId?: string;
  cursor?: string;
  total?: number;
  /** A node left the part already read, so the rest moved up and one may have been skipped. */
  hasShifted?: boolean;
}

class Pull {
  private stored: string;

  constructor(
    private readonly replica: Replica,
    private readonly platform: Platform,
    private readonly options: PullOptions,
  ) {
    this.stored = replica.store.note('position') ?? '';
  }

  /** One transaction, which is refused if another pull has moved on meanwhile. */
  private step<Next extends Position | undefined>(work: () => Next): Next {
    const { store } = this.replica;
    return store.transaction(() => {
      if ((store.note('position') ?? '') !== this.stored) {
        const message = 'Another pull of this graph is running.';
        throw new Failure({ code: 'busy', message, hint: 'Let that one finish.' });
      }
      const next = work();
      this.stored = next ? JSON.stringify(next) : '';
      store.setNote('position', this.stored);
      return next;
    });
  }

  private begin(updatedAfter: string | undefined): Position {
    const { store } = this.replica;
    return this.step(() => {
      const pass = (store.note<number>('pass') ?? 0) + 1;
      store.setNote('pass', pass);
      return { pass, updatedAfter, offset: 0, cursor: updatedAfter };
    });
  }

  /** An offset from an earlier pull holds only if the same node still stands before it. */
  private async start(): Promise<Position> {
    const { force, signal } = this.options;
    const left: Position | undefined = this.stored ? JSON.parse(this.stored) : undefined;
    if (force) return this.begin(undefined);
    if (!left) return this.begin(this.replica.store.note('cursor') || undefined);
    const { updatedAfter, offset, lastId } = left;
    if (offset === 0) return left;
    const before = await this.platform.page({ updatedAfter, offset: offset - 1, limit: 1 }, signal);
    return before.nodes[0]?.id === lastId ? left : this.begin(updatedAfter);
  }

  private after(page: Page, position: Position): Position {
    const { nodes, hasMore } = page;
    const repeats = this.replica.add(page, position.pass);
    if (hasMore && repeats === nodes.length)
      throw unusableAnswer('it says that there is more, but sends nothing new.');
    const total = page.total ?? undefined;
    return {
      ...position,
      offset: position.offset + nodes.length,
      lastId: nodes.at(-1)?.id,
      cursor: page.cursor ?? position.cursor,
      total,
      hasShifted: position.hasShifted || repeats > 0 || (total ?? 0) < (position.total ?? 0),
    };
  }

  private async readList(from: Position): Promise<Position> {
    const { signal, onProgress } = this.options;
    let position = from;
    for (let pages = 0; pages < MOST_PAGES; pages++) {
      const { updatedAfter, offset } = position;
      const page = await this.platform.page({ updatedAfter, offset, limit: PAGE_SIZE }, signal);
      position = this.step(() => this.after(page, position));
      onProgress?.({ done: position.offset, total: position.total });
      if (!page.hasMore) return position;
    }
    throw unusableAnswer(`its list has not ended after ${MOST_PAGES} pages.`);
  }

  async run(): Promise<Pulled> {
    const { store } = this.replica;
    let end = await this.readList(await this.start());
    for (let passes = 1; end.hasShifted && passes < MOST_PASSES; passes++)
      end = await this.readList(this.begin(end.updatedAfter));
    if (end.hasShifted) {
      this.begin(end.updatedAfter);
      throw new Failure({
        code: 'remote',
        message: `The graph changed during each of ${MOST_PASSES} readings, so nodes may be missing.`,
        hint: 'What came is kept. Pull again when the graph is quieter.',
      });
    }
    this.step(() => {
      if (end.updatedAfter === undefined) this.replica.keepOnly(end.pass);
      store.setNote('cursor', end.cursor ?? '');
      store.setNote('pulledAt', new Date().toISOString());
      return undefined;
    });
    const { nodes, edges } = this.replica.statistics();
    return { received: end.offset, nodes, edges };
  }
}

export async function pull(platform: Platform, options: PullOptions): Promise<Pulled> {
  const file = replicaFile(platform.account);
  async function attempt(): Promise<Pulled> {
    const replica = new Replica(file);
    return new Pull(replica, platform, options).run().finally(() => replica.store.close());
  }
  return attempt().catch((error) => {
    if (!isDamaged(error)) throw error;
    discardIndex(file);
    return attempt();
  });
}
