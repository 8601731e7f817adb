// What lies next to the best matches in the graph. A report names what was called; the fault is
// often in what that calls or extends.
import type { IndexedFile } from '../corpus.ts';
import { fullName } from '../outline/outline.ts';
import { Facet, termOf } from '../terms.ts';
import { activityOf, bestOf, overFiles } from './past.ts';
import { Postings } from './postings.ts';
import { capped, type Search, scaled, spread } from './signals.ts';

const MOST_SEEDS = 5;

/** The names that the definitions which the report names call and extend. */
function reachedFrom(
  { corpus, clues }: Search,
  seeds: IndexedFile[],
): { called: string[]; bases: string[] } {
  const called: string[] = [];
  const bases: string[] = [];
  for (const file of seeds) {
    const named = corpus
      .outlineOf(file)
      .symbols.filter(
        (symbol) =>
          clues.titleNames.has(symbol.name) || (clues.names.get(fullName(symbol)) ?? 0) > 0.5,
      );
    bases.push(...named.flatMap((symbol) => symbol.bases ?? []));
    const bodies = named.filter(({ kind }) => kind === 'function' || kind === 'method');
    for (const [name, lines] of bodies.length > 0 ? corpus.callsOf(file) : [])
      if (lines.some((at) => bodies.some(({ line, endLine }) => line <= at && at <= endLine)))
        called.push(name);
  }
  return { called, bases };
}

/** `first` is each file's score so far, and `matching` how well its words match. */
export function neighbourSignals(search: Search, first: Float64Array, matching: Float64Array) {
  const { corpus, finder } = search;
  const fileAt = (index: number): IndexedFile => corpus.files[index] as IndexedFile;
  const seeds = bestOf(first, MOST_SEEDS, -Infinity).map(fileAt);
  const tests = bestOf(
    matching.map((score, index) => (fileAt(index).kind === 'test' ? score : 0)),
    MOST_SEEDS,
  ).map(fileAt);
  const imported = (from: IndexedFile[]): Float64Array =>
    spread(
      corpus,
      from.flatMap((file, rank) =>
        corpus
          .outlineOf(file)
          .imports.map((written): [number[], number] => [
            finder.imported(written, file.path),
            1 / (1 + rank),
          ]),
      ),
    );
  const { called, bases } = reachedFrom(search, seeds);
  const [calledTerms = [], baseTerms = []] = [called, bases].map((names) =>
    names.map((name) => termOf(Facet.defines, name)),
  );
  const postings = new Postings(corpus.files, [...calledTerms, ...baseTerms]);
  const together = (from: IndexedFile[]): Float64Array => {
    const { changes } = activityOf(search);
    const commits = new Set(from.flatMap(({ path }) => changes[finder.indexOf(path) ?? -1] ?? []));
    return scaled(
      corpus,
      overFiles(
        search,
        [...commits].map((commit) => ({ commit, score: 1 })),
      ),
      2,
    );
  };
  return {
    testedByMatch: capped(
      spread(
        corpus,
        tests.map(({ path }, rank) => [finder.testedBy(path), 1 / (1 + rank)]),
      ),
    ),
    changedTogether: together([...seeds.slice(0, 1), ...tests.slice(0, 2)]),
    importedByMatch: scaled(corpus, imported(seeds), 1),
    calledByNamed: scaled(corpus, postings.shares(calledTerms.map((term) => [term, 1])), 2),
    extendedByNamed: capped(postings.shares(baseTerms.map((term) => [term, 1]))),
  };
}
