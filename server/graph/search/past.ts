// What the repository's history says: where work happens, and where such words led before.
import type { Commit } from '../index/history.ts';
import { Facet, seek } from '../terms.ts';
import { rarity, type Weighted } from './postings.ts';
import { type Search, scaled, weighted } from './signals.ts';

const MOST_SIMILAR = 40;
/** In commits. */
const RECENT = 500;

export interface Similar {
  commit: Commit;
  score: number;
}

/** The indexes of the highest, highest first. */
export function bestOf(scores: Float64Array, count: number, floor = 0): number[] {
  const least = Math.max(floor, scores.toSorted().at(-Math.min(count, scores.length)) ?? 0);
  const best: number[] = [];
  for (let index = 0; index < scores.length; index++)
    if ((scores[index] as number) >= least && (scores[index] as number) > floor) best.push(index);
  return best.sort((a, b) => (scores[b] as number) - (scores[a] as number)).slice(0, count);
}

export function similarCommits({ corpus }: Search, terms: Weighted): Similar[] {
  const { commits, words } = corpus.history;
  const scores = new Float64Array(commits.length);
  for (const [term, weight] of terms) {
    const [start, end] = [seek(words.terms, term), seek(words.terms, term + 1)];
    const worth = weight * rarity(end - start, commits.length);
    for (let place = start; place < end; place++)
      (scores[words.values[place] as number] as number) += worth;
  }
  const even = scores.map(
    (score, index) => score && score / (0.6 + (commits[index]?.message.length ?? 0) / 300),
  );
  return bestOf(even, MOST_SIMILAR).map((index) => ({
    commit: commits[index] as Commit,
    score: even[index] as number,
  }));
}

/** Each commit's weight is shared among the source files that it changed. */
export function overFiles(
  { corpus, finder }: Search,
  commits: Commit[],
  weightOf: (index: number) => number,
): Float64Array {
  const scores = new Float64Array(corpus.files.length);
  for (const [place, { paths }] of commits.entries()) {
    const weight = weightOf(place) / Math.sqrt(paths.length);
    for (const path of paths) {
      const index = finder.indexOf(path);
      if (index !== undefined) (scores[index] as number) += weight;
    }
  }
  return scores;
}

export function pastSignals(search: Search) {
  const { corpus, clues } = search;
  const { commits } = corpus.history;
  const alike = (counts: Map<string, number>): Float64Array => {
    const similar = similarCommits(search, weighted(Facet.word, counts));
    const best = similar[0]?.score ?? 1;
    const scores = overFiles(
      search,
      similar.map(({ commit }) => commit),
      (place) => ((similar[place]?.score ?? 0) / best) ** 3,
    );
    return scaled(corpus, scores, 1).map(Math.sqrt);
  };
  const activity = (weightOf: (index: number) => number): Float64Array =>
    scaled(corpus, overFiles(search, commits, weightOf).map(Math.log1p), 2);
  return {
    alikeCommits: alike(clues.words),
    titleAlikeCommits: alike(clues.titleWords),
    changedOften: activity(() => 1),
    changedLately: activity((age) => Math.exp(-age / RECENT)),
  };
}
