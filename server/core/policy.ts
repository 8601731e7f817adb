import type { Decision } from '../protocol/log.ts';

export interface Place {
  /** Absolute, with links resolved. */
  path: string;
  /** Absolute, as the call spelled it. A restriction on either spelling holds. */
  named?: string;
}

/** What a call does, whichever tool makes it. */
export type Action = ({ kind: 'read' | 'write' } & Place) | { kind: 'run'; command: string };

export interface Policy {
  /** The strictest decision among those for each action. */
  decide(actions: Action[]): Decision;
}
