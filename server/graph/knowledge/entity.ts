// An entity of the knowledge graph, and the words by which it is found.
import { isRecord } from '../../core/text.ts';
import { tokensOf, wordsOf } from '../terms.ts';
import type { Page } from './platform.ts';

/** Every node has these, beside the label that says what it is. */
const COMMON_LABELS = ['KnowledgeNode', 'GraphNode'];
/** Only the start of a longer text is searched. */
const LONGEST_SEARCHED = 20_000;
const MOST_REMEMBERED = 50_000;

export interface Entity {
  id: string;
  name: string;
  label: string;
  /** Its properties, one a line. */
  text: string;
  /** The files that it is about, one a line, so that a rule against reading them holds here too. */
  files: string;
}

export interface Relationship {
  type: string;
  isOutgoing: boolean;
  other: Pick<Entity, 'id' | 'name' | 'files'>;
}

/** Lists of numbers are embeddings, which mean nothing to a reader. */
const isEmbedding = (value: unknown): boolean =>
  Array.isArray(value) && value.length > 32 && typeof value[0] === 'number';

/** `a.py:3`, `a.py#L3` and `a.py::Cart` are all in `a.py`. */
const withoutPlace = (written: string): string => written.replace(/[:#].*/s, '');

/** A name may be any path. In text, only a folder and an ending tell one from other words. */
export function filesNamedBy(name: string, text: string): string[] {
  const whole = /^\S{1,1000}$/.test(name) ? withoutPlace(name) : '';
  const mentioned = `${name} ${text}`
    .split(/[\s"'`()<>[\]{},;\\]+/)
    .filter((word) => word.length < 1000 && word.includes('/') && !word.startsWith('..'))
    .map((word) => withoutPlace(word).replace(/[.!?]$/, ''))
    .filter((path) => /\/[^/]*\.\w+$/.test(path));
  return [...new Set([...(/[./]./.test(whole) ? [whole] : []), ...mentioned])];
}

export function entityOf({ id, labels, displayName, properties }: Page['nodes'][number]): Entity {
  const name = displayName || id;
  const shown = Object.entries(properties ?? {}).filter(
    ([, value]) => value !== null && value !== '' && !isEmbedding(value),
  );
  const lineOf = ([key, value]: [string, unknown]): string =>
    `${key}: ${isRecord(value) || Array.isArray(value) ? JSON.stringify(value) : value}`;
  const files = shown
    .flatMap(([key, value]) => (/(path|file|filename)s?$/i.test(key) ? value : []))
    .filter((value) => typeof value === 'string');
  const text = shown.map(lineOf).join('\n');
  return {
    id,
    name,
    label: labels?.find((label) => !COMMON_LABELS.includes(label)) ?? 'Entity',
    text,
    files: [...new Set([...filesNamedBy(name, text), ...files, ...files.map(withoutPlace)])].join(
      '\n',
    ),
  };
}

const stems = new Map<string, string[]>();

function stemsOf(token: string): string[] {
  if (stems.size > MOST_REMEMBERED) stems.clear();
  const words = stems.get(token) ?? wordsOf(token);
  stems.set(token, words);
  return words;
}

/** As in code, but numbers count too: they name tickets and decisions. */
export function searchWords(text: string): string[] {
  const start = text.slice(0, LONGEST_SEARCHED);
  return [...tokensOf(start).flatMap(stemsOf), ...(start.match(/\b\d+\b/g) ?? [])];
}
