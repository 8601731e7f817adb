// The conversation as the panel shows it: a pure fold over the server's events.
import type { ApprovalRequest, ReplyProgress, TurnEvent } from '../../server/protocol/events.ts';
import type { Preview, Reply, ToolCall, ToolResult, TurnEnd } from '../../server/protocol/log.ts';
import type { Mode } from '../../server/protocol/modes.ts';

export interface ProseRow {
  type: 'text' | 'reasoning';
  text: string;
}

export interface CallRow {
  type: 'call';
  call: ToolCall;
  approval?: ApprovalRequest;
  /** Present once the call has started. */
  preview?: Preview;
  tail?: string;
  result?: ToolResult;
}

export type EndRow = { type: 'end' } & TurnEnd;

export type Row =
  | ProseRow
  | CallRow
  | EndRow
  | { type: 'user' | 'notice' | 'sandbox'; text: string }
  | { type: 'context'; source: string; text: string }
  | { type: 'grant'; rules: string[] };

/** A list that shares its older part with every earlier state, so that adding copies nothing. */
interface SettledRows {
  last: Row;
  before?: SettledRows;
  count: number;
}

export interface RunningTurn {
  model: string;
  mode: Mode;
  startedAt: number;
  /** The latest sign of the reply that is on its way. */
  progress?: ReplyProgress;
}

export interface Transcript {
  /** Rows that will never change. */
  settled?: SettledRows;
  /** The rows from the first unfinished call on: at most one reply's worth. */
  open: Row[];
  /** The reply so far. */
  streamed: ProseRow[];
  turn?: RunningTurn;
  /** The sandbox of the latest turn. It gets a row only when it changes. */
  sandbox?: string;
  /** Null once any reply's price is unknown. */
  costUsd: number | null;
}

export const EMPTY_TRANSCRIPT: Transcript = { open: [], streamed: [], costUsd: 0 };

const INTERRUPTED: ToolResult = { status: 'interrupted', text: '' };

const CUT_SHORT: Partial<Record<Reply['finish'], string>> = {
  length: 'The reply reached the model’s length limit.',
  filtered: 'The provider’s content filter ended the reply.',
};

export const isUnfinished = (row: Row): row is CallRow => row.type === 'call' && !row.result;

export function applyEvent(transcript: Transcript, event: TurnEvent): Transcript {
  switch (event.type) {
    case 'user':
    case 'notice':
      return withOpenRows(transcript, [...transcript.open, { type: event.type, text: event.text }]);
    case 'turn': {
      const turn = { model: event.model, mode: event.mode, startedAt: event.time };
      const { sandbox } = event;
      const isNews = sandbox !== undefined && sandbox !== transcript.sandbox;
      const rows: Row[] = isNews ? [{ type: 'sandbox', text: sandbox }] : [];
      return withOpenRows({ ...transcript, turn, sandbox }, [...transcript.open, ...rows]);
    }
    case 'delta':
      return withProgress(transcript, event, extend(transcript.streamed, event.kind, event.text));
    case 'preparing':
      return withProgress(transcript, event, transcript.streamed);
    case 'retry':
      return withProgress(transcript, event, []);
    case 'reply':
      return addReply(transcript, event);
    case 'approval':
      return changeCall(transcript, event.callId, { approval: event });
    case 'tool-start':
      return changeCall(transcript, event.callId, { approval: undefined, preview: event.preview });
    case 'output':
      return changeCall(transcript, event.callId, { tail: event.tail });
    case 'tool-result':
      return changeCall(transcript, event.callId, { approval: undefined, result: event });
    case 'call':
      return withOpenRows(transcript, [...transcript.open, { type: 'call', call: event }]);
    case 'context':
    case 'grant':
      return withOpenRows(transcript, [...transcript.open, event]);
    case 'compaction': {
      const text = event.summary ?? 'Older tool output was hidden from the model to save space.';
      return withOpenRows(transcript, [
        ...transcript.open,
        { type: 'context', source: 'a compaction', text },
      ]);
    }
    case 'compacting':
    case 'change':
    case 'rewind':
      return transcript;
    case 'end':
      return endTurn(transcript, event);
  }
}

export function rowCount({ settled, open, streamed }: Transcript): number {
  return (settled?.count ?? 0) + open.length + streamed.length;
}

/** The rows from position `first` on. Older ones aren't visited. */
export function rowsFrom(transcript: Transcript, first: number): Row[] {
  const older: Row[] = [];
  for (let rows = transcript.settled; rows && rows.count > first; rows = rows.before) {
    older.push(rows.last);
  }
  const skipped = Math.max(first - (transcript.settled?.count ?? 0), 0);
  return [...older.reverse(), ...[...transcript.open, ...transcript.streamed].slice(skipped)];
}

function withOpenRows(transcript: Transcript, rows: Row[]): Transcript {
  const firstUnfinished = rows.findIndex(isUnfinished);
  const finalCount = firstUnfinished === -1 ? rows.length : firstUnfinished;
  let { settled } = transcript;
  for (const last of rows.slice(0, finalCount)) {
    settled = { last, before: settled, count: (settled?.count ?? 0) + 1 };
  }
  return { ...transcript, settled, open: rows.slice(finalCount) };
}

function withProgress(
  transcript: Transcript,
  progress: ReplyProgress | undefined,
  streamed: ProseRow[],
): Transcript {
  return { ...transcript, streamed, turn: transcript.turn && { ...transcript.turn, progress } };
}

/** Streamed and stored replies both go through here, so that their rows line up. */
function extend<Other extends Row>(
  rows: (Other | ProseRow)[],
  type: ProseRow['type'],
  text: string,
): (Other | ProseRow)[] {
  const last = rows.at(-1);
  if (last?.type === type && 'text' in last) return rows.with(-1, { type, text: last.text + text });
  return text.trim() ? [...rows, { type, text }] : rows;
}

function addReply(transcript: Transcript, reply: Reply): Transcript {
  let rows: Row[] = [];
  for (const part of reply.parts) {
    if (part.type === 'call') rows.push({ type: 'call', call: part });
    else rows = extend(rows, part.type, part.text);
  }
  const cutShort = CUT_SHORT[reply.finish];
  if (cutShort) rows.push({ type: 'notice', text: cutShort });

  const before = transcript.costUsd;
  const costUsd = before === null || reply.costUsd === null ? null : before + (reply.costUsd ?? 0);
  const replaced = withProgress({ ...transcript, costUsd }, undefined, []);
  return withOpenRows(replaced, [...transcript.open, ...rows]);
}

function changeCall(transcript: Transcript, callId: string, change: Partial<CallRow>): Transcript {
  const rows = transcript.open.map((row) =>
    isUnfinished(row) && row.call.callId === callId ? { ...row, ...change } : row,
  );
  return withOpenRows(transcript, rows);
}

function endTurn(transcript: Transcript, { status, problem }: TurnEnd): Transcript {
  const rows = transcript.open.map((row) =>
    isUnfinished(row) ? { ...row, approval: undefined, result: INTERRUPTED } : row,
  );
  if (status !== 'complete' || problem) rows.push({ type: 'end', status, problem });
  return withOpenRows({ ...transcript, streamed: [], turn: undefined }, rows);
}
