// The terms of a file, and of each passage in it, as sorted arrays.
import type { Parsed } from '../outline/parse.ts';
import { Facet, facetTerms, lineTerm, phraseTerms, termOf, tokensOf, wordTerms } from '../terms.ts';

/** A passage that is no definition, or part of a long one, has this many lines at most. */
const PASSAGE_LINES = 80;
const QUOTED = /"([^"]{15,})"|'([^']{15,})'|`([^`]{15,})`/g;
const LONGEST_LINE = 1000;

/** `terms` ascend, and `values` go with them. */
export interface Vector {
  terms: Int32Array;
  values: Int32Array;
}

export interface FileVectors {
  /** How often each term occurs. */
  whole: Vector;
  /** How many words it has. */
  length: number;
  /** A word term once for each passage that has it, with `passage << 8 | count`. */
  passages: Vector;
  /** The first line and the number of words of each passage, in turn. */
  extents: Int32Array;
}

export const packVector = ({ terms, values }: Vector): Buffer =>
  Buffer.concat(
    [terms, values].map((array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength)),
  );

export function unpackVector({ buffer, byteOffset, byteLength }: Uint8Array): Vector {
  const both = new Int32Array(buffer, byteOffset, byteLength / 4);
  return { terms: both.subarray(0, both.length / 2), values: both.subarray(both.length / 2) };
}

/** Each pair is one exact double while it is sorted, since a typed array sorts with no callback. */
const SHIFT = 2 ** 21;
const MOST_VALUE = SHIFT - 1;
export const paired = (term: number, value: number): number =>
  term * SHIFT + Math.min(value, MOST_VALUE);

export function vectorOf(pairs: number[]): Vector {
  const sorted = Float64Array.from(pairs).sort();
  const terms = new Int32Array(sorted.length);
  const values = new Int32Array(sorted.length);
  for (let index = 0; index < sorted.length; index++) {
    const pair = sorted[index] as number;
    const term = Math.floor(pair / SHIFT);
    terms[index] = term;
    values[index] = pair - term * SHIFT;
  }
  return { terms, values };
}

const add = (counts: Map<number, number>, term: number, amount = 1): unknown =>
  counts.set(term, (counts.get(term) ?? 0) + amount);

function graphTerms({ symbols, calls }: Parsed): number[] {
  return [
    ...symbols.flatMap(({ name, owner, kind, bases = [] }) => [
      ...(kind === 'implementation' ? [] : [termOf(Facet.defines, name)]),
      ...(owner ? [termOf(Facet.defines, `${owner}.${name}`)] : []),
      ...facetTerms(Facet.nameWord, name),
      ...bases.map((base) => termOf(Facet.extends, base)),
    ]),
    ...calls.map(([name]) => termOf(Facet.calls, name)),
  ];
}

export function vectorsOf(path: string, text: string, parsed: Parsed | undefined): FileVectors {
  const whole = new Map<number, number>();
  const starts = new Set(
    parsed?.symbols.filter(({ kind }) => kind !== 'variable').map(({ line }) => line),
  );
  const pairs: number[] = [];
  const extents: number[] = [];
  const passage = new Map<number, number>();
  let length = 0;
  let first = 1;
  function endPassage(next: number): void {
    let words = 0;
    for (const [term, count] of passage) {
      pairs.push(paired(term, (extents.length << 7) | Math.min(count, 255)));
      add(whole, term, count);
      words += count;
    }
    extents.push(first, words);
    passage.clear();
    length += words;
    first = next;
  }
  for (const [index, written] of text.split('\n').entries()) {
    const hasRoom = extents.length << 7 < MOST_VALUE - 512;
    if (hasRoom && (starts.has(index + 1) || index + 1 - first >= PASSAGE_LINES))
      endPassage(index + 1);
    const line = written.slice(0, LONGEST_LINE);
    for (const token of tokensOf(line)) for (const term of wordTerms(token)) add(passage, term);
    const quoted = lineTerm(line);
    if (quoted === undefined) continue;
    add(whole, quoted);
    for (const message of line.match(QUOTED) ?? [])
      for (const term of phraseTerms(tokensOf(message))) add(whole, term);
  }
  endPassage(0);
  for (const term of facetTerms(Facet.pathWord, path.replace(/\.\w+$/, ''))) add(whole, term);
  for (const term of parsed ? graphTerms(parsed) : []) add(whole, term);
  return {
    whole: vectorOf([...whole].map(([term, count]) => paired(term, count))),
    length,
    passages: vectorOf(pairs),
    extents: Int32Array.from(extents),
  };
}
