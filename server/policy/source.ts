import type { Action } from '../core/policy.ts';
import type { Decision } from '../protocol/log.ts';
import type { Mode } from '../protocol/modes.ts';

/** One origin of rules. It returns undefined for an action on which it has no opinion. */
export type RuleSource = (action: Action, mode: Mode) => Decision | undefined;
