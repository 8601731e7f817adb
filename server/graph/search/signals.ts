// The evidence that can be had for every file at once. Each signal is a number for each file.
import type { Corpus } from '../corpus.ts';
import type { FileKind } from '../file-kinds.ts';
import { Facet, termOf } from '../terms.ts';
import type { Clues } from './clues.ts';
import type { PathFinder } from './paths.ts';
import { Postings, type Weighted } from './postings.ts';

export interface Search {
  corpus: Corpus;
  clues: Clues;
  finder: PathFinder;
  postings: Postings;
}

export const weighted = (facet: Facet, counts: Map<string, number>): Weighted =>
  [...counts].map(([text, count]) => [
    termOf(facet, text),
    count > 1 ? 1 + Math.log(count) : count,
  ]);

const evenly = (terms: number[]): Weighted => [...new Set(terms)].map((term) => [term, 1]);

export function postingsFor({ files }: Corpus, { words, names, lines, phrases }: Clues): Postings {
  const facets = [Facet.word, Facet.nameWord, Facet.pathWord];
  const terms = [
    ...facets.flatMap((facet) => weighted(facet, words)),
    ...weighted(Facet.defines, names),
  ];
  return new Postings(files, [...terms.map(([term]) => term), ...lines, ...phrases]);
}

/** Against the best source file, since a test or a changelog may repeat a report word for word. */
export function scaled({ files }: Corpus, scores: Float64Array, floor = 1e-9): Float64Array {
  let top = floor;
  for (let index = 0; index < scores.length; index++) {
    const score = scores[index] as number;
    if (score > top) top = Math.max(top, files[index]?.kind === 'source' ? score : score / 2);
  }
  return scores.map((score) => score / top);
}

/** Each group's weight is shared among its files. */
export function spread({ files }: Corpus, groups: [number[], number][]): Float64Array {
  const scores = new Float64Array(files.length);
  for (const [indexes, weight] of groups)
    for (const index of indexes) (scores[index] as number) += weight / indexes.length;
  return scores;
}

export const capped = (scores: Float64Array): Float64Array =>
  scores.map((score) => Math.min(1, score));

export function textSignals({ corpus, clues, finder, postings }: Search) {
  const { words, titleWords, proseWords, names, titleNames } = clues;
  const bm25 = (
    facet: Facet,
    counts: Map<string, number>,
    lengthMatters: number,
    floor?: number,
  ): Float64Array => scaled(corpus, postings.bm25(weighted(facet, counts), lengthMatters), floor);
  const shares = (terms: Weighted, floor: number): Float64Array =>
    scaled(corpus, postings.shares(terms), floor);
  const frames = clues.frames
    .map(({ path }) => finder.named(path))
    .filter(([index = -1]) => corpus.files[index]?.kind === 'source');
  // A report is about the source, but a short question may ask for something else.
  const isUnasked = (wanted: FileKind, asks: RegExp): Float64Array => {
    const isAsked = asks.test(clues.question ?? '');
    return new Float64Array(corpus.files.map(({ kind }) => Number(kind === wanted && !isAsked)));
  };
  const named = [...titleNames.keys()].map((name) => finder.called(name.toLowerCase()));
  return {
    words: bm25(Facet.word, words, 0.75),
    proseWords: bm25(Facet.word, proseWords, 0.75),
    titleWords: bm25(Facet.word, titleWords, 0.75),
    nameWords: bm25(Facet.nameWord, words, 0.6),
    titleNameWords: bm25(Facet.nameWord, titleWords, 0.4, 5),
    pathWords: bm25(Facet.pathWord, words, 0, 5),
    titlePathWords: bm25(Facet.pathWord, titleWords, 0, 5),
    defines: shares(weighted(Facet.defines, names), 1.5),
    titleDefines: shares(weighted(Facet.defines, titleNames), 1),
    quotedLines: shares(evenly(clues.lines), 1.5),
    quotedMessages: shares(evenly(clues.phrases), 4),
    namedFile: capped(
      spread(
        corpus,
        clues.paths.map((path) => [finder.named(path), 1]),
      ),
    ),
    titleNamesFile: capped(
      spread(
        corpus,
        named.map((indexes) => [indexes, 1]),
      ),
    ),
    namedModule: capped(
      spread(
        corpus,
        clues.modules.map((module) => [finder.module(module), 1]),
      ),
    ),
    stackFrame: capped(
      spread(
        corpus,
        frames.map((indexes, depth) => [indexes, 1 / (1 + depth)]),
      ),
    ),
    size: new Float64Array(corpus.files.map(({ length }) => Math.log1p(length) / 10)),
    isTest: isUnasked('test', /\b(tests?|specs?|tested)\b/i),
    isSample: isUnasked('sample', /\b(examples?|samples?|benchmarks?)\b/i),
    isText: isUnasked(
      'text',
      /\b(readme|changelog|docs?|documented|documentation)\b|\.(md|json|ya?ml|toml)\b/i,
    ),
  };
}
