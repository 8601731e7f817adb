// Where the agent's changes stand in a file that others may have changed since.
import { diffArrays, diffWordsWithSpace } from 'diff';
import type { ReviewHunk, Splice } from '../../protocol/review-requests.ts';
import { MOST_DIFFERENCES } from '../../tools/editing/lines.ts';

const MOST_WORD_DIFFERENCES = 60;
const LONGEST_WORD_DIFF = 10_000;

/** From `start` up to, but without, `end`. */
export interface Span {
  start: number;
  end: number;
}

interface Difference {
  old: Span;
  fresh: Span;
}

/** A span of the agent's text that another text has `growth` more lines for. */
interface SideChange {
  side: 'base' | 'now';
  span: Span;
  growth: number;
}

/** One of the agent's changes, in the text before it, the agent's text and the present text. */
export interface PlacedHunk {
  base: Span;
  agent: Span;
  now: Span;
  /** `edited` and `reverted` are somebody else's doing. */
  state: 'intact' | 'edited' | 'reverted';
}

/** Lines as an editor counts them. The last is given an end too, so that any can follow any. */
export const linesOf = (text: string, lineEnd: string): string[] =>
  (text + lineEnd).split(/(?<=\n)/);

export const bare = (line: string): string => line.replace(/\r?\n$/, '');

export const textOf = (lines: string[]): string => bare(lines.join(''));

export const within = (lines: string[], { start, end }: Span): string[] => lines.slice(start, end);

export const sizeOf = ({ start, end }: Span): number => end - start;

/** Pairs the equal lines among those numbered. Undefined when too many differ. */
function matches(
  old: string[],
  fresh: string[],
  oldNumbers: number[],
  freshNumbers: number[],
): [number, number][] | undefined {
  const parts = diffArrays(oldNumbers, freshNumbers, {
    comparator: (oldLine, freshLine) => old[oldLine] === fresh[freshLine],
    maxEditLength: MOST_DIFFERENCES,
  });
  let passed = 0;
  return parts?.flatMap(({ added, removed, count, value }) => {
    if (added) return [];
    const own = oldNumbers.slice(passed, passed + count);
    passed += count;
    return removed ? [] : own.map((line, index): [number, number] => [line, value[index] ?? 0]);
  });
}

