// Everything that runs for a window, as the Agents view shows it.
import type { ApprovalRequest } from './events.ts';
import type { FleetState, TaskStatus } from './fleet.ts';
import type { TurnStatus } from './log.ts';
import type { InFolder, Method, Outcome } from './rpc.ts';

export const AGENTS_NOTIFICATION = 'oxagen/agents';

export type AgentState = TurnStatus | TaskStatus | FleetState['status'] | 'asking' | 'ended';

export interface AgentNode {
  id: string;
  /** `crew` is a turn that runs for another, and is no fleet's task. */
  kind: 'turn' | 'subagent' | 'crew' | 'fleet' | 'task' | 'command';
  name?: string;
  /** The start of its prompt, goal or command. */
  title: string;
  state: AgentState;
  startedAt?: number;
  endedAt?: number;
  model?: string;
  /** With that of its children. Null when a price is unknown. */
  costUsd?: number | null;
  folder: string;
  /** Where its work is shown. */
  conversationId?: string;
  fleetId?: string;
  can: ('message' | 'stop' | 'resume')[];
  children: AgentNode[];
}

export interface WaitingApproval extends ApprovalRequest {
  conversationId: string;
  folder: string;
  /** The title of the turn that waits. */
  asker: string;
  askedAt: number;
}

export interface Agents {
  /** The newest first. */
  agents: AgentNode[];
  /** The oldest first. */
  approvals: WaitingApproval[];
}

export interface AgentRequests {
  /** Causes a notification now and on each change. With no `folders`, they end. */
  'oxagen/agents/watch': Method<{ folders?: string[] }, Outcome>;
  /** The agent reads it before its next request. */
  'oxagen/agents/message': Method<{ id: string; text: string }, Outcome>;
  'oxagen/agents/stop': Method<{ id: string }, Outcome>;
  /** What `oxagen view` prints, as Markdown. */
  'oxagen/activity': Method<InFolder, Outcome & { markdown?: string }>;
}
