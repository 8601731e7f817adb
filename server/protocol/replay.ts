// Past turns as people see them: listed, laid out in time, run again and paid for.
import type { Attachment } from './attachments.ts';
import type { Role, Routing, Scores, Switch, Verdict } from './engine.ts';
import type { Decision, Preview, ToolCall, ToolResult, TurnStatus, Usage } from './log.ts';
import type { Mode } from './modes.ts';
import type { InFolder, Method, Outcome } from './rpc.ts';

/** `costUsd` is null when a price is unknown. */
export interface ListedTurn {
  /** The conversation's id, a colon, and the id of the turn's first entry. */
  id: string;
  /** Its start. It is empty for a turn that went on from where another stopped. */
  prompt: string;
  model: string;
  status: TurnStatus | 'unfinished';
  time: number;
  costUsd: number | null;
  /** Absent until it has ended. */
  durationMs?: number;
  /** The turns that worked for it, the oldest first. Its cost includes theirs. */
  crew?: ListedTurn[];
}

export interface ModelCost extends Usage {
  model: string;
  requests: number;
  /** Null when the price of any of its requests is unknown. */
  costUsd: number | null;
}

export interface CostReport {
  /** Null when any price is unknown. */
  totalUsd: number | null;
  /** What the requests with a known price cost. */
  knownUsd: number;
  /** The dearest first. */
  models: ModelCost[];
}

/** `patch` is absent for a binary file, or one whose copies were pruned. */
export interface FileDiff {
  path: string;
  patch?: string;
  added: number;
  removed: number;
}

export interface CallItem {
  type: 'call';
  call: ToolCall;
  /** Absent for a call that never reached the rules. */
  decision?: Decision;
  preview?: Preview;
  result?: Pick<ToolResult, 'status' | 'text' | 'summary'>;
  durationMs?: number;
  /** A subagent's. */
  items: TimelineItem[];
}

export interface StepItem {
  type: 'step';
  /** "2" is the worker's second step, and "2.1" a subagent's in it. Others are like "judge-2". */
  name: string;
  role?: Role;
  model: string;
  text: string;
  reasoning: string;
  calls: CallItem[];
  switches: Switch[];
  usage?: Usage;
  costUsd?: number | null;
  durationMs: number;
  canFork: boolean;
  /** False for a reply that was cut off or relayed. */
  hasRequest: boolean;
}

export type TimelineItem =
  | StepItem
  | CallItem
  | Verdict
  /** `step` is the worker's step that it would have been. */
  | { type: 'unanswered'; name: string; model: string; cause: string; step?: number }
  | {
      type: 'context';
      source: string;
      text: string;
      stage?: 'plan' | 'revise' | 'report';
      scores?: Scores;
    }
  /** Something that the model no longer got. `text` is what stood in for it, or lists it. */
  | { type: 'cut'; what: string; text?: string; isList?: boolean }
  | { type: 'notice'; text: string };

export interface Timeline extends ListedTurn {
  mode?: Mode;
  effort?: string;
  agent?: string;
  sandbox?: string;
  routing?: Routing;
  system: string;
  tools: string[];
  /** How many earlier messages of the person's the conversation held. */
  earlierMessages: number;
  items: TimelineItem[];
  /** What the whole turn made of each file. */
  files: FileDiff[];
  durationMs: number;
  problem?: string;
  isRewound: boolean;
}

export interface RerunReport {
  same: boolean;
  /** The first step that differs, from 1. */
  step: number | null;
  /** `recorded` and `now` are the first lines that differ, or the call's two outcomes. */
  difference?: { call: string; reason: string; recorded?: string; now?: string };
  /** The re-run's own changes, up to that step. */
  files: FileDiff[];
  /** What it could not know or did not run. */
  caveats: string[];
}

export interface ForkFromStep {
  turn: string;
  step: number;
  /** At step 1 it replaces the turn's message. Later, it follows the steps before. */
  prompt?: string;
  /** Also undoes the agent's changes from that step on, as a rewind of the original's code. */
  restoresFiles?: boolean;
}

export const DEBUG_NOTIFICATION = 'oxagen/debug';

/** `turn` is an id, or counts back from the latest, which is 1. */
export interface ReplayRequests {
  /** The newest first. */
  'oxagen/turns': Method<InFolder & { limit: number }, Outcome & { turns?: ListedTurn[] }>;
  'oxagen/timeline': Method<InFolder & { turn: string }, Outcome & { timeline?: Timeline }>;
  'oxagen/sentRequest': Method<
    InFolder & { turn: string; step: string },
    Outcome & { body?: string }
  >;
  'oxagen/rerun': Method<InFolder & { turn: string }, Outcome & { rerun?: RerunReport }>;
  /** Only creates the conversation `forkId`. `text` and `attachments` are what to send in it. */
  'oxagen/forkFromStep': Method<
    InFolder & ForkFromStep & { forkId: string; model?: string },
    Outcome & { text?: string; attachments?: Attachment[]; agent?: string }
  >;
  /** With no conversation, of the whole folder. */
  'oxagen/cost': Method<InFolder & { conversationId?: string }, Outcome & { cost?: CostReport }>;
  /** Switches the debug log on for this process, whatever the settings say, or back to them. */
  'oxagen/setDebug': Method<{ isOn: boolean }, Outcome>;
}
