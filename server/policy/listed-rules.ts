import type { Action } from '../core/policy.ts';
import type { RuleSource } from './source.ts';

const KINDS: Record<string, Action['kind'][]> = {
  bash: ['run'],
  edit: ['write', 'run'],
  write: ['write', 'run'],
};

/**
 * The patterns of deny and ask rules are not matched. So that none is ever dropped, every call
 * that a rule could cover needs a person, in every mode. A command could touch any file.
 */
export function listedRules(rules: string[]): RuleSource {
  const covers = (rule: string, { kind }: Action): boolean => {
    const tool = rule.split('(')[0]?.trim().toLowerCase() ?? '';
    return !Object.hasOwn(KINDS, tool) || Boolean(KINDS[tool]?.includes(kind));
  };
  return (action) => {
    const rule = rules.find((candidate) => covers(candidate, action));
    return rule
      ? { verdict: 'ask', cause: rule, reason: `The rule ${rule} might cover this call.` }
      : undefined;
  };
}
