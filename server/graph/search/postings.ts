// Which files have which terms. One pass over every file's terms takes a few milliseconds, and
// spares the index a second, inverted copy that each change would have to update.
import type { IndexedFile } from '../corpus.ts';
import { seek } from '../terms.ts';

const FILTER_MASK = 0xffff;
/** Past this, reading all of a file's terms is quicker than looking for each. */
const STEPS_A_SEEK = 20;
const SATURATION = 1.2;

/** Terms, each with how much it matters. */
export type Weighted = [term: number, weight: number][];

export const rarity = (having: number, total: number): number =>
  Math.log(1 + (total - having + 0.5) / (having + 0.5));

/** BM25's curve. `size` is a text's length against the usual one, already softened. */
export const saturated = (count: number, size: number): number =>
  (count * (SATURATION + 1)) / (count + SATURATION * size);

export class Postings {
  /** For each term: a file's index and the term's count in it, in turn. */
  private readonly lists = new Map<number, number[]>();
  private readonly usualLength: number;

  constructor(
    private readonly files: IndexedFile[],
    terms: number[],
  ) {
    const filter = new Uint8Array(FILTER_MASK + 1);
    for (const term of terms) {
      filter[term & FILTER_MASK] = 1;
      this.lists.set(term, []);
    }
    const wanted = Int32Array.from(this.lists.keys()).sort();
    let total = 0;
    for (const [index, { whole, length }] of files.entries()) {
      total += length;
      const own = whole.terms;
      const note = (place: number): unknown =>
        this.lists.get(own[place] as number)?.push(index, whole.values[place] as number);
      if (wanted.length * STEPS_A_SEEK < own.length) {
        let place = 0;
        for (const term of wanted) {
          place = seek(own, term, place);
          if (own[place] === term) note(place);
        }
      } else {
        for (let place = 0; place < own.length; place++)
          if (filter[(own[place] as number) & FILTER_MASK]) note(place);
      }
    }
    this.usualLength = total / files.length || 1;
  }

  filesWith(term: number): number[] {
    return this.lists.get(term)?.filter((_entry, place) => place % 2 === 0) ?? [];
  }

  rarityOf(term: number): number {
    return rarity((this.lists.get(term)?.length ?? 0) / 2, this.files.length);
  }

  /** For each file. `lengthMatters` is BM25's b. */
  bm25(terms: Weighted, lengthMatters: number): Float64Array {
    const scores = new Float64Array(this.files.length);
    for (const [term, weight] of terms) {
      const list = this.lists.get(term) ?? [];
      const worth = weight * this.rarityOf(term);
      for (let place = 0; place < list.length; place += 2) {
        const index = list[place] as number;
        const length = (this.files[index]?.length ?? 0) / this.usualLength;
        const size = 1 - lengthMatters + lengthMatters * length;
        (scores[index] as number) += worth * saturated(list[place + 1] as number, size);
      }
    }
    return scores;
  }

  /** Each term's weight is shared among the files that have it. */
  shares(terms: Weighted): Float64Array {
    const scores = new Float64Array(this.files.length);
    for (const [term, weight] of terms) {
      const having = this.filesWith(term);
      for (const index of having) (scores[index] as number) += weight / having.length;
    }
    return scores;
  }
}
