// What a conversation's log holds. This is a stored format: see docs/storage.md before changing it.

import type { Amendment } from './amendment.ts';
import type { Attachment } from './attachments.ts';
import type { Role, Routing, Scope, Scores, Switch, Verdict } from './engine.ts';
import type { Form } from './form.ts';
import type { Mode } from './modes.ts';
import type { Problem } from './problem.ts';
import type { Sending, Unanswered } from './sending.ts';
import type { Delivery } from './steering.ts';

export const LOG_FORMAT = 1;

export interface LogHeader {
  type: 'header';
  format: number;
  id: string;
  workspace: string;
  title: string;
  time: number;
  /** In a fork, the entries up to this id are copies of another conversation's. */
  copiedUpTo?: number;
}

/** Signatures and the like. They go back, unchanged, only to the model that made them. */
export type ProviderData = Record<string, Record<string, unknown>>;

export interface ToolCall {
  type: 'call';
  /** Unique within the conversation. */
  callId: string;
  tool: string;
  input: Record<string, unknown>;
  /** Set when the arguments could not be read; `input` is then empty. */
  defect?: 'cut-off' | 'malformed';
  provider?: ProviderData;
}

export type ReplyPart =
  { type: 'text' | 'reasoning'; text: string; provider?: ProviderData } | ToolCall;

export interface Usage {
  /** Everything that the model read, cached tokens included. */
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** Everything that the model wrote, reasoning included. */
  outputTokens: number;
}

/** Parts of a history that a provider can refuse, and that a conversation can go on without. */
export type Sheddable = 'reasoning' | 'images';

export interface Reply {
  model: string;
  parts: ReplyPart[];
  /** `relayed`: a subagent's report, for which no request was made. */
  finish: 'done' | 'length' | 'filtered' | 'interrupted' | 'relayed';
  usage?: Usage;
  /** Null when the model's price is unknown. */
  costUsd?: number | null;
  /** The model's context window in tokens, where that is known. */
  window?: number;
  /** What had to be left out of the history before this reply, and stays out. */
  shed?: Sheddable[];
  amendment?: Amendment;
  /** The models that failed before this one answered. */
  switches?: Switch[];
  /** Present only when it differs from that of this model's last reply. */
  sending?: Sending;
  /** The requests that failed since the last reply. */
  unanswered?: Unanswered[];
}

export const textOf = ({ parts }: Pick<Reply, 'parts'>): string =>
  parts.map((part) => (part.type === 'text' ? part.text : '')).join('');

export interface Decision {
  verdict: 'allow' | 'ask' | 'deny';
  /** What decided: `mode`, the name of a built-in ask, or a rule as it is written. */
  cause: string;
  /** A sentence that says why. */
  reason: string;
  /** The rule that decided, if one did, and where it is written. */
  rule?: string;
  file?: string;
  line?: number;
}

/** What a call will do, in full. */
export type Preview =
  | { kind: 'command'; command: string; cwd: string }
  /** `patch` holds unified-diff hunks with no file header. `path` is the file's real path. */
  | { kind: 'diff'; path: string; patch: string; added: number; removed: number; isNew: boolean }
  | { kind: 'read'; path: string }
  | { kind: 'fetch'; url: string }
  /** With no `server`, it is the search among MCP tools. */
  | { kind: 'mcp'; server?: string; tool: string; input: Record<string, unknown> }
  /** Only ever an approval, whose `values` are the answer. */
  | Form
  | { kind: 'task'; agent: string; prompt: string }
  | { kind: 'skill'; name: string }
  /** What the agent proposes to remember. `skill` names the skill that it would be. */
  | { kind: 'memory'; id: string; text: string; skill?: string }
  | Scope
  /** As an approval, the answer's `note` is the answer. */
  | { kind: 'question'; question: string; options: string[] }
  | { kind: 'todo'; items: { text: string; status: (typeof TODO_STATES)[number] }[] };

export const TODO_STATES = ['pending', 'doing', 'done'] as const;

/** `data` is base64. */
export interface Image {
  mediaType: string;
  data: string;
}

/** `blob` names the content in the workspace's checkpoint store. */
export interface FileState {
  blob: string;
  kind?: 'executable' | 'link';
}

/** With no `before` the file was created, and with no `after` deleted. `path` is real. */
export interface FileChange {
  path: string;
  before?: FileState;
  after?: FileState;
}

/** Compaction leaves a result this short, which costs less than the words that would replace it. */
export const SHORT_RESULT = 300;

/** The entries with an id below `before` lose their tool output, or give way to `summary`. */
export interface Compaction {
  type: 'compaction';
  before: number;
  summary?: string;
}

