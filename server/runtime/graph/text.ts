import type { GraphAnswer } from '../../protocol/graph.ts';

/** As the model is told it. */
export function answerLines({ results, commits }: GraphAnswer): string[] {
  return [
    ...results.map(
      ({ path, line, name, kind }) => `${path}:${line}${kind === 'file' ? '' : ` ${kind} ${name}`}`,
    ),
    ...commits.map(({ commit, subject }) => `Earlier commit ${commit}: ${subject}`),
  ];
}
