import { count } from '../../core/text.ts';
import type { ListedCall, Trial } from './recorded.ts';
import type { WrittenRule } from './written.ts';

const MOST_LISTED = 200;

const VERBS = { allow: 'allowed', ask: 'asked about', deny: 'denied' };

export interface RuleLens {
  title: string;
  rule: string;
  calls: ListedCall[];
}

export function lensOf(
  { label, rules }: WrittenRule,
  { decided, tried, isComplete }: Trial,
): RuleLens {
  const calls = [...new Set(rules.flatMap((rule) => decided.get(rule) ?? []))];
  const among = `${isComplete ? '' : 'the latest '}${count(tried, 'recorded call')}`;
  return {
    title:
      tried === 0
        ? 'No recorded calls yet'
        : `Would have ${VERBS[rules[0].effect]} ${calls.length} of ${among}`,
    rule: label,
    calls: calls.sort((a, b) => b.time - a.time).slice(0, MOST_LISTED),
  };
}
