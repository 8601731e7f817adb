// What one conversation adds to the list of turns and to the cost. A log only grows, so a tally
// goes on from the byte where it stopped.
import { closeSync, openSync, readSync } from 'node:fs';
import { shorten } from '../core/text.ts';
import type { Behalf, Entry, LogHeader, Reply } from '../protocol/log.ts';
import type { ListedTurn } from '../protocol/replay.ts';

const LONGEST_PROMPT = 200;
const CHUNK_BYTES = 4 << 20;
const NEWLINE = 0x0a;
const NO_USAGE = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };

/** Rows, not objects, because reading their keys would be half the time of a listing. */
export type TurnRow = [
  entry: number,
  time: number,
  prompt: string,
  model: string,
  status: ListedTurn['status'],
  costUsd: number | null,
  durationMs?: number,
];
export type SpendRow = [
  model: string,
  requests: number,
  input: number,
  cacheRead: number,
  cacheWrite: number,
  output: number,
  knownUsd: number,
  unpriced: number,
];

export interface Tally {
  /** The bytes of the whole lines that were counted. */
  size: number;
  copiedUpTo?: number;
  turns: TurnRow[];
  spend: SpendRow[];
  /** By the entry of each turn that worked for another. */
  behalves?: Record<number, Behalf>;
}

export const emptyTally = (): Tally => ({ size: 0, turns: [], spend: [] });

export function addSpend(rows: SpendRow[], added: SpendRow): void {
  const row = rows.find(([model]) => model === added[0]);
  if (!row) rows.push([...added]);
  else for (let at = 1; at < row.length; at++) (row[at] as number) += added[at] as number;
}

export const addCost = (sum: number | null, cost: number | null = 0): number | null =>
  sum === null || cost === null ? null : sum + cost;

/** A reply with no `costUsd` was never billed: it was cut off, relayed or copied. */
function charge(tally: Tally, { model, usage = NO_USAGE }: Reply, costUsd?: number | null): void {
  if (costUsd === undefined) return;
  const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = usage;
  const tokens = [inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens] as const;
  addSpend(tally.spend, [model, 1, ...tokens, costUsd ?? 0, Number(costUsd === null)]);
  const turn = tally.turns.at(-1);
  if (turn) turn[5] = addCost(turn[5], costUsd);
}

function add(tally: Tally, entry: Entry | LogHeader): void {
  if (entry.type === 'header') {
    tally.copiedUpTo = entry.copiedUpTo;
    return;
  }
  if (entry.id <= (tally.copiedUpTo ?? 0)) return;
  const last = tally.turns.at(-1);
  const open = last?.[4] === 'unfinished' ? last : undefined;
  switch (entry.type) {
    case 'user': {
      // A slice would keep the whole of a long message in memory.
      const prompt = structuredClone(shorten(entry.text, LONGEST_PROMPT));
      tally.turns.push([entry.id, entry.time, prompt, '', 'unfinished', 0]);
      break;
    }
    case 'turn':
      if (open) open[3] = entry.model;
      else tally.turns.push([entry.id, entry.time, '', entry.model, 'unfinished', 0]);
      if (entry.behalf)
        tally.behalves = { ...tally.behalves, [open?.[0] ?? entry.id]: entry.behalf };
      break;
    case 'reply':
      charge(tally, entry, entry.costUsd);
      break;
    case 'nested':
      if (entry.entry.type === 'reply') charge(tally, entry.entry, entry.costUsd);
      break;
    case 'end':
      if (!open) break;
      open[4] = entry.status;
      open[6] = entry.time - open[1];
      break;
  }
}

/** Most of a log is tool output, and how a line starts is enough to pass over it. */
const IRRELEVANT =
  /^\{"id":\d+,"time":\d+,"type":"(nested","run":"[^"]*",("role":"\w+",)?"entry":\{"type":"(?!reply)|(?!user|turn|reply|nested|end))/;

function addLines(tally: Tally, bytes: Buffer): void {
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(NEWLINE, start);
    const head = bytes.toString('latin1', start, Math.min(end, start + 160));
    try {
      if (!IRRELEVANT.test(head)) add(tally, JSON.parse(bytes.toString('utf8', start, end)));
    } catch {
      // Opening the conversation reports a damaged line.
    }
    start = end + 1;
  }
}

/** Counts the whole lines up to `size`. */
export function catchUp(tally: Tally, path: string, size: number): void {
  const descriptor = openSync(path, 'r');
  try {
    for (let room = CHUNK_BYTES; tally.size < size;) {
      const buffer = Buffer.allocUnsafe(Math.min(room, size - tally.size));
      const read = readSync(descriptor, buffer, 0, buffer.length, tally.size);
      const whole = buffer.subarray(0, read).lastIndexOf(NEWLINE) + 1;
      if (whole === 0 && read < room) return;
      if (whole === 0) room *= 2;
      addLines(tally, buffer.subarray(0, whole));
      tally.size += whole;
    }
  } finally {
    closeSync(descriptor);
  }
}
