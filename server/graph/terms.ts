// Turns text into the terms by which it is found. A term is kept only as a 32-bit hash.
import { stemmer } from 'stemmer';

/** One spelling means different things as a word, a whole identifier, a defined name and so on. */
export const Facet = {
  word: 1,
  defines: 2,
  nameWord: 3,
  pathWord: 4,
  line: 5,
  phrase: 6,
  calls: 7,
  extends: 8,
} as const;
export type Facet = (typeof Facet)[keyof typeof Facet];

const TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]+|[\p{L}_][\p{L}\p{N}_]*/gu;
const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]/u;
const PIECE = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+/gu;
const LONGEST_TOKEN = 80;
const SHORTEST_LINE = 16;
const MOST_REMEMBERED = 200_000;
const STOP_WORDS = new Set(
  `a an and are as at be been but by can could did do does for from had has have how i if in into is it its
  may me my no not of on or our should so such than that the their then there these they this to us was we
  were what when where which while who why will with would you your`.split(/\s+/),
);

/** FNV-1a. */
export function termOf(facet: Facet, text: string): number {
  let hash = Math.imul(0x811c9dc5 ^ facet, 0x01000193);
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash | 0;
}

export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

/** `parseHTTPDate` gives the stems of parse, http and date, and of the whole. */
export function wordsOf(token: string): string[] {
  // Chinese and Japanese have no spaces, so each pair of characters stands for a word.
  if (UNSPACED.test(token))
    return [...token].slice(1).map((second, index) => token[index] + second);
  if (token.length > LONGEST_TOKEN) return [];
  const pieces = (token.match(PIECE) ?? []).map((piece) => piece.toLowerCase());
  const whole = token.toLowerCase().replaceAll('_', '');
  const words = pieces[0] === whole ? pieces : [...pieces, whole];
  return words.filter((word) => word.length > 1 && !STOP_WORDS.has(word)).map(stemmer);
}

const remembered = new Map<string, number[]>();

/** The word terms of one token. */
export function wordTerms(token: string): number[] {
  let terms = remembered.get(token);
  if (!terms) {
    if (remembered.size > MOST_REMEMBERED) remembered.clear();
    terms = wordsOf(token).map((word) => termOf(Facet.word, word));
    // A slice would keep its whole file in memory.
    remembered.set(structuredClone(token), terms);
  }
  return terms;
}

export const facetTerms = (facet: Facet, text: string): number[] =>
  tokensOf(text).flatMap((token) => wordsOf(token).map((word) => termOf(facet, word)));

/** A whole line, as a report would quote it. Short ones are everywhere. */
export function lineTerm(line: string): number | undefined {
  const bare = line.trim();
  return bare.length < SHORTEST_LINE ? undefined : termOf(Facet.line, bare);
}

/** Each three words in a row, which find a message whatever was filled into it. */
export const phraseTerms = (tokens: string[]): number[] =>
  tokens
    .slice(2)
    .map((third, index) => termOf(Facet.phrase, `${tokens[index]} ${tokens[index + 1]} ${third}`));

/** The first place in `terms`, which is sorted, that has `term` or a greater one. */
export function seek(terms: Int32Array, term: number, from = 0): number {
  let low = from;
  for (let high = terms.length; low < high;) {
    const middle = (low + high) >>> 1;
    if ((terms[middle] as number) < term) low = middle + 1;
    else high = middle;
  }
  return low;
}
