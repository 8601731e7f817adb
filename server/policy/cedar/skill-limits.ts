// A skill's tool limit as Cedar, and back. The policy is the one source of the limit.
import { splitRule } from '../rule.ts';
import type { Limit } from '../sources.ts';
import { forbidText, quote, setTest, statementsIn, stringsIn } from './text.ts';

/** Tools have Claude Code's names. */
export function limitText(lineage: string, { only, never }: Limit, dialect: string): string {
  const policy = (part: string, clauses: string[]): string =>
    forbidText({
      annotations: { id: `skill.${lineage}.${part}`, dialect },
      clauses: [`when { context has skill && context.skill == ${quote(lineage)} }`, ...clauses],
    });
  const whole = never.filter((text) => !splitRule(text)?.pattern);
  const patterned = never.filter((text) => splitRule(text)?.pattern);
  return [
    only && policy('only', only.length > 0 ? [`unless { ${setTest('uses', only)} }`] : []),
    whole.length > 0 && policy('never', [`when { ${setTest('uses', whole)} }`]),
    patterned.length > 0 && policy('never-these', [`when { ${setTest('matches', patterned)} }`]),
  ]
    .filter(Boolean)
    .join('\n');
}

const LIMIT_CLAUSE =
  /^\s*(?:(when|unless)\s*\{\s*context\.(?:uses|matches)\.contains(?:Any)?\((.*)\)\s*\})?\s*;$/s;

/** A policy of any other shape is still enforced, but has no list of tools to show. */
export function toolLimitIn(cedarText: string): Limit {
  const limit: Limit = { never: [] };
  for (const { text, skill, annotations } of statementsIn(cedarText)) {
    if (skill === undefined || annotations.has('decision')) continue;
    const rest = /forbid\s*\(\s*principal,\s*action,\s*resource\s*\)\s*when\s*\{[^}]*\}(.*)/s;
    const [clause, kind, list = ''] = LIMIT_CLAUSE.exec(rest.exec(text)?.[1] ?? '') ?? [];
    const tools = stringsIn(list);
    if (kind === 'when') limit.never.push(...tools);
    else if (clause) limit.only = limit.only?.filter((tool) => tools.includes(tool)) ?? tools;
  }
  return limit;
}
