// Calls that stand for all that a rule matches. A rule that matches each of them covers it.
import { join, resolve } from 'node:path';
import type { Act } from '../../policy/act.ts';
import { wordsOfPattern } from '../../policy/command-pattern.ts';
import type { Rule } from '../../policy/rule.ts';
import { namesTool, TOOL_NAMES } from '../../policy/tool-names.ts';

/** A word that no rule spells out, so that only a wildcard matches it. */
const ANY = 'zq7xj';

const fillings = (pattern: string, gap: string): string[] =>
  ['', ANY, `${ANY}${gap}${ANY}`].map((filler) => pattern.replace(/\*+/g, filler));

function commands(pattern: string): Act[] {
  return fillings(wordsOfPattern(pattern).join(' '), ' ')
    .map((text) => text.split(' ').filter(Boolean))
    .filter((argv) => argv.length > 0)
    .map((argv) => ({
      kind: 'exec',
      tool: 'bash',
      argv,
      isHarmless: false,
      isAltered: false,
      assignments: [],
    }));
}

function paths(pattern: string, { anchors }: Rule): string[] {
  const bases = [...anchors.relative, anchors.slash, resolve('/')];
  return fillings(
    pattern.replace(/^(~|\$HOME)(?=\/|$)/, () => anchors.home),
    '/',
  ).flatMap((path) =>
    bases.flatMap((base) => [join(base, path), join(base, ANY, path), join(base, path, ANY)]),
  );
}

export const surelyMatches = (rule: Rule, act: Act): boolean =>
  rule.concerns(act) && rule.match(act) === 'yes';

/** Empty when the rule's pattern is too rich to be sampled. */
export function samplesOf(rule: Rule): Act[] {
  const { tool: name, pattern = '*' } = rule;
  if (/[?[{|&;<>"']/.test(pattern)) return [];
  const texts = fillings(pattern, '/');
  const actsOf = (tool: string): Act[] => {
    if (tool === 'bash') return commands(pattern);
    if (tool === 'task') return texts.map((name) => ({ kind: 'subagent', tool, name }));
    if (tool === 'web_fetch')
      return texts.map((text) => ({
        kind: 'fetch',
        tool,
        url: text.replace(/^domain:/, 'https://'),
      }));
    const kind = /^(edit|write)_/.test(tool) ? 'write' : 'read';
    return [...new Set(paths(pattern, rule))].map((path) => ({ kind, tool, path }));
  };
  const mcpNames = [...fillings(name, '__'), `${name}__${ANY}`, `mcp__${ANY}__${ANY}`];
  return [
    ...Object.keys(TOOL_NAMES)
      .filter((tool) => namesTool(name, tool))
      .flatMap(actsOf),
    ...mcpNames
      .filter((each) => /^mcp__.+__./.test(each))
      .map((each): Act => ({ kind: 'mcp', tool: each, name: each })),
  ].filter((act) => surelyMatches(rule, act));
}
