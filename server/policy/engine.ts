import type { Action, Policy } from '../core/policy.ts';
import type { Decision } from '../protocol/log.ts';
import type { Mode } from '../protocol/modes.ts';
import { modeDecision } from './modes.ts';
import type { RuleSource } from './source.ts';

const STRICTNESS: Record<Decision['verdict'], number> = { allow: 0, ask: 1, deny: 2 };

/** Among equals the first wins, so a rule's reason is given before the mode's. */
const stricter = (a: Decision, b: Decision): Decision =>
  STRICTNESS[b.verdict] > STRICTNESS[a.verdict] ? b : a;

/** `currentMode` is asked for each call, because a person can change it while a turn runs. */
export function createPolicy(sources: RuleSource[], currentMode: () => Mode): Policy {
  function opinionsOn(action: Action): Decision[] {
    const mode = currentMode();
    return [...sources.flatMap((source) => source(action, mode) ?? []), modeDecision(action, mode)];
  }
  return { decide: (actions) => actions.flatMap(opinionsOn).reduce(stricter) };
}
