import type { Definition } from '../../config/definitions/definition.ts';
import { count } from '../../core/text.ts';
import type { Problem } from '../../protocol/problem.ts';

export function agentLimitReached(
  agent: Definition | undefined,
  steps: number,
): Problem | undefined {
  const { maxSteps, steps: neoismSteps, maxTurns } = agent?.fields ?? {};
  const limit = maxSteps ?? neoismSteps ?? maxTurns ?? Infinity;
  if (steps < limit) return undefined;
  return {
    code: 'max-steps',
    message: `The agent "${agent?.name}" reached its limit of ${count(limit, 'step')}.`,
    hint: 'Go on from here, or raise the limit in its definition.',
    remedy: { kind: 'retry' },
  };
}
