import { shorten } from '../../core/text.ts';
import { entityPath, type GraphAnswer, type GraphHit } from '../../protocol/graph.ts';
import type { Described } from './knowledge.ts';

/** As the model is told it. */
export function answerLines(
  { results, commits, note }: GraphAnswer,
  detailsOf: (hit: GraphHit) => string[] = () => [],
): string[] {
  return [
    ...results.map((hit) => [hitLine(hit), ...detailsOf(hit)].join('\n')),
    ...commits.map(({ commit, subject }) => `Earlier commit ${commit}: ${subject}`),
    ...(note ? [note] : []),
  ];
}

/** Quoted, so that nothing in it can pass for a line of ours. */
const quote = (text: string, limit: number): string => JSON.stringify(shorten(text, limit));

const headOf = (path: string, label: string, name: string): string =>
  `${path} ${quote(label, 40)} ${quote(name, 120)}`;

function hitLine({ path, line, name, kind, label, snippet }: GraphHit): string {
  if (label === undefined) return `${path}:${line}${kind === 'file' ? '' : ` ${kind} ${name}`}`;
  return `${headOf(path, label, name)}${snippet ? `: ${quote(snippet, 300)}` : ''}`;
}

export function relationshipLines({ relationships }: Described, most: number): string[] {
  const lines = relationships.slice(0, most).map(({ type, isOutgoing, other }) => {
    return `  ${isOutgoing ? 'to' : 'from'} ${headOf(entityPath(other.id), type, other.name)}`;
  });
  return relationships.length > most ? [...lines, '  and more'] : lines;
}

export function entityLines(entity: Described): string[] {
  const { id, label, name, text } = entity;
  return [
    `${headOf(entityPath(id), label, name)}: ${quote(text, 8000)}`,
    ...relationshipLines(entity, 50),
  ];
}

/** For a person to read. */
export function entityDocument({ name, label, text, relationships }: Described): string {
  const related = relationships.map(({ type, isOutgoing, other }) =>
    isOutgoing ? `${type} → ${other.name}` : `${type} ← ${other.name}`,
  );
  return `${[`${name} (${label})`, text, related.join('\n')].filter(Boolean).join('\n\n')}\n`;
}
