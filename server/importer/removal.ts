// What a cleanup takes out of one file.
import { decodeText } from '../workspace/encoding.ts';
import type { Draft, Reading } from './files/draft.ts';
import type { FileEntry } from './manifest.ts';
import type { Found } from './sources/find.ts';

type Range = [number, number];

/** `carried` are the drafts that steering now holds. */
export function removalOf(
  found: Found,
  reading: Reading,
  carried: Set<Draft>,
): FileEntry['removal'] {
  const { drafts, leftOut, settings, isPartial } = reading;
  const [gone, staying] = [true, false].map((is) =>
    drafts.filter((draft) => carried.has(draft) === is),
  );
  if (settings || isPartial || !gone?.length || !staying) return undefined;
  const whole = { files: [found.entry, ...found.companions].map(({ path }) => path) };
  if (!gone[0]?.statement) return whole;
  if (staying.length === 0 && leftOut.every(({ isLayout }) => isLayout)) return whole;

  const contextOf = (draft: Draft): Range[] =>
    draft.statement?.context.map(({ start, end }) => [start + 1, end]) ?? [];
  const needed = new Set(staying.flatMap(contextOf).map(([line]) => line));
  const spare = new Map(gone.flatMap(contextOf).filter(([line]) => !needed.has(line)));
  const lines = gone
    .flatMap(({ statement }) => statement?.spans ?? [])
    .map(({ start, end }): Range => [start + 1, end]);
  return { lines: [...lines, ...spare].sort(([a], [b]) => a - b) };
}

/** Encoding and line ends stay. A blank line goes only where two would now meet. */
export async function withoutLines(bytes: Buffer, ranges: Range[]): Promise<Buffer | undefined> {
  const decoded = await decodeText(bytes);
  const lines: (string | undefined)[] = decoded?.text.split(/(?<=\n|\r(?!\n))/) ?? [];
  for (const [first, last] of ranges) lines.fill(undefined, first - 1, last);
  const kept: string[] = [];
  let isAfterGap = false;
  for (const line of lines) {
    if (line === undefined) isAfterGap = true;
    else if (line.trim() || !isAfterGap || kept.at(-1)?.trim()) kept.push(line);
    if (line?.trim()) isAfterGap = false;
  }
  if (isAfterGap && !kept.at(-1)?.trim()) kept.pop();
  return decoded?.encode(kept.join(''));
}
