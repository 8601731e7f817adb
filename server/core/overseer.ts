import type { TurnEvent } from '../protocol/events.ts';

/** The way to speak to one running agent, and to stop it alone. */
export interface Reins {
  inbox: string[];
  stop(): void;
}

/** Follows a turn, and holds the reins of what it starts. */
export interface Overseer {
  hear(event: TurnEvent): void;
  /** Of its running subagents, by their call. */
  readonly subagents: Map<string, Reins>;
  /** The way to stop each command that it left running, by its call. */
  readonly commands: Map<string, () => void>;
  /** For a turn that runs on this one's behalf. */
  ofCrew(conversationId: string, reins: Reins): Overseer;
}
