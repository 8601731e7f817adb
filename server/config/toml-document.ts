import { parse, TomlError } from 'smol-toml';
import { type ConfigDocument, type KeyPath, type Range, START, unreadable } from './document.ts';

const HEADER_OR_KEY =
  /^[ \t]*(?:(\[\[?)[ \t]*([^\]\r\n]+?)[ \t]*\]|([\w."' -]+?)[ \t]*=[ \t]*("(?:\\.|[^"\\\r\n])*"|[^#\r\n]*[^#\s]))/dgm;

type Ranges = Record<'key' | 'value', Range>;

const partsOf = (dotted: string): string[] =>
  dotted.split('.').map((part) => part.trim().replace(/^(["'])(.*)\1$/, '$2'));

/** The parser gives no positions, so they are found line by line. They only place messages. */
function rangesIn(text: string): Map<string, Ranges> {
  const ranges = new Map<string, Ranges>();
  const lengths = new Map<string, number>();
  let table: KeyPath = [];
  for (const { 1: bracket, 2: header, 3: key = '', indices } of text.matchAll(HEADER_OR_KEY)) {
    const rangeOf = (group: number): Range => {
      const [start = 0, end = 0] = indices?.[group] ?? [];
      return { start, end };
    };
    if (header === undefined) {
      ranges.set([...table, ...partsOf(key)].join('.'), { key: rangeOf(3), value: rangeOf(4) });
      continue;
    }
    table = partsOf(header);
    ranges.set(table.join('.'), { key: rangeOf(2), value: rangeOf(2) });
    if (bracket !== '[[') continue;
    const index = lengths.get(header) ?? 0;
    lengths.set(header, index + 1);
    table.push(index);
    ranges.set(table.join('.'), { key: rangeOf(2), value: rangeOf(2) });
  }
  return ranges;
}

function syntaxError(text: string, { line, column, message }: TomlError): ConfigDocument {
  const before = text.split('\n').slice(0, line - 1);
  const start = before.reduce((sum, each) => sum + each.length + 1, column - 1);
  const cause = message.split('\n', 1)[0]?.replace(/^Invalid TOML document: /, '');
  return unreadable('syntax', `This is not valid TOML: ${cause}.`, { start, end: start + 1 });
}

export function parseTomlDocument(text: string): ConfigDocument {
  let ranges: Map<string, Ranges> | undefined;
  function rangeOf(path: KeyPath, part: 'key' | 'value'): Range {
    ranges ??= rangesIn(text);
    if (path.length === 0) return START;
    return ranges.get(path.join('.'))?.[part] ?? rangeOf(path.slice(0, -1), part);
  }
  try {
    return { value: parse(text.replace(/^\uFEFF/, ' ')), findings: [], rangeOf };
  } catch (error) {
    if (error instanceof TomlError) return syntaxError(text, error);
    throw error;
  }
}
