// Rules that are well formed, and yet decide nothing.
import type { Finding } from '../../config/document.ts';
import { displayPath } from '../../core/paths.ts';
import type { Rule } from '../../policy/rule.ts';
import { namesTool } from '../../policy/tool-names.ts';
import { matchesWildcard } from '../../policy/wildcard.ts';
import { information, suggesting, warning } from '../finding.ts';
import { narrowed } from '../members.ts';
import type { ConfigSubject } from '../subject.ts';
import { Rivals } from './rivals.ts';
import { rulesOf, type WrittenRule } from './written.ts';

/** Why a pattern can never match, and the pattern that was likely meant. */
function flawOf({ tool, pattern, effect }: Rule): [why: string, likely?: string] | undefined {
  if (pattern === undefined || tool === '*') return undefined;
  if (tool.startsWith('mcp__')) {
    return matchesWildcard(pattern, tool) || pattern.startsWith('mcp__')
      ? undefined
      : ['an MCP tool’s arguments are not matched'];
  }
  if (namesTool(tool, 'web_fetch')) {
    const host = /^(?:domain:)?(?:\w+:\/\/)?([^/:]*)/.exec(pattern)?.[1];
    const isSound = /^domain:[^/:]+$|^(?!domain:)(\*|[\w*]+:\/\/|http\w*\*)/.test(pattern);
    return isSound ? undefined : ['give a whole address, or domain: and a host', `domain:${host}`];
  }
  if (!namesTool(tool, 'bash')) return undefined;
  if (/^[^\s:]+:\* /.test(pattern))
    return ['":*" is a wildcard only at the end', pattern.replace(':* ', ' * ')];
  if (/^\^|^command:/.test(pattern))
    return ['a pattern is the command itself, with * for any text'];
  const unquoted = pattern.replace(/"[^"]*"|'[^']*'/g, '');
  if (effect === 'allow' && /[|;]|&&/.test(unquoted) && /(^|[ :])\*( |$)/.test(unquoted))
    return ['each command of a list or a pipe is judged alone, so allow each by itself'];
  return undefined;
}

function neverMatches(
  { file }: ConfigSubject,
  { rules: [rule], range }: WrittenRule,
): Finding | undefined {
  const [why, likely] = flawOf(rule) ?? [];
  if (!why) return undefined;
  const pattern = rule.pattern ?? '';
  const place = narrowed(file.text, range, pattern);
  const isExact = file.text.slice(place.start, place.end) === pattern;
  const finding = warning('never-matches', place, `This rule can never match: ${why}.`);
  return suggesting(finding, isExact ? likely : undefined);
}

export async function checkRules(subject: ConfigSubject): Promise<Finding[]> {
  const rules = await rulesOf(subject);
  if (!rules?.written.length) return [];
  const rivals = new Rivals(rules.sources, rules.book.bounds);
  return rules.written.flatMap((entry) => {
    const flaw = neverMatches(subject, entry);
    if (flaw) return flaw;
    const [rule] = entry.rules;
    const winner = rivals.over(rule);
    if (!winner || !entry.rules.slice(1).every((each) => rivals.over(each))) return [];
    const where = `${displayPath(subject.project.top, winner.file ?? '')}:${winner.line}`;
    const other = `the ${winner.effect} rule ${winner.text} (${where})`;
    return winner.effect === rule.effect
      ? information('redundant-rule', entry.range, `This adds nothing to ${other}.`)
      : warning('shadowed-rule', entry.range, `This rule never decides a call: ${other} wins.`);
  });
}
