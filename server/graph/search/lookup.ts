// Answers questions about one name or one file. Names are matched as written, with no types.
import type { Corpus, IndexedFile } from '../corpus.ts';
import { type CodeSymbol, fullName, symbolAt } from '../outline/outline.ts';
import { Facet, seek, termOf } from '../terms.ts';
import type { MayRead } from './answer.ts';

export interface Site {
  path: string;
  line: number;
  /** What is defined there, or for a call what it is made from. */
  symbol?: CodeSymbol;
}

/** `Cart::total()` and `shop.Cart#total` are `Cart` and `total`. */
const partsOf = (written: string): string[] =>
  written
    .replace(/\(.*/s, '')
    .trim()
    .split(/\.|::|(?<=\w)#|->/);

/** Source comes before tests and samples. */
function filesWith({ files }: Corpus, facet: Facet, name: string, mayRead: MayRead): IndexedFile[] {
  const term = termOf(facet, name);
  return files
    .filter(({ whole: { terms }, path }) => terms[seek(terms, term)] === term && mayRead(path))
    .sort((a, b) => Number(b.kind === 'source') - Number(a.kind === 'source'));
}

function symbolsWhere(
  corpus: Corpus,
  files: IndexedFile[],
  fits: (symbol: CodeSymbol) => unknown,
): Site[] {
  return files.flatMap((file) =>
    corpus
      .outlineOf(file)
      .symbols.filter(fits)
      .map((symbol) => ({ path: file.path, line: symbol.line, symbol })),
  );
}

export function definitionsOf(corpus: Corpus, written: string, mayRead: MayRead): Site[] {
  const parts = partsOf(written);
  const name = parts.at(-1) ?? '';
  const all = symbolsWhere(
    corpus,
    filesWith(corpus, Facet.defines, name, mayRead),
    (symbol) => symbol.name === name,
  );
  const owned = all.filter(
    ({ symbol }) => symbol && fullName(symbol) === parts.slice(-2).join('.'),
  );
  return parts.length > 1 && owned.length > 0 ? owned : all;
}

export function heirsOf(corpus: Corpus, written: string, mayRead: MayRead): Site[] {
  const name = partsOf(written).at(-1) ?? '';
  return symbolsWhere(corpus, filesWith(corpus, Facet.extends, name, mayRead), ({ bases }) =>
    bases?.includes(name),
  );
}

/** Stops soon after it has `most`. */
export function callersOf(corpus: Corpus, written: string, mayRead: MayRead, most: number): Site[] {
  const name = partsOf(written).at(-1) ?? '';
  const sites: Site[] = [];
  for (const file of filesWith(corpus, Facet.calls, name, mayRead)) {
    if (sites.length > most) break;
    const { symbols } = corpus.outlineOf(file);
    const lines = new Set(corpus.callsOf(file).find(([called]) => called === name)?.[1]);
    for (const line of lines)
      sites.push({ path: file.path, line, symbol: symbolAt(symbols, line) });
  }
  return sites;
}
