import { withoutCrlf } from '../../core/text.ts';
import { ToolError } from '../../core/tool.ts';
import { findExact, findLoose, type Span } from './find.ts';
import { gapRestorer } from './gaps.ts';
import { indentOf, indentTranslator } from './indentation.ts';
import { lineEndOf, lineNumberAt, rewriteLines } from './lines.ts';
import { nearestText } from './nearest.ts';

export interface Replaced {
  text: string;
  places: number;
  /** The match needed whitespace to be overlooked. */
  wasLoose: boolean;
}

function ambiguous(text: string, spans: Span[], advice: string): ToolError {
  const lines = spans.slice(0, 10).map(({ start }) => lineNumberAt(text, start));
  return new ToolError(
    `old_string matches ${spans.length} places (lines ${lines.join(', ')}` +
      `${spans.length > lines.length ? ', …' : ''}), so nothing was changed. ${advice}`,
  );
}

function missed(text: string, needle: string, cause: string): ToolError {
  const nearest = nearestText(text, needle);
  const tabs = nearest && /^\d+\t *\t/m.test(nearest) ? ', indented with tabs' : '';
  const next = nearest
    ? `Copy it exactly from the nearest text${tabs}:\n${nearest}`
    : 'Nothing there is close. Read the file again.';
  return new ToolError(`${cause}, so nothing was changed. ${next}`);
}

function replaceExact(text: string, spans: Span[], before: string, after: string): Replaced {
  const lineEnd = lineEndOf(text) ?? '\n';
  const rewritten = new Map<string, string>();
  const pieces: string[] = [];
  let done = 0;
  for (const { start, end } of spans) {
    if (start < done) continue;
    const actual = text.slice(start, end);
    const replacement =
      rewritten.get(actual) ??
      rewriteLines({ actual, before, after, lineEnd: lineEndOf(actual) ?? lineEnd });
    rewritten.set(actual, replacement);
    pieces.push(text.slice(done, start) + replacement);
    done = end;
  }
  return { text: pieces.join('') + text.slice(done), places: pieces.length, wasLoose: false };
}

/** Widens a match of the trimmed needle over the whitespace and blank lines around the needle. */
function widen(text: string, { start, end }: Span, needle: string): Span | undefined {
  const leading = needle.slice(0, needle.length - needle.trimStart().length);
  const trailing = needle.slice(needle.trimEnd().length);
  const isGap = (character?: string): boolean => character === ' ' || character === '\t';
  const isLineStart = (offset: number): boolean => offset === 0 || text[offset - 1] === '\n';

  let from = start;
  for (const [index, gap] of leading.split('\n').reverse().entries()) {
    if (index > 0) {
      if (text[from - 1] !== '\n') return undefined;
      from -= text[from - 2] === '\r' ? 2 : 1;
    }
    const edge = from;
    while (isGap(text[from - 1])) from--;
    // A space in the needle may not stand for the middle of a word.
    if (gap && from === edge && !isLineStart(from) && index === 0) return undefined;
    if (!gap && !isLineStart(from) && index === leading.split('\n').length - 1) from = edge;
  }

  let to = end;
  for (const [index, gap] of trailing.split('\n').entries()) {
    if (index > 0) {
      const lineEnd = /^[ \t]*\r?\n/.exec(text.slice(to))?.[0];
      if (lineEnd === undefined) return undefined;
      to += lineEnd.length;
    }
    const edge = to;
    while (gap && isGap(text[to])) to++;
    if (gap && to === edge && index === 0 && /\S/.test(text[to] ?? '')) return undefined;
  }
  return { start: from, end: to };
}

function replaceLoose(text: string, span: Span, before: string, after: string): Replaced {
  const actual = text.slice(span.start, span.end);
  const actualLines = actual.split('\n');
  const startsLine = span.start === 0 || text[span.start - 1] === '\n';
  const pairs = before
    .split('\n')
    .map((line, index) => ({ line, index }))
    .filter(({ line, index }) => line.trim() && (index > 0 || startsLine))
    .map(({ line, index }) => ({
      written: indentOf(line),
      actual: indentOf(actualLines[index] ?? ''),
    }));
  // A needle often starts at its first word, while its other lines have their full indentation.
  const startsAtWord = startsLine && /^\S/.test(before);
  const others = pairs.slice(1);
  const skipsFirst = startsAtWord && others.length > 0 && indentTranslator(pairs)('') === undefined;
  const translate = indentTranslator(skipsFirst ? others : pairs);

  const restoreGaps = gapRestorer(
    before.split('\n').map((written, index) => ({ written, actual: actualLines[index] ?? '' })),
  );

  function adapt(written: string, index: number): string {
    const line = indentOf(written) + restoreGaps(written.slice(indentOf(written).length));
    if (index === 0 && !startsLine) return line;
    if (index === 0 && skipsFirst) return indentOf(actual) + line;
    if (line === '') return line;
    const indent = translate(indentOf(line));
    if (indent !== undefined) return indent + line.slice(indentOf(line).length);
    throw missed(text, before, 'old_string is indented differently from the file');
  }

  const lineEnd = lineEndOf(actual) ?? lineEndOf(text) ?? '\n';
  const replacement = rewriteLines({ actual, before, after, lineEnd, adapt });
  return {
    text: text.slice(0, span.start) + replacement + text.slice(span.end),
    places: 1,
    wasLoose: true,
  };
}

/** Replaces text literally. It overlooks whitespace only for a single match, and never guesses. */
export function replaceText(
  text: string,
  oldString: string,
  newString: string,
  replaceAll: boolean,
): Replaced {
  const before = withoutCrlf(oldString);
  const after = withoutCrlf(newString);
  const exact = findExact(text, before);
  if (exact.length > 1 && !replaceAll) {
    throw ambiguous(text, exact, 'Add surrounding lines to pick one, or set replace_all.');
  }
  if (exact.length > 0) return replaceExact(text, exact, before, after);

  const loose = before.trim()
    ? findLoose(text, before.trim()).flatMap((span) => widen(text, span, before) ?? [])
    : [];
  if (loose.length > 1) {
    throw ambiguous(text, loose, 'None has the same whitespace. Copy the one you mean exactly.');
  }
  if (loose[0]) return replaceLoose(text, loose[0], before, after);
  throw missed(text, before, 'old_string is not in the file');
}
