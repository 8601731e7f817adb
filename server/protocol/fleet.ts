// A fleet, as it is stored and shown. See docs/storage.md.

export const TASK_TOOL = 'fleet_task';
export const DEFAULT_CONCURRENCY = 4;

export interface FleetTask {
  id: string;
  prompt: string;
  dependsOn?: string[];
}

export type TaskStatus =
  | 'waiting'
  | 'running'
  /** Its work is committed, and is being merged. */
  | 'finished'
  | 'done'
  /** It finished, but its work could not be merged. */
  | 'conflict'
  | 'failed'
  | 'cancelled'
  /** A task that it depends on is not done. */
  | 'skipped';

export interface TaskState extends FleetTask {
  status: TaskStatus;
  /** Its own conversation, in the fleet's workspace. */
  conversationId?: string;
  model?: string;
  /** Null when a price is unknown. */
  costUsd?: number | null;
  startedAt?: number;
  endedAt?: number;
  /** The commit that it started from. It is set once its worktree is whole. */
  start?: string;
  commit?: string;
  /** Present while a branch holds its work. */
  branch?: string;
  /** Its last words, or why it is not done. */
  report?: string;
}

export interface FleetOptions {
  concurrency: number;
  /** Each task has a worktree of its own. */
  isolate: boolean;
  isReadonly: boolean;
  /** Run just this task, and leave its work on a branch. */
  only?: string;
}

export interface FleetState extends FleetOptions {
  id: string;
  goal: string;
  /** The conversation whose turn runs it. */
  conversationId: string;
  /** `interrupted` is never stored: it is a running one whose process is gone. */
  status: 'running' | 'complete' | 'incomplete' | 'stopped' | 'interrupted';
  startedAt: number;
  endedAt?: number;
  tasks: TaskState[];
  /** The person's files as the fleet found them, and those with all that is merged so far. */
  base?: string;
  result?: string;
  /** The result that has reached the working tree. */
  applied?: string;
  /** Files that the person changed meanwhile in the same lines, and that were left alone. */
  unapplied?: string[];
  /** The commit that reached the person's files, all but `unapplied`. */
  partlyApplied?: string;
}

/** For one task, or with none for all that aren't over. */
export type FleetOrder = { task?: string } & ({ text: string } | { cancel: true });

export const isOver = ({ status }: TaskState): boolean =>
  status !== 'waiting' && status !== 'running' && status !== 'finished';

export const totalCost = ({ tasks }: FleetState): number | null =>
  tasks.some(({ costUsd }) => costUsd === null)
    ? null
    : tasks.reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0);

/** A message that ends in ` &` runs detached. Undefined for any other, and for a command. */
export function withoutAmpersand(message: string): string | undefined {
  const text = message.trim();
  return text.endsWith(' &') && !text.startsWith('/') ? text.slice(0, -2).trimEnd() : undefined;
}