/** Line ends don't count, because an editor makes them uniform. */
function differences(oldLines: string[], newLines: string[]): Difference[] {
  const [old, fresh] = [oldLines.map(bare), newLines.map(bare)];
  const shortest = Math.min(old.length, fresh.length);
  let head = 0;
  while (head < shortest && old[head] === fresh[head]) head++;
  let tail = 0;
  while (tail < shortest - head && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const middle = (lines: string[]): Span => ({ start: head, end: lines.length - tail });
  const all = (lines: string[]): number[] =>
    Array.from({ length: sizeOf(middle(lines)) }, (_, index) => head + index);
  // A line that the other text lacks can't match. Without those, a scattered change is a small one.
  const shared = (lines: string[], others: string[]): number[] => {
    const known = new Set(within(others, middle(others)));
    return all(lines).filter((line) => known.has(lines[line] ?? ''));
  };
  const pairs =
    matches(old, fresh, all(old), all(fresh)) ??
    matches(old, fresh, shared(old, fresh), shared(fresh, old)) ??
    [];
  pairs.push([middle(old).end, middle(fresh).end]);

  const found: Difference[] = [];
  let [oldAt, freshAt] = [head, head];
  for (const [oldLine, freshLine] of pairs) {
    if (oldLine > oldAt || freshLine > freshAt)
      found.push({
        old: { start: oldAt, end: oldLine },
        fresh: { start: freshAt, end: freshLine },
      });
    [oldAt, freshAt] = [oldLine + 1, freshLine + 1];
  }
  return slidDown(found, old, fresh);
}

/**
 * Among repeated lines, an insertion or a deletion could be at several places. Always choosing the
 * last makes a change and the step that takes it back meet at the same line.
 */
function slidDown(found: Difference[], old: string[], fresh: string[]): Difference[] {
  const slid: Difference[] = [];
  for (const [index, difference] of found.entries()) {
    const next = found[index + 1];
    const isInsertion = sizeOf(difference.old) === 0;
    const [lines, span] = isInsertion ? [fresh, difference.fresh] : [old, difference.old];
    const canSlide = isInsertion || sizeOf(difference.fresh) === 0;
    const limit = next?.old.start ?? old.length;
    while (canSlide && difference.old.end < limit && lines[span.start] === lines[span.end]) {
      for (const moved of [difference.old, difference.fresh]) {
        moved.start++;
        moved.end++;
      }
    }
    if (next?.old.start !== difference.old.end) slid.push(difference);
    else [next.old.start, next.fresh.start] = [difference.old.start, difference.fresh.start];
  }
  return slid;
}

/** How many lines must be removed or added to turn one text into the other. */
export const distance = (a: string[], b: string[]): number =>
  differences(a, b).reduce((sum, { old, fresh }) => sum + sizeOf(old) + sizeOf(fresh), 0);

/** Spans that only meet at an edge don't collide, unless both are the same point. */
const collide = (a: Span, b: Span): boolean =>
  (a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end);

export function placeHunks(base: string[], agent: string[], now: string[]): PlacedHunk[] {
  // Both diffs run in the same direction, so that equal texts are aligned in the same way.
  const changesIn = (side: 'base' | 'now', lines: string[]): SideChange[] =>
    differences(lines, agent).map(({ old, fresh }) => ({
      side,
      span: fresh,
      growth: sizeOf(old) - sizeOf(fresh),
    }));
  // Both kinds are spans of the agent's text. Those that collide form one group.
  const all = [...changesIn('base', base), ...changesIn('now', now)].sort(
    (a, b) => a.span.start - b.span.start || a.span.end - b.span.end,
  );
  const groups: { span: Span; members: SideChange[] }[] = [];
  for (const change of all) {
    const last = groups.at(-1);
    if (last && collide(last.span, change.span)) {
      last.span.end = Math.max(last.span.end, change.span.end);
      last.members.push(change);
    } else groups.push({ span: { ...change.span }, members: [change] });
  }

  const shift = { base: 0, now: 0 };
  return groups.flatMap(({ span, members }): PlacedHunk[] => {
    const before = { ...shift };
    for (const { side, growth } of members) shift[side] += growth;
    if (members.every(({ side }) => side === 'now')) return [];
    const placed = {
      agent: span,
      base: { start: span.start + before.base, end: span.end + shift.base },
      now: { start: span.start + before.now, end: span.end + shift.now },
    };
    if (members.length === 1) return [{ ...placed, state: 'intact' }];
    const left = differences(within(base, placed.base), within(now, placed.now));
    return [{ ...placed, state: left.length === 0 ? 'reverted' : 'edited' }];
  });
}

/** `lines`, with each span replaced. The spans are in order. */
export function replaced(lines: string[], replacements: [Span, string[]][]): string[] {
  const pieces: string[][] = [];
  let at = 0;
  for (const [{ start, end }, replacement] of replacements) {
    pieces.push(lines.slice(at, start), replacement);
    at = end;
  }
  return [...pieces, lines.slice(at)].flat();
}

/** Nothing is marked when the two have too little in common for it to help. */
export function newWords(removed: string[], added: string[], line: number): ReviewHunk['words'] {
  const [old, fresh] = [removed.map(bare).join('\n'), added.map(bare).join('\n')];
  if (!old || !fresh || old.length + fresh.length > LONGEST_WORD_DIFF) return [];
  const parts = diffWordsWithSpace(old, fresh, { maxEditLength: MOST_WORD_DIFFERENCES }) ?? [];
  const words: ReviewHunk['words'] = [];
  let [row, column] = [line, 0];
  for (const part of parts.filter((each) => !each.removed)) {
    for (const [index, piece] of part.value.split('\n').entries()) {
      if (index > 0) [row, column] = [row + 1, 0];
      const last = words.at(-1);
      // Words with only a space between them are marked as one.
      const isJoined = last?.[0] === row && added[row - line]?.slice(last[2], column).trim() === '';
      if (part.added && isJoined) last[2] = column + piece.length;
      else if (part.added && piece) words.push([row, column, column + piece.length]);
      column += piece.length;
    }
  }
  return words;
}

/** The smallest edits between two texts with LF line ends, so that a cursor elsewhere stays put. */
export function splicesBetween(before: string, after: string): Splice[] {
  // An end after the last line would be an offset that the text doesn't have.
  const leading = (text: string): string[] => text.split('\n').map((line) => `\n${line}`);
  const [old, fresh] = [leading(before), leading(after)];
  let [offset, passed] = [-1, 0];
  const asLines = (lines: string[]): string[] => lines.map((line) => line.slice(1));
  return differences(asLines(old), asLines(fresh)).map((difference) => {
    for (; passed < difference.old.start; passed++) offset += old[passed]?.length ?? 0;
    let gone = within(old, difference.old).join('');
    let text = within(fresh, difference.fresh).join('');
    // At the very start there is no line end in front, so the one behind stands in for it.
    if (offset < 0 && !(gone && text)) {
      [gone, text] = [gone && `${gone.slice(1)}\n`, text && `${text.slice(1)}\n`];
      return { offset: 0, length: gone.length, text };
    }
    const [was, becomes] = [[...gone], [...text]];
    const shortest = Math.min(was.length, becomes.length);
    let head = 0;
    while (head < shortest && was[head] === becomes[head]) head++;
    let tail = 0;
    while (tail < shortest - head && was.at(-1 - tail) === becomes.at(-1 - tail)) tail++;
    const middle = (characters: string[]): string =>
      characters.slice(head, characters.length - tail).join('');
    const skipped = was.slice(0, head).join('').length;
    return { offset: offset + skipped, length: middle(was).length, text: middle(becomes) };
  });
}
