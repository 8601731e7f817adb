import { distance } from 'fastest-levenshtein';
import { shorten } from '../../core/text.ts';

const CANDIDATES = 20;
const MOST_LINES_SHOWN = 40;
const LONGEST_COMPARED = 2000;

const wordsOf = (line: string): string[] => line.match(/[\p{L}\p{N}_]+/gu) ?? [];

/** The places that share the most words with the wanted lines, found in one pass. */
function likelyStarts(lines: string[], wanted: string[]): number[] {
  const wantedWords = new Set(wanted.flatMap(wordsOf));
  const wantedLines = new Set(wanted.map((line) => line.trim()).filter(Boolean));
  const scores = lines.map(
    (line) =>
      new Set(wordsOf(line).filter((word) => wantedWords.has(word))).size +
      Number(wantedLines.has(line.trim())),
  );
  let sum = 0;
  const windows = scores.map((score, index) => {
    sum += score - (scores[index - wanted.length] ?? 0);
    return { start: Math.max(0, index - wanted.length + 1), sum };
  });
  return windows
    .sort((a, b) => b.sum - a.sum)
    .slice(0, CANDIDATES)
    .map(({ start }) => start);
}

/** The numbered lines of `text` that are most like `needle`, or undefined if none comes close. */
export function nearestText(text: string, needle: string): string | undefined {
  const lines = text.split(/\r?\n/);
  const wanted = needle.trim().split('\n');
  const comparable = (part: string[]): string =>
    part
      .map((line) => line.trim())
      .join('\n')
      .slice(0, LONGEST_COMPARED);
  const target = comparable(wanted);
  const [best] = likelyStarts(lines, wanted)
    .map((start) => {
      const candidate = comparable(lines.slice(start, start + wanted.length));
      // A needle may be only part of its line, so extra length alone costs little.
      const extra = Math.max(0, candidate.length - target.length);
      const edits = distance(candidate, target) - extra;
      return { start, edits, rank: edits + extra / 10 };
    })
    .sort((a, b) => a.rank - b.rank);
  if (!best || best.edits > target.length * 0.6) return undefined;
  return lines
    .slice(best.start, best.start + Math.min(wanted.length, MOST_LINES_SHOWN))
    .map((line, index) => `${best.start + index + 1}\t${shorten(line, 500)}`)
    .join('\n');
}
