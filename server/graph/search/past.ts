// What the repository's history says: where work happens, and where such words led before.
import type { IndexedFile } from '../corpus.ts';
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
  const best: number[] = [];
  let least = floor;
  for (let index = 0; index < scores.length; index++) {
    const score = scores[index] as number;
    if (score <= least) continue;
    const place = best.findLastIndex((other) => (scores[other] as number) >= score) + 1;
    best.splice(place, 0, index);
    if (best.length > count) least = scores[best.pop() as number] as number;
  }
  return best;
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

/** What holds for every question, until the files or the commits change. */
interface Activity {
  commits: Commit[];
  /** For each file, the commits that changed it. */
  changes: Commit[][];
  changedOften: Float64Array;
  changedLately: Float64Array;
}

const activities = new WeakMap<IndexedFile[], Activity>();

export function activityOf({ corpus, finder }: Search): Activity {
  const {
    files,
    history: { commits },
  } = corpus;
  const known = activities.get(files);
  if (known?.commits === commits) return known;
  const changes = files.map((): Commit[] => []);
  const [often, lately] = [new Float64Array(files.length), new Float64Array(files.length)];
  for (const [age, commit] of commits.entries()) {
    const share = 1 / Math.sqrt(commit.paths.length);
    for (const path of commit.paths) {
      const index = finder.indexOf(path);
      if (index === undefined) continue;
      changes[index]?.push(commit);
      (often[index] as number) += share;
      (lately[index] as number) += share * Math.exp(-age / RECENT);
    }
  }
  const softened = (scores: Float64Array): Float64Array =>
    scaled(corpus, scores.map(Math.log1p), 2);
  const activity = {
    commits,
    changes,
    changedOften: softened(often),
    changedLately: softened(lately),
  };
  activities.set(files, activity);
  return activity;
}

/** Each commit's score is shared among the files that it changed. */
export function overFiles({ corpus, finder }: Search, similar: Similar[]): Float64Array {
  const scores = new Float64Array(corpus.files.length);
  for (const { commit, score } of similar) {
    for (const path of commit.paths) {
      const index = finder.indexOf(path);
      if (index !== undefined) (scores[index] as number) += score / Math.sqrt(commit.paths.length);
    }
  }
  return scores;
}

export function pastSignals(search: Search) {
  const { corpus, clues } = search;
  const { changedOften, changedLately } = activityOf(search);
  const alike = (counts: Map<string, number>): Float64Array => {
    const similar = similarCommits(search, weighted(Facet.word, counts));
    const best = similar[0]?.score ?? 1;
    const sharpened = similar.map(({ commit, score }) => ({ commit, score: (score / best) ** 3 }));
    return scaled(corpus, overFiles(search, sharpened), 1).map(Math.sqrt);
  };
  return {
    alikeCommits: alike(clues.words),
    titleAlikeCommits: alike(clues.titleWords),
    changedOften,
    changedLately,
  };
}
