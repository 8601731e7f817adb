import type { Decision } from '../protocol/log.ts';

/** What a call does, whichever tool makes it. Paths are absolute, with links resolved. */
export type Action = { kind: 'read' | 'write'; path: string } | { kind: 'run'; command: string };

export interface Policy {
  /** The strictest decision among those for each action. */
  decide(actions: Action[]): Decision;
}
