// Ranks files for a question, by a weighted sum of signals.
import type { Corpus, IndexedFile } from '../corpus.ts';
import { Facet } from '../terms.ts';
import { cluesOf } from './clues.ts';
import { neighbourSignals } from './neighbours.ts';
import { bestPassages } from './passages.ts';
import { bestOf, pastSignals } from './past.ts';
import { finderOf } from './paths.ts';
import { postingsFor, type Search, scaled, textSignals, weighted } from './signals.ts';
import { type Signals, WEIGHTS } from './weights.ts';

const SHORTLIST = 30;
const DIRECT = [
  'words',
  'pathWords',
  'defines',
  'namedFile',
  'stackFrame',
  'alikeCommits',
] as const;

export interface Ranked {
  file: IndexedFile;
  score: number;
  /** Where its best passage starts. */
  line: number;
  signals: Record<string, number>;
}

function sumOf(signals: Signals, total: Float64Array): Float64Array {
  for (const [name, values] of Object.entries(signals)) {
    const weight = WEIGHTS[name as keyof Signals];
    for (let index = 0; index < total.length; index++)
      (total[index] as number) += weight * (values[index] as number);
  }
  return total;
}

export function searchFor(corpus: Corpus, query: string): Search {
  const clues = cluesOf(query);
  return { corpus, clues, finder: finderOf(corpus.files), postings: postingsFor(corpus, clues) };
}

/** Only files that share a word with the question, that it names, or whose commits are about it. */
export function rank(search: Search, count: number, mayRead: (path: string) => boolean): Ranked[] {
  const { corpus, clues } = search;
  const total = new Float64Array(corpus.files.length);
  const general = { ...textSignals(search), ...pastSignals(search) };
  const near = neighbourSignals(search, sumOf(general, total), general.words);
  const isMatch = (index: number): boolean => DIRECT.some((name) => general[name][index]);
  const eligible = sumOf(near, total).map((score, index) => (isMatch(index) ? score : -Infinity));
  const shortlist = bestOf(eligible, count + SHORTLIST, -Infinity).filter((index) =>
    mayRead(corpus.files[index]?.path ?? ''),
  );

  const lists = [clues.words, clues.titleWords].map((counts) => weighted(Facet.word, counts));
  const passages = new Map(
    shortlist.map((index) => [
      index,
      bestPassages(search, corpus.files[index] as IndexedFile, lists),
    ]),
  );
  const scoresOf = (list: number): Float64Array =>
    scaled(
      corpus,
      total.map((_score, index) => passages.get(index)?.[list]?.score ?? 0),
    );
  const close = { passage: scoresOf(0), titlePassage: scoresOf(1) };
  sumOf(close, total);
  const all = Object.entries({ ...general, ...near, ...close });
  return shortlist
    .map((index) => ({
      file: corpus.files[index] as IndexedFile,
      score: total[index] as number,
      line: passages.get(index)?.[0]?.line ?? 1,
      signals: Object.fromEntries(all.map(([name, values]) => [name, values[index] as number])),
    }))
    .sort((a, b) => b.score - a.score)
    .slice(0, count);
}
