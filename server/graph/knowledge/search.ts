// Finds entities in the replica by their words.
import { type Entity, searchWords } from './entity.ts';
import type { Replica } from './replica.ts';

const MOST_WORDS = 64;
/** Common words add little and cost much, so they are dropped once this many rows would be scored. */
const MOST_SCORED = 20_000;
const SPARE_CANDIDATES = 30;
/** Sharing this many words with a long question is as good as sharing all of a short one. */
const ENOUGH_WORDS = 6;

export interface Match {
  entity: Entity;
  /** How much of the question it covers, up to 1. */
  strength: number;
  /** More than one word in passing. */
  isClose: boolean;
}

function rarestOf({ store }: Replica, words: string[]): string[] {
  const known = words.flatMap((word) =>
    store.rows<{ term: string; doc: number }>(
      'select term, doc from vocabulary where term = ?',
      word,
    ),
  );
  let rows = 0;
  return known
    .sort((a, b) => a.doc - b.doc)
    .filter(({ doc }, index) => {
      rows += doc;
      return index === 0 || rows <= MOST_SCORED;
    })
    .map(({ term }) => term);
}

export function findEntities(
  replica: Replica,
  query: string,
  most: number,
  isOpen: (entity: Entity) => boolean,
): Match[] {
  const words = [...new Set(searchWords(query))].slice(0, MOST_WORDS);
  const terms = rarestOf(replica, words);
  if (terms.length === 0) return [];
  const candidates = replica.store.rows<Entity>(
    `select nodes.* from (
       select rowid, bm25(words, 4, 1) as score from words where words match ? order by score limit ?
     ) as found join nodes on number = found.rowid order by score`,
    terms.map((term) => `"${term}"`).join(' OR '),
    most + SPARE_CANDIDATES,
  );
  const enough = Math.min(words.length, ENOUGH_WORDS);
  return candidates
    .filter(isOpen)
    .map((entity) => {
      const own = new Set(searchWords(`${entity.name}\n${entity.label}\n${entity.text}`));
      const shared = words.filter((word) => own.has(word)).length;
      const isClose = shared >= Math.min(words.length, words.length > ENOUGH_WORDS ? 3 : 2);
      return { entity, strength: Math.min(1, shared / enough), isClose };
    })
    .sort((a, b) => b.strength - a.strength)
    .slice(0, most);
}
