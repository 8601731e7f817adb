import type { Rule } from '../../policy/rule.ts';
import type { RuleSource } from '../../policy/sources.ts';
import { namesTool } from '../../policy/tool-names.ts';

/** The rules with a pattern that bind what a command reads, or what it writes. */
export function pathRules(sources: RuleSource[], kind: 'read' | 'write'): Rule[] {
  return sources
    .flatMap(({ rules }) => rules)
    .filter(({ tool, pattern }) => pattern !== undefined && namesTool(tool, `${kind}_file`));
}
