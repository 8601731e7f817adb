// The conversation as the panel shows it: a pure fold over the server's events.
import type { Verdict } from '../../server/protocol/engine.ts';
import {
  type ApprovalRequest,
  describeSwitch,
  type LiveEvent,
  type ReplyProgress,
  type TurnEvent,
} from '../../server/protocol/events.ts';
import {
  type Entry,
  isFinished,
  type Preview,
  type Reply,
  type ToolCall,
  type ToolResult,
  type TurnEnd,
} from '../../server/protocol/log.ts';
import type { Mode } from '../../server/protocol/modes.ts';
import type { ContextUse } from '../composer/cost.ts';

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
  /** What the subagent of a `task` call has done. */
  steps?: Transcript;
}

export type EndRow = { type: 'end' } & TurnEnd;

export type ContextRow = Pick<
  Extract<Entry, { type: 'context' }>,
  'type' | 'source' | 'stage' | 'text' | 'image'
>;

export interface UserRow {
  type: 'user';
  /** Of its entry in the log. */
  id: number;
  text: string;
}

export type Row =
  | UserRow
  | ProseRow
  | CallRow
  | EndRow
  | Verdict
  | { type: 'notice' | 'sandbox'; text: string }
  /** `text` is a model that a route chose, and not the picker. */
  | { type: 'route'; text: string; reason: string }
  /** `text` is the summary. Without one, only old tool output was hidden. */
  | { type: 'compaction'; text?: string }
  | ContextRow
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
  agent?: string;
  startedAt: number;
  /** The latest sign of the reply that is on its way. */
  progress?: ReplyProgress | Extract<LiveEvent, { type: 'compacting' | 'stage' }>;
}

export type Todo = Extract<Preview, { kind: 'todo' }>['items'][number];

export interface BackgroundCommand {
  command: string;
  tail: string;
  isRunning: boolean;
}

export interface Rewound {
  id: number;
  isUndo?: boolean;
}

export interface Transcript extends ContextUse {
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
  /** By row, what other turns have cost for this one. Their report moves it into `costUsd`. */
  crewUsd?: Record<string, number | null>;
  todos: Todo[];
  /** By call. They change after their rows have settled. */
  background: ReadonlyMap<string, BackgroundCommand>;
  /** The last rewind, for as long as it can be undone. */
  rewound?: Rewound;
  /** The latest turn was the `plan` agent's, and it finished. */
  hasPlan?: boolean;
}

export const EMPTY_TRANSCRIPT: Transcript = {
  open: [],
  streamed: [],
  costUsd: 0,
  todos: [],
  background: new Map(),
};

const INTERRUPTED: ToolResult = { status: 'interrupted', text: '' };

const CUT_SHORT: Partial<Record<Reply['finish'], string>> = {
  length: 'The reply reached the model’s length limit.',
  filtered: 'The provider’s content filter ended the reply.',
};

export const isUnfinished = (row: Row): row is CallRow => row.type === 'call' && !row.result;

/** The calls that have no result yet, those of subagents too. */
export const unfinishedCalls = ({ open }: Transcript): CallRow[] =>
  open
    .filter(isUnfinished)
    .flatMap((row) => [row, ...(row.steps ? unfinishedCalls(row.steps) : [])]);

