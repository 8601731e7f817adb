import { structuredPatch } from 'diff';
import { MOST_DIFFERENCES, withLf } from './lines.ts';

export interface Patch {
  patch: string;
  added: number;
  removed: number;
}

const linesOf = (text: string): string[] => (text ? text.replace(/\n$/, '').split('\n') : []);

function wholeRewrite(before: string, after: string): string[] {
  const oldLines = linesOf(before).map((line) => `-${line}`);
  const newLines = linesOf(after).map((line) => `+${line}`);
  return [`@@ -1,${oldLines.length} +1,${newLines.length} @@`, ...oldLines, ...newLines];
}

/** The whole change as unified-diff hunks. */
export function patchBetween(oldText: string, newText: string): Patch {
  const before = withLf(oldText);
  const after = withLf(newText);
  const options = { context: 3, maxEditLength: MOST_DIFFERENCES };
  const lines =
    structuredPatch('', '', before, after, '', '', options)?.hunks.flatMap((hunk) => [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines,
    ]) ?? wholeRewrite(before, after);
  return {
    patch: lines.join('\n'),
    added: lines.filter((line) => line.startsWith('+')).length,
    removed: lines.filter((line) => line.startsWith('-')).length,
  };
}
