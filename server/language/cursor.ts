// Where the cursor is in a file that is being typed, and so may not parse.
import { getLocation, parse, stripComments } from 'jsonc-parser';
import type { KeyPath, Range } from '../config/document.ts';
import { memberAt } from '../config/schema.ts';
import { isRecord } from '../core/text.ts';

export interface Cursor {
  /** Of the value at the cursor or, for a key, of the object that holds it. */
  path: KeyPath;
  part: 'key' | 'value';
  /** What a completion replaces. */
  range: Range;
  /** The object's other keys. */
  siblings: string[];
  /** A key or a value as it is written at this place. */
  spell(choice: unknown): string;
}

function wordAround(text: string, offset: number, letter: RegExp): Range {
  let [start, end] = [offset, offset];
  while (start > 0 && letter.test(text[start - 1] ?? '')) start--;
  while (letter.test(text[end] ?? '')) end++;
  return { start, end };
}

export function jsonCursor(written: string, offset: number): Cursor | undefined {
  const text = written.replace(/^\uFEFF/, ' ');
  const code = stripComments(text, ' ');
  const lastWritten = text.slice(0, offset).replace(/[ \t]+$/, '').length - 1;
  if (code[lastWritten] !== text[lastWritten]) return undefined;
  const { path, isAtPropertyKey, previousNode: node } = getLocation(text, offset);
  const isInNode = node && node.offset <= offset && offset <= node.offset + node.length;
  const range = isInNode
    ? { start: node.offset, end: node.offset + node.length }
    : wordAround(text, offset, /[\w$-]/);
  const next = code.slice(range.end).trimStart()[0];
  if (!isAtPropertyKey) {
    const spell = (value: unknown): string => JSON.stringify(value) + (next === '"' ? ',' : '');
    return { path, part: 'value', range, siblings: [], spell };
  }
  const holder = memberAt(parse(text), path.slice(0, -1));
  return {
    path: path.slice(0, -1),
    part: 'key',
    range,
    siblings: Object.keys(isRecord(holder) ? holder : {}).filter((key) => key !== path.at(-1)),
    spell: (key) => JSON.stringify(key) + (next === ':' ? '' : ': '),
  };
}

const KEY_LINE = /^([ \t]*)["']?([^\s"':#-][^"':]*)["']?:(?=\s|$)/;

/** The keys of the lines above that are indented less. */
function parentsOf(linesAbove: string[], indent: number): string[] {
  const path: string[] = [];
  let limit = indent;
  for (const line of linesAbove.toReversed()) {
    const [, space = '', key] = KEY_LINE.exec(line) ?? [];
    if (key === undefined || space.length >= limit) continue;
    path.unshift(key);
    limit = space.length;
  }
  return path;
}

export function frontmatterCursor(text: string, offset: number): Cursor | undefined {
  const [opening, ...lines] = text
    .slice(0, offset)
    .trimStart()
    .split(/\r\n?|\n/);
  const line = lines.pop();
  const isFence = (each = ''): boolean => /^(---|\.\.\.)/.test(each);
  if (!isFence(opening) || line === undefined || [...lines, line].some(isFence)) return undefined;
  const indent = line.search(/\S|$/);
  const [head, , key] = KEY_LINE.exec(line) ?? [];
  const dash = /^\s*- /.exec(line)?.[0];
  const lead = head ?? dash;
  if (lead === undefined) {
    if (!/^\s*[\w-]*$/.test(line)) return undefined;
    const range = wordAround(text, offset, /[\w-]/);
    const path = parentsOf(lines, indent);
    const below = text
      .slice(offset)
      .split(/\r\n?|\n/, 200)
      .slice(1);
    const others = [...lines, ...below.slice(0, Math.max(0, below.findIndex(isFence)))];
    const siblings =
      path.length > 0 ? [] : others.flatMap((each) => /^[\w-]+(?=:)/.exec(each) ?? []);
    const spell = (name: unknown): string => `${name}${text[range.end] === ':' ? '' : ': '}`;
    return { path, part: 'key', range, siblings, spell };
  }
  // A list's dashes may stand as far left as its key.
  const path = key ? [...parentsOf(lines, indent), key] : parentsOf(lines, indent + 1);
  const typed = /[^,["']*$/.exec(line.slice(lead.length))?.[0].trimStart() ?? '';
  const range = { start: offset - typed.length, end: wordAround(text, offset, /[\w./-]/).end };
  const gap = text[range.start - 1] === ':' ? ' ' : '';
  return { path, part: 'value', range, siblings: [], spell: (value) => `${gap}${value}` };
}
