import type { Switch } from './engine.ts';
import { TASK_TOOL } from './fleet.ts';
import type { FormValue } from './form.ts';
import type { Entry, Preview, ToolCall, ToolResult } from './log.ts';

export interface ApprovalRequest {
  callId: string;
  tool: string;
  /** Why the call needs approval. */
  reason: string;
  preview: Preview;
  /** Narrow allow rules that would spare this question. Absent when no rule could. */
  rules?: string[];
}

export interface ApprovalAnswer {
  allow: boolean;
  /** With a refusal: what the model should do instead. */
  note?: string;
  /** With an approval: keep `rules`, or else the request's. `always` saves them to the local file. */
  remember?: 'conversation' | 'always';
  rules?: string[];
  /** What was filled into a form, by field. */
  values?: Record<string, FormValue | undefined>;
}

export type ReplyProgress =
  | { type: 'delta'; kind: 'text' | 'reasoning'; text: string }
  /** The model began to write a call's arguments. */
  | { type: 'preparing'; tool: string }
  /** The reply so far is void. `at` is when the next attempt starts, in milliseconds since 1970. */
  | { type: 'retry'; attempt: number; of: number; at: number; cause: string }
  /** The reply so far is void, and the next model of the chain is asked. */
  | ({ type: 'switch' } & Switch);

/**
 * What happens between log entries; never stored. A `reply` entry replaces the reply's progress,
 * and a call's `tool-start` or `tool-result` entry settles its approval.
 */
export type LiveEvent =
  | ReplyProgress
  /** A `compaction` entry follows. */
  | { type: 'compacting' }
  /** The pipeline waits for these models. */
  | { type: 'stage'; stage: 'plan' | 'judge'; models: string[] }
  | ({ type: 'approval' } & ApprovalRequest)
  /** A command that was left running. These can come after its turn has ended. */
  | { type: 'background'; callId: string; tail: string; isRunning: boolean }
  /** The latest end of a running command's output. It replaces the previous one. */
  | ({ type: 'output'; callId: string; tail: string } & Pick<ToolResult, 'spentUsd'>);

export type TurnEvent = Entry | LiveEvent;

/** The call, a subagent's too, that an event shows to be past any approval. */
export function settledCall(event: TurnEvent): string | undefined {
  const entry = event.type === 'nested' ? event.entry : event;
  const settles =
    entry.type === 'tool-start' || entry.type === 'tool-result' || entry.type === 'output';
  return settles ? entry.callId : undefined;
}

export const describeSwitch = ({ from, to, cause }: Switch): string =>
  `Switched from ${from} to ${to}. ${cause}`;

const VERBS: Record<string, string> = {
  read_file: 'Read',
  list_dir: 'List',
  glob: 'Find',
  grep: 'Search',
  code_graph: 'Graph',
  edit_file: 'Edit',
  write_file: 'Write',
  bash: 'Run',
  web_fetch: 'Fetch',
  todo: 'Plan',
  ask_user: 'Ask',
  find_tools: 'Find tools',
  task: 'Agent',
  skill: 'Skill',
  propose_memory: 'Memory',
  confirm_scope: 'Confirm',
};

/** A call in a few words, for the panel and the terminal alike. */
export function describeCall({ tool, input }: ToolCall): { verb: string; subject: string } {
  if (
    (tool === 'task' || tool === TASK_TOOL) &&
    typeof input.agent === 'string' &&
    typeof input.prompt === 'string'
  )
    return { verb: input.agent, subject: input.prompt };
  if (tool === 'skill' && typeof input.name === 'string')
    return { verb: 'Skill', subject: input.name };
  if (tool === 'propose_memory' && typeof input.text === 'string')
    return { verb: 'Memory', subject: input.text };
  const [, server, name] = /^mcp__(.+?)__(.+)/.exec(tool) ?? [];
  if (server && name) return { verb: server, subject: name };
  const subject =
    input.command ?? input.pattern ?? input.path ?? input.url ?? input.question ?? input.query;
  return {
    verb: (Object.hasOwn(VERBS, tool) && VERBS[tool]) || tool,
    subject: typeof subject === 'string' ? subject : '',
  };
}
