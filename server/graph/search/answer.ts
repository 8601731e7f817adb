// Turns a ranking into places to look, with nothing of a file that may not be read.
import { shorten } from '../../core/text.ts';
import type { GraphAnswer, GraphHit, PriorDecision } from '../../protocol/graph.ts';
import type { Corpus } from '../corpus.ts';
import type { Commit } from '../index/history.ts';
import { fullName, symbolAt } from '../outline/outline.ts';
import { Facet } from '../terms.ts';
import { similarCommits } from './past.ts';
import { type Ranked, rank, searchFor } from './rank.ts';
import { type Search, weighted } from './signals.ts';

const MOST_COMMITS = 3;
/** About two uncommon words in common. */
const LEAST_LIKENESS = 10;

export type MayRead = (path: string) => boolean;

/** A definition that the question names beats the passage whose words match best. */
function hitOf({ corpus, clues }: Search, { file, line, score }: Ranked): GraphHit {
  const { symbols } = corpus.outlineOf(file);
  const passage = symbolAt(symbols, line);
  const named = symbols.filter(({ name }) => (clues.titleNames.get(name) ?? 0) > 0.5);
  const holdsPassage = named.some((symbol) => symbol.line <= line && line <= symbol.endLine);
  // A question that is only a name asks for its definition, and `Cart.total` for the method.
  const exact =
    clues.titleNames.size < 4
      ? (named.findLast((symbol) => symbol.owner && clues.titleNames.has(fullName(symbol))) ??
        named[0])
      : undefined;
  const symbol = exact ?? (holdsPassage ? passage : (named[0] ?? passage));
  return {
    path: file.path,
    line: symbol && symbol !== passage ? symbol.line : line,
    name: symbol ? fullName(symbol) : file.path.slice(file.path.lastIndexOf('/') + 1),
    kind: symbol?.kind ?? 'file',
    score: Number(score.toFixed(3)),
  };
}

function decisionsOf(search: Search, results: GraphHit[], mayRead: MayRead): PriorDecision[] {
  const found = new Set(results.map(({ path }) => path));
  const subjectOf = ({ message }: Commit): string => shorten(message.split('\n', 1)[0] ?? '', 120);
  const isOpen = (commit: Commit): boolean =>
    [
      ...commit.paths,
      ...(commit.named ?? []),
      ...(subjectOf(commit).match(/[\w./-]*[./][\w-]+/g) ?? []),
    ].every(mayRead);
  return similarCommits(search, weighted(Facet.word, search.clues.titleWords))
    .filter(
      ({ commit, score }) =>
        score >= LEAST_LIKENESS && commit.paths.some((path) => found.has(path)) && isOpen(commit),
    )
    .slice(0, MOST_COMMITS)
    .map(({ commit }) => ({ commit: commit.id.slice(0, 10), subject: subjectOf(commit) }));
}

export function answer(
  corpus: Corpus,
  query: string,
  count: number,
  mayRead: MayRead,
): GraphAnswer {
  const search = searchFor(corpus, query);
  const results = rank(search, count, mayRead).map((ranked) => hitOf(search, ranked));
  return { results, commits: decisionsOf(search, results, mayRead) };
}