/** An entry of a run inside the turn. For a subagent, `run` is the id of its `task` call. */
export interface Nested {
  type: 'nested';
  run: string;
  /** Absent for a subagent. */
  role?: Role;
  entry: EntryBody;
  costUsd?: number | null;
}

export interface ToolResult {
  /** `invalid`: the call itself was unusable. `refused`: by a rule, the mode or a person. */
  status: 'ok' | 'error' | 'invalid' | 'refused' | 'interrupted';
  /** What the model is told. */
  text: string;
  /** A few words for the call's line in the panel, such as "12 matches" or "exit 1". */
  summary?: string;
  /** What the turn behind a crew's row has cost. The crew's report includes it. */
  spentUsd?: number | null;
  /** Of a command that ran to its end. */
  exitCode?: number;
  /** Holds a long or background command's output, for as long as this process runs. */
  outputFile?: string;
  /** The file that the model now knows the content of, and that content's SHA-256. */
  saw?: { path: string; digest: string };
  image?: Image;
  /** What refused the call. With `ask`, the person declined or nobody was there. */
  decision?: Decision;
}

export interface GitHead {
  branch?: string;
  /** Null before the first commit. */
  commit?: string | null;
}

export interface ToolSpec {
  name: string;
  description: string;
  inputSchema: object;
}

/** `unverified`: the worker finished, but no judge could say whether it is done. */
export type TurnStatus = 'complete' | 'incomplete' | 'unverified' | 'stopped' | 'failed';

export const isFinished = (status: TurnStatus): status is 'complete' | 'unverified' =>
  status === 'complete' || status === 'unverified';

export interface TurnEnd {
  /** `stopped` with no problem means that a person stopped the turn. */
  status: TurnStatus;
  problem?: Problem;
}

/** Marks a turn that works for another, as a fleet's task does. */
export interface Behalf {
  /** That other turn's conversation. */
  of: string;
  /** Its part, such as "critic: Round 1". */
  title: string;
}

export type EntryBody =
  /** With `isCommand`, the model gets the `context` entry that the command expands to instead. */
  | { type: 'user'; text: string; isCommand?: boolean }
  /** Text that Oxagen gives the model: a command's prompt, further instructions, a hook's words. */
  | {
      type: 'context';
      source: string;
      text: string;
      image?: Image;
      origin?: Attachment;
      isDiagnostics?: boolean;
      /** Marks the planner's plan, and the judge's findings as the worker gets them. */
      stage?: 'plan' | 'revise' | 'report';
      /** On a report, which is the answer of a fleet or a loop: what its turns cost. */
      costUsd?: number | null;
      scores?: Scores;
      steering?: Delivery;
      /** The ids of the memories that it recalls. */
      memories?: string[];
    }
  /** A call that Oxagen makes itself, for a command's `!` or `@`. The model never sees it. */
  | ToolCall
  /** Allow rules that hold for the rest of the conversation. */
  | { type: 'grant'; rules: string[] }
  /** Starts a turn. `system` and `tools` are present only when they differ from the last ones. */
  | {
      type: 'turn';
      model: string;
      mode: Mode;
      effort?: string;
      agent?: string;
      /** A few words on the sandbox around commands, starting with "on" or "off". */
      sandbox?: string;
      routing?: Routing;
      git?: GitHead;
      behalf?: Behalf;
      /** The person allowed more: the cost ceiling counts from this sum on. */
      ceilingFromUsd?: number;
      /** The bundle in the system prompt. `same`: as in the last turn that has one. */
      steering?: Delivery | 'same';
      system?: string;
      tools?: ToolSpec[];
    }
  /** The tools that are offered from here on, when they change in the middle of a turn. */
  | { type: 'tools'; tools: ToolSpec[] }
  | ({ type: 'reply' } & Reply)
  /** The call passed the gate and is about to run. */
  | { type: 'tool-start'; callId: string; decision: Decision; preview: Preview }
  | ({ type: 'tool-result'; callId: string } & ToolResult)
  /** Files that the agent, or a rewind, changed. `uncovered` says what changed but wasn't kept. */
  | {
      type: 'change';
      files: FileChange[];
      uncovered?: string[];
      by?: 'command' | 'rewind';
      isUnsaved?: boolean;
    }
  /**
   * The conversation goes on from the entry `head` (0 is its start), or without one from where it
   * was, which is `from`. The conversations that one rewind touches share a `batch`.
   */
  | { type: 'rewind'; head?: number; from: number; batch: string; isUndo?: boolean }
  | Compaction
  | Verdict
  | Nested
  /** Something the person should know. The model never sees it. */
  | { type: 'notice'; text: string }
  | ({ type: 'end'; unanswered?: Unanswered[] } & TurnEnd);

/** `time` is in milliseconds since 1970. */
export type Entry = EntryBody & { id: number; time: number };
