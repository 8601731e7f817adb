// Rules that are well formed, and yet decide nothing.
import type { Finding } from '../../config/document.ts';
import { displayPath } from '../../core/paths.ts';
import type { Act } from '../../policy/act.ts';
import { wordsOfPattern } from '../../policy/command-pattern.ts';
import type { Rule } from '../../policy/rule.ts';
import { programOf } from '../../policy/shell/options.ts';
import type { RuleSource } from '../../policy/sources.ts';
import { namesTool } from '../../policy/tool-names.ts';
import { matchesWildcard } from '../../policy/wildcard.ts';
import { information, suggesting, warning } from '../finding.ts';
import { narrowed } from '../members.ts';
import { remembered } from '../project.ts';
import type { ConfigSubject } from '../subject.ts';
import { samplesOf, surelyMatches } from './samples.ts';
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

/** The engine's order: deny, a specific ask, allow, and then an ask for a whole tool. */
function strength({ effect, pattern }: Rule): number {
  if (effect === 'ask') return pattern === undefined ? 0 : 2;
  return effect === 'deny' ? 3 : 1;
}

interface Ranked {
  rule: Rule;
  source: RuleSource;
  index: number;
}

/** The one program that a rule is about, or "*". It spares comparing each rule with every other. */
function programIn({ tool, pattern }: Rule): string {
  const [first = '*'] = namesTool(tool, 'bash') && pattern ? wordsOfPattern(pattern) : [];
  return first.includes('*') || tool.includes('*') ? '*' : programOf(first);
}

class Rivals {
  private readonly byProgram = new Map<string, Ranked[]>();
  private readonly ranked = new Map<Rule, Ranked>();

  constructor(private readonly sources: RuleSource[]) {
    for (const source of sources) {
      for (const [index, rule] of source.rules.entries()) {
        const entry = { rule, source, index };
        this.ranked.set(rule, entry);
        remembered(this.byProgram, programIn(rule), () => []).push(entry);
      }
    }
  }

  /** A rule that decides every call that `rule` matches, in its place. */
  over(rule: Rule): Rule | undefined {
    const own = this.ranked.get(rule);
    if (!own) return undefined;
    const [lists] = this.sources;
    let samples: Act[] | undefined;
    const covers = ({ rule: other, source }: Ranked): boolean => {
      samples ??= samplesOf(rule);
      const hasSay = (act: Act): boolean =>
        surelyMatches(other, act) &&
        (source === lists || source.opinionsOn(act).some((opinion) => opinion.rule === other));
      return samples.length > 0 && samples.every(hasSay);
    };
    const beats = (rival: Ranked): boolean => {
      const { rule: other, source, index } = rival;
      if (source === own.source && source !== lists)
        return index > own.index && other.effect !== rule.effect && covers(rival);
      if (other.effect !== rule.effect) return strength(other) > strength(rule) && covers(rival);
      // Saying the same in another file is no slip: that file may be there for other people.
      if (other.file !== rule.file || source !== own.source) return false;
      if (other.text === rule.text) return index < own.index;
      const isBroad = other.pattern === undefined || other.pattern.includes('*');
      const isMutual = (): boolean => samplesOf(other).every((act) => surelyMatches(rule, act));
      return isBroad && covers(rival) && (index < own.index || !isMutual());
    };
    const rivals = [...new Set([programIn(rule), '*'])]
      .flatMap((program) => this.byProgram.get(program) ?? [])
      .filter((rival) => rival !== own && beats(rival));
    return rivals.sort((a, b) => strength(b.rule) - strength(a.rule))[0]?.rule;
  }
}

export async function checkRules(subject: ConfigSubject): Promise<Finding[]> {
  const { sources = [], written = [] } = (await rulesOf(subject)) ?? {};
  const rivals = new Rivals(written.length > 0 ? sources : []);
  return written.flatMap((entry) => {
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
