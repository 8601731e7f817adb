import { type StructuredPatchHunk, structuredPatch } from 'diff';
import { withoutCrlf } from '../../core/text.ts';
import { lineNumberAt, MOST_DIFFERENCES } from './lines.ts';

export interface Patch {
  patch: string;
  added: number;
  removed: number;
}

const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, '').split('\n') : []);

function wholeRewrite(before: string, after: string): StructuredPatchHunk {
  const removed = linesOf(before).map((line) => `-${line}`);
  const added = linesOf(after).map((line) => `+${line}`);
  const lines = [...removed, ...added];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines };
}

const CONTEXT_LINES = 3;

/** Leaves out the lines that the texts share at each end, all but the context. */
function changedRegion(before: string, after: string): [skipped: number, string, string] {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  while (head < shortest && before.charCodeAt(head) === after.charCodeAt(head)) head++;
  let tail = 0;
  while (tail < shortest - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  let start = head;
  let end = before.length - tail;
  for (let line = 0; line <= CONTEXT_LINES; line++) {
    start = start > 0 ? before.lastIndexOf('\n', start - 1) : -1;
    end = before.indexOf('\n', end) + 1 || before.length;
  }
  const kept = (text: string): string =>
    withoutCrlf(text.slice(start + 1, text.length - (before.length - end)));
  return [lineNumberAt(before, start + 1) - 1, kept(before), kept(after)];
}

/** The whole change as unified-diff hunks. */
export function patchBetween(oldText: string, newText: string): Patch {
  const [skipped, before, after] = changedRegion(oldText, newText);
  const options = { context: CONTEXT_LINES, maxEditLength: MOST_DIFFERENCES };
  const hunks = structuredPatch('', '', before, after, '', '', options)?.hunks;
  const lines = (hunks ?? [wholeRewrite(before, after)]).flatMap((hunk) => [
    `@@ -${hunk.oldStart + skipped},${hunk.oldLines} +${hunk.newStart + skipped},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  return {
    patch: lines.join('\n'),
    added: lines.filter((line) => line.startsWith('+')).length,
    removed: lines.filter((line) => line.startsWith('-')).length,
  };
}
