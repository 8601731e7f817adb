import { diffArrays } from 'diff';

/** Past this many changed lines a text counts as rewritten, which bounds the time of a diff. */
export const MOST_DIFFERENCES = 1000;

export function occurrences(text: string, part: string): number {
  let found = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) found++;
  return found;
}

/** The line end that most of a text uses. */
export function lineEndOf(text: string): string | undefined {
  const all = occurrences(text, '\n');
  if (all === 0) return undefined;
  return occurrences(text, '\r\n') * 2 > all ? '\r\n' : '\n';
}

export const lineNumberAt = (text: string, offset: number): number =>
  occurrences(text.slice(0, offset), '\n') + 1;

interface Rewrite {
  /** What the file holds. It has as many lines as `before`. */
  actual: string;
  /** The model's version of that text and its replacement, with LF line ends. */
  before: string;
  after: string;
  lineEnd: string;
  /** Adapts a line of `after` that `before` doesn't have. */
  adapt?: (line: string, index: number) => string;
}

/** `after`, in which each line that the model didn't change is the file's own, byte for byte. */
export function rewriteLines({ actual, before, after, lineEnd, adapt }: Rewrite): string {
  const actualLines = actual.split(/(?<=\n)/);
  const oldLines = before.split('\n');
  const newLines = after.split('\n');
  const changes = diffArrays(oldLines, newLines, { maxEditLength: MOST_DIFFERENCES }) ?? [
    { removed: true, added: false, value: oldLines },
    { removed: false, added: true, value: newLines },
  ];
  const result: string[] = [];
  let oldIndex = 0;
  let replacedEnds: (string | undefined)[] = [];
  for (const { added, removed, value } of changes) {
    const own = added ? [] : actualLines.slice(oldIndex, oldIndex + value.length);
    const ends = own.map((line) => /\r?\n$/.exec(line)?.[0]);
    if (!added) oldIndex += value.length;
    for (const [index, line] of removed ? [] : value.entries()) {
      const content = added
        ? (adapt?.(line, result.length) ?? line)
        : (own[index] ?? '').replace(/\r?\n$/, '');
      const isLast = result.length === newLines.length - 1;
      result.push(isLast ? content : content + ((added ? replacedEnds : ends)[index] ?? lineEnd));
    }
    replacedEnds = removed ? ends : [];
  }
  return result.join('');
}
