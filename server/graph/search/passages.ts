// Finds the passage of a file that matches best. In a long file, that says more than the whole.
import type { IndexedFile } from '../corpus.ts';
import { seek } from '../terms.ts';
import { saturated, type Weighted } from './postings.ts';
import type { Search } from './signals.ts';

const USUAL_WORDS = 150;

export interface Passage {
  line: number;
  score: number;
}

/** One for each list of terms. */
export function bestPassages(
  { corpus, postings }: Search,
  file: IndexedFile,
  lists: Weighted[],
): Passage[] {
  const { passages, extents } = corpus.passagesOf(file);
  return lists.map((terms) => {
    const scores = new Float64Array(extents.length / 2);
    for (const [term, weight] of terms) {
      for (let place = seek(passages.terms, term); passages.terms[place] === term; place++) {
        const value = passages.values[place] as number;
        const size = 0.4 + (0.6 * (extents[2 * (value >> 8) + 1] as number)) / USUAL_WORDS;
        (scores[value >> 8] as number) +=
          weight * postings.rarityOf(term) * saturated(value & 255, size);
      }
    }
    const best = scores.reduce(
      (top, score, index) => (score > (scores[top] as number) ? index : top),
      0,
    );
    return { line: extents[2 * best] ?? 1, score: scores[best] ?? 0 };
  });
}
