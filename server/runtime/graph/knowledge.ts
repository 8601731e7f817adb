// The replica under a project's rules, and its entities beside the code's hits.
import { Failure, messageOf } from '../../core/failure.ts';
import { shorten } from '../../core/text.ts';
import type { Entity, Relationship } from '../../graph/knowledge/entity.ts';
import { Replica } from '../../graph/knowledge/replica.ts';
import { findEntities, type Match } from '../../graph/knowledge/search.ts';
import type { MayRead } from '../../graph/search/answer.ts';
import {
  entityIdOf,
  entityPath,
  type GraphAnswer,
  type GraphHit,
  type ReplicaStatistics,
} from '../../protocol/graph.ts';
import type { Setup } from '../setup.ts';
import { accountOf, entityRule } from './account.ts';

const LONGEST_SNIPPET = 300;
const MOST_RELATIONSHIPS = 200;

export interface Described extends Entity {
  relationships: Relationship[];
}

export class Knowledge {
  constructor(
    private readonly setup: Setup,
    private readonly mayRead: MayRead,
  ) {}

  private readonly isOpen = ({ files }: Pick<Entity, 'files'>): boolean =>
    !files || files.split('\n').every(entityRule(this.setup, this.mayRead));

  private read<Result>(use: (replica: Replica) => Result): Result | undefined {
    const account = accountOf(this.setup);
    try {
      return account && Replica.read(account, use);
    } catch (error) {
      throw new Failure({
        code: 'storage',
        message: `The knowledge graph’s replica can’t be read: ${messageOf(error)}.`,
        hint: 'Run "oxagen graph pull --force" to make it again.',
      });
    }
  }

  private matches(query: string, most: number): Match[] {
    return this.read((replica) => findEntities(replica, query, most, this.isOpen)) ?? [];
  }

  statistics(): ReplicaStatistics | undefined {
    return this.read((replica) => replica.statistics());
  }

  /** `path` is a hit's. */
  describe(path: string): Described | undefined {
    return this.read((replica) => {
      const entity = replica.entity(entityIdOf(path) ?? '');
      if (!entity || !this.isOpen(entity)) return undefined;
      const all = replica.relationships(entity.id, MOST_RELATIONSHIPS);
      return { ...entity, relationships: all.filter(({ other }) => this.isOpen(other)) };
    });
  }

  /** Only those that are worth the model's tokens unasked. */
  closeTo(query: string, most: number): GraphHit[] {
    return this.matches(query, most)
      .filter(({ isClose }) => isClose)
      .map((match) => hitOf(match, 1));
  }

  /** Close entities get up to half of the places, and others those that the code leaves empty. */
  beside(code: GraphAnswer, query: string, limit: number): GraphAnswer {
    let matches: Match[];
    try {
      matches = this.matches(query, limit);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return { ...code, note: `${error.message} ${error.problem.hint}` };
    }
    if (matches.length === 0) return code;
    const close = matches.filter(({ isClose }) => isClose).length;
    const places = Math.max(Math.min(close, Math.floor(limit / 2)), limit - code.results.length);
    // The two searches have no common scale, so a full match counts as much as the best file.
    const best = Math.abs(code.results[0]?.score ?? 1);
    const entities = matches.slice(0, places).map((match) => hitOf(match, best));
    const results = [...code.results.slice(0, limit - entities.length), ...entities];
    return { ...code, results: results.sort((a, b) => b.score - a.score) };
  }
}

function hitOf({ entity: { id, name, label, text }, strength }: Match, scale: number): GraphHit {
  return {
    path: entityPath(id),
    line: 1,
    name,
    kind: 'entity',
    score: Number((strength * scale).toFixed(3)),
    label,
    snippet: shorten(text, LONGEST_SNIPPET),
  };
}