export function applyEvent(transcript: Transcript, event: TurnEvent): Transcript {
  switch (event.type) {
    case 'user': {
      // A finished list has nothing to say about the next task.
      const todos = transcript.todos.every(({ status }) => status === 'done')
        ? []
        : transcript.todos;
      return withOpenRows({ ...transcript, todos, rewound: undefined }, [
        ...transcript.open,
        event,
      ]);
    }
    case 'notice':
      return withOpenRows(transcript, [...transcript.open, { type: event.type, text: event.text }]);
    case 'turn': {
      const turn = {
        model: event.model,
        mode: event.mode,
        agent: event.agent,
        startedAt: event.time,
      };
      const { sandbox } = event;
      const isNews = sandbox !== undefined && sandbox !== transcript.sandbox;
      const rows: Row[] = isNews ? [{ type: 'sandbox', text: sandbox }] : [];
      if (event.routing?.isRouted)
        rows.push({ type: 'route', text: event.model, reason: event.routing.reason });
      return withOpenRows({ ...transcript, turn, sandbox }, [...transcript.open, ...rows]);
    }
    case 'delta':
      return withProgress(transcript, event, extend(transcript.streamed, event.kind, event.text));
    case 'preparing':
    case 'compacting':
    case 'stage':
      return withProgress(transcript, event, transcript.streamed);
    case 'retry':
    case 'switch':
      return withProgress(transcript, event, []);
    case 'reply':
      return addReply(transcript, event);
    case 'approval':
      return changeCall(transcript, event.callId, { approval: event });
    case 'tool-start': {
      const { callId, preview } = event;
      const todos = preview.kind === 'todo' ? preview.items : transcript.todos;
      return changeCall({ ...transcript, todos }, callId, { approval: undefined, preview });
    }
    case 'output':
    case 'tool-result': {
      const { callId, spentUsd } = event;
      const crewUsd =
        spentUsd === undefined ? transcript.crewUsd : { ...transcript.crewUsd, [callId]: spentUsd };
      const change = event.type === 'output' ? { tail: event.tail } : { result: event };
      return changeCall({ ...transcript, crewUsd }, callId, { approval: undefined, ...change });
    }
    case 'call':
      return withOpenRows(transcript, [...transcript.open, { type: 'call', call: event }]);
    case 'verdict':
      return withOpenRows(withProgress(transcript, undefined, []), [...transcript.open, event]);
    case 'context': {
      // The verdict's row says the same.
      if (event.stage === 'revise') return transcript;
      const paid = event.stage === 'report' && {
        costUsd: sum(transcript.costUsd, event.costUsd),
        crewUsd: undefined,
      };
      return withOpenRows({ ...transcript, ...paid }, [...transcript.open, event]);
    }
    case 'grant':
      return withOpenRows(transcript, [...transcript.open, event]);
    case 'compaction': {
      const compacted = withProgress({ ...transcript, contextTokens: undefined }, undefined, []);
      return withOpenRows(compacted, [
        ...transcript.open,
        { type: 'compaction', text: event.summary },
      ]);
    }
    case 'nested': {
      const inner = { ...event.entry, id: event.id, time: event.time, costUsd: event.costUsd };
      const open = transcript.open.map((row) =>
        isUnfinished(row) && row.call.callId === event.run
          ? {
              ...row,
              tail: undefined,
              steps: applyEvent(row.steps ?? EMPTY_TRANSCRIPT, inner as Entry),
            }
          : row,
      );
      const paid = { ...transcript, open, costUsd: sum(transcript.costUsd, event.costUsd) };
      if (!event.role || event.entry.type !== 'reply') return paid;
      const rested = event.role === 'planner' ? withProgress(paid, undefined, []) : paid;
      return withOpenRows(rested, [...open, ...switchRows(event.entry)]);
    }
    case 'background': {
      const { callId, tail, isRunning } = event;
      const command = transcript.background.get(callId)?.command ?? commandOf(transcript, callId);
      const background = new Map(transcript.background).set(callId, { command, tail, isRunning });
      return { ...transcript, background };
    }
    case 'rewind':
      return { ...transcript, rewound: event };
    case 'change':
    case 'tools':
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
  progress: RunningTurn['progress'],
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

const switchRows = ({ switches = [] }: Reply): Row[] =>
  switches.map((step) => ({ type: 'notice', text: describeSwitch(step) }));

function addReply(transcript: Transcript, reply: Reply): Transcript {
  let rows: Row[] = [];
  for (const part of reply.parts) {
    if (part.type === 'call') rows.push({ type: 'call', call: part });
    else rows = extend(rows, part.type, part.text);
  }
  const cutShort = CUT_SHORT[reply.finish];
  if (cutShort) rows.push({ type: 'notice', text: cutShort });

  const { usage, window } = reply;
  const costUsd = sum(transcript.costUsd, reply.costUsd);
  const context = usage && { contextTokens: usage.inputTokens + usage.outputTokens, window };
  const replaced = withProgress({ ...transcript, ...context, costUsd }, undefined, []);
  return withOpenRows(replaced, [...transcript.open, ...switchRows(reply), ...rows]);
}

const sum = (before: number | null, added: number | null = 0): number | null =>
  before === null || added === null ? null : before + added;

export const totalCost = ({ costUsd, crewUsd = {} }: Transcript): number | null =>
  Object.values(crewUsd).reduce(sum, costUsd);

function commandOf(transcript: Transcript, callId: string): string {
  const row = rowsFrom(transcript, 0)
    .flatMap((each) => (each.type === 'call' && each.steps ? rowsFrom(each.steps, 0) : each))
    .findLast((each) => each.type === 'call' && each.call.callId === callId);
  // A rewind takes its row away, but doesn't stop it.
  return row?.type === 'call' ? String(row.call.input.command) : 'A background command';
}

function changeCall(transcript: Transcript, callId: string, change: Partial<CallRow>): Transcript {
  const rows = transcript.open.map((row) => {
    if (!isUnfinished(row)) return row;
    if (row.call.callId === callId) return { ...row, ...change };
    return row.steps ? { ...row, steps: changeCall(row.steps, callId, change) } : row;
  });
  return withOpenRows(transcript, rows);
}

function endTurn(transcript: Transcript, { status, problem }: TurnEnd): Transcript {
  const rows = transcript.open.map((row) =>
    isUnfinished(row)
      ? {
          ...row,
          approval: undefined,
          result: INTERRUPTED,
          steps: row.steps && endTurn(row.steps, { status: 'complete' }),
        }
      : row,
  );
  if (!isFinished(status) || problem) rows.push({ type: 'end', status, problem });
  const hasPlan = status === 'complete' && transcript.turn?.agent === 'plan';
  // A crash leaves no report.
  const paid = { costUsd: totalCost(transcript), crewUsd: undefined };
  return withOpenRows({ ...transcript, ...paid, streamed: [], turn: undefined, hasPlan }, rows);
}
