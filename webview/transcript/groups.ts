// Calls that only look at files, one after another, share a line.
import { type CallRow, type Row, rowsFrom, type Transcript } from '../state/transcript.ts';

interface Noun {
  one: string;
  many: string;
}

const SEARCH = { one: 'search', many: 'searches' };
const NOUNS = new Map<string, Noun>([
  ['read_file', { one: 'file', many: 'files' }],
  ['list_dir', { one: 'folder', many: 'folders' }],
  ['glob', SEARCH],
  ['grep', SEARCH],
  ['code_graph', SEARCH],
]);

/** A read that failed or waits for an answer stands alone, where it is seen. */
export function isQuietRead(row: Row): row is CallRow {
  if (row.type !== 'call' || !NOUNS.has(row.call.tool)) return false;
  return !row.approval && (row.result?.status ?? 'ok') === 'ok';
}

/** `position` counts rows from the conversation's start. */
export type Group = { position: number } & ({ row: Row } | { reads: CallRow[] });

export function groupRows(rows: Row[], first: number): Group[] {
  const groups: Group[] = [];
  for (const [offset, row] of rows.entries()) {
    const last = groups.at(-1);
    if (!isQuietRead(row)) groups.push({ position: first + offset, row });
    else if (last && 'reads' in last) last.reads.push(row);
    else groups.push({ position: first + offset, reads: [row] });
  }
  return groups;
}

/** Where the group around a position starts, so that no page begins in the middle of one. */
export function groupStart(transcript: Transcript, position: number): number {
  const [row] = rowsFrom(transcript, position);
  let start = position;
  if (!row || !isQuietRead(row)) return start;
  for (let rows = transcript.settled; rows; rows = rows.before) {
    if (rows.count > start) continue;
    if (rows.count < start || !isQuietRead(rows.last)) break;
    start--;
  }
  return start;
}

/** Such as "2 files, 1 search". */
export function describeReads(reads: CallRow[]): string {
  const counts = new Map<Noun | undefined, number>();
  for (const { call } of reads) {
    const noun = NOUNS.get(call.tool);
    counts.set(noun, (counts.get(noun) ?? 0) + 1);
  }
  return [...counts].map(([noun, n]) => `${n} ${n === 1 ? noun?.one : noun?.many}`).join(', ');
}
