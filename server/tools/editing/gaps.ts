import { diffArrays } from 'diff';
import { distance } from 'fastest-levenshtein';
import { MOST_DIFFERENCES } from './lines.ts';

/** One line as the model wrote it and as the file has it. They differ only in whitespace. */
export interface LinePair {
  written: string;
  actual: string;
}

const tokensOf = (line: string): string[] => line.match(/[ \t]+|\w+|./gsu) ?? [];

/**
 * Gives a changed line the file's gaps between its words, wherever the model kept its own version
 * of them. They may be a table's tabs, or inside a string.
 */
export function gapRestorer(pairs: LinePair[]): (line: string) => string {
  const trimmed = pairs.map(({ written, actual }) => ({
    written: written.trim(),
    actual: actual.trim(),
  }));
  if (trimmed.every(({ written, actual }) => written === actual)) return (line) => line;
  return (line) => {
    const [closest] = trimmed
      .map((pair) => ({ ...pair, edits: distance(pair.written, line) }))
      .sort((a, b) => a.edits - b.edits);
    if (!closest) return line;
    const own = tokensOf(closest.actual);
    const options = { maxEditLength: MOST_DIFFERENCES };
    const changes = diffArrays(tokensOf(closest.written), tokensOf(line), options);
    const pieces = changes?.map(({ added, removed, value }) => {
      const tokens = added ? value : own.splice(0, value.length);
      return removed ? '' : tokens.join('');
    });
    return pieces?.join('') ?? line;
  };
}
