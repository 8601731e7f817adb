// Codex's `.rules` files are Starlark. Its `prefix_rule(…)` calls are read; no code is run.
import { positionFinder } from '../../config/document.ts';
import type { LeftOut } from '../../protocol/import.ts';
import { HOLDS_KEY, WIDENS } from './permissions.ts';
import type { Restriction } from './policy-text.ts';
import { mayHoldKey, scrubbed } from './secrets.ts';

const TOKEN = /"""[\s\S]*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*|\w+|\n|\S/g;
const MOST_SPELLINGS = 1000;
const EFFECTS = new Map<unknown, Restriction['effect']>([
  ['forbidden', 'deny'],
  ['prompt', 'ask'],
]);

interface Statement {
  tokens: string[];
  start: number;
  end: number;
}

function statementsIn(text: string): Statement[] {
  const statements: Statement[] = [];
  let open: Statement | undefined;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '\n' && depth <= 0) open = undefined;
    if (token === '\n' || token.startsWith('#')) continue;
    if (!open) {
      open = { tokens: [], start: index, end: index };
      statements.push(open);
    }
    open.tokens.push(token);
    open.end = index;
    depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
  }
  return statements;
}

/** Undefined unless it is one call whose arguments are named, and are text or lists of it. */
function argumentsOf([name, ...tokens]: string[]): Record<string, unknown> | undefined {
  if (name !== 'prefix_rule') return undefined;
  const punctuation: Record<string, string> = { '(': '{', ')': '}', '=': ':' };
  const json = tokens.map((token, index) => {
    if (/^["']/.test(token))
      return JSON.stringify(
        token.replace(/^("""|.)([\s\S]*)\1$/, '$2').replace(/\\(["'\\])/g, '$1'),
      );
    if (token === ',' && /^[)\]]$/.test(tokens[index + 1] ?? '')) return '';
    return tokens[index + 1] === '=' ? JSON.stringify(token) : (punctuation[token] ?? token);
  });
  try {
    return JSON.parse(json.join(' '));
  } catch {
    return undefined;
  }
}

/** A place in a pattern may list several words. Empty when no rule can say the same. */
function commandsOf(pattern: unknown): string[] {
  const places = Array.isArray(pattern) ? pattern.map((place) => [place].flat()) : [];
  const isPlain = (word: unknown): boolean => typeof word === 'string' && /^[^*"']+$/.test(word);
  const count = places.reduce((product, { length }) => product * length, 1);
  if (places.length === 0 || count > MOST_SPELLINGS || !places.flat().every(isPlain)) return [];
  return places.reduce<string[]>(
    (starts, words) =>
      starts.flatMap((start) =>
        words.map((word) => `${start}${/\s/.test(word) ? `"${word}"` : word} `),
      ),
    [''],
  );
}

export function readCodexRules(text: string): { restrictions: Restriction[]; leftOut: LeftOut[] } {
  const positionAt = positionFinder(text);
  const leftOut: LeftOut[] = [];
  const restrictions = statementsIn(text).flatMap(({ tokens, start, end }): Restriction[] => {
    const lines = { line: positionAt(start).line, endLine: positionAt(end).line };
    const { pattern, decision = 'allow' } = argumentsOf(tokens) ?? {};
    const commands = commandsOf(pattern);
    const written = commands.map((command) => command.trim()).join(', ');
    const effect = EFFECTS.get(decision);
    if (effect && written && !mayHoldKey(written))
      return [{ ...lines, effect, written, rules: commands.map((each) => `Bash(${each}*)`) }];
    const reason =
      !written || (!effect && decision !== 'allow')
        ? 'Only a prefix_rule with plain words and a known decision becomes a policy.'
        : effect
          ? HOLDS_KEY
          : WIDENS;
    leftOut.push({ ...lines, text: scrubbed(written) || 'Starlark code', reason });
    return [];
  });
  return { restrictions, leftOut };
}
