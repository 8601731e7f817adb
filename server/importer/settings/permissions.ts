// Finds the restrictions in each tool's settings.
import { oculusRule } from '../../config/dialects.ts';
import type { KeyPath } from '../../config/document.ts';
import type { Harness } from '../../config/steering/harness-files.ts';
import { isRecord } from '../../core/text.ts';
import { STRICTNESS } from '../../policy/engine.ts';
import { type Effect, splitRule } from '../../policy/rule.ts';
import { actionsOfRule, type Restriction } from './policy-text.ts';
import type { Reading } from './reading.ts';
import { mayHoldKey } from './secrets.ts';
import { respelled } from './tool-spellings.ts';

export const WIDENS = 'An allow rule widens access, so it narrows nothing.';
export const HOLDS_KEY = 'It seems to hold a key, which must not enter the steering repository.';
/** Each restriction of a map repeats the later rules that lift it. */
const MOST_MAP_RULES = 1000;

const USUAL_LISTS: Record<string, Effect> = {
  'permissions.deny': 'deny',
  'permissions.ask': 'ask',
  'permissions.allow': 'allow',
};

const LISTS: Partial<Record<Harness, Record<string, Effect>>> = {
  'claude-code': USUAL_LISTS,
  cursor: USUAL_LISTS,
  oculus: { ...USUAL_LISTS, disallowedTools: 'deny', allowedTools: 'allow' },
  gemini: {
    'tools.exclude': 'deny',
    excludeTools: 'deny',
    'tools.allowed': 'allow',
    allowedTools: 'allow',
  },
};

function obstacleTo(effect: Effect, written: string, rules: string[]): string | undefined {
  if (effect === 'allow') return WIDENS;
  if (!splitRule(written)) return 'It is not a rule of the form Tool or Tool(pattern).';
  if (/^\s*mcp(?![a-z])/i.test(written))
    return 'Cedar can’t hold a rule on an MCP tool. It stays in the file.';
  if (rules.flatMap(actionsOfRule).length === 0)
    return 'Its tool is none of the built-in actions that a policy can name. It stays in the file.';
  return mayHoldKey(written) ? HOLDS_KEY : undefined;
}

function restrictionAt(
  reading: Reading,
  path: KeyPath,
  effect: Effect,
  written: string,
  rules: string[],
): Restriction[] {
  const obstacle = obstacleTo(effect, written, rules);
  if (obstacle) reading.leave(path, obstacle, written);
  return obstacle || effect === 'allow' ? [] : [{ ...reading.take(path), effect, written, rules }];
}

function fromLists(reading: Reading, harness: Harness): Restriction[] {
  return Object.entries(LISTS[harness] ?? {}).flatMap(([name, effect]) => {
    const list = name.split('.');
    const value = reading.at(list);
    const paths =
      typeof value === 'string' ? [list] : reading.keysAt(list).map((key) => [...list, key]);
    return paths.flatMap((path) => {
      const entry = reading.at(path);
      const written = isRecord(entry) && entry.tool ? oculusRule(entry as never) : entry;
      if (typeof written === 'string')
        return restrictionAt(reading, path, effect, written, respelled(written, harness));
      reading.leave(path, 'It is not a rule.');
      return [];
    });
  });
}

/** The last match wins. Neoism sorts the tools first, and opencode takes them as written. */
function fromMap(reading: Reading, at: string[], isSorted: boolean): Restriction[] {
  const within = (path: KeyPath): [name: string, path: KeyPath][] =>
    isRecord(reading.at(path))
      ? reading.keysAt(path).map((key) => [String(key), [...path, key]])
      : [['*', path]];
  if (reading.at(at) === undefined) return [];
  const tools = isSorted ? within(at).sort(([a], [b]) => (a < b ? -1 : 1)) : within(at);
  const entries = tools.flatMap(([tool, toolPath]) =>
    within(toolPath).flatMap(([glob, path]) => {
      const effect = reading.at(path);
      const rule = glob === '*' ? tool : `${tool}(${glob})`;
      if (effect === 'allow' || effect === 'ask' || effect === 'deny')
        return { effect: effect as Effect, rule, path, actions: actionsOfRule(rule) };
      reading.leave(path, 'Its value is none of allow, ask and deny.');
      return [];
    }),
  );
  if (entries.length > MOST_MAP_RULES) {
    reading.leave(at, `It has more than ${MOST_MAP_RULES} rules.`);
    return [];
  }
  const usable = entries.filter(({ rule }) => !mayHoldKey(rule));
  return entries.flatMap((entry, index) => {
    const { effect, rule, path, actions } = entry;
    if (!isSorted && effect !== 'allow' && /^bash\(.*\?/.test(rule)) {
      reading.leave(path, 'A policy has no "?" for one character of a command.', rule);
      return [];
    }
    const following = new Set(entries.slice(index + 1));
    const exceptions = usable.filter(
      (later) =>
        following.has(later) &&
        STRICTNESS[later.effect] < STRICTNESS[effect] &&
        later.actions.some((action) => actions.includes(action)),
    );
    return restrictionAt(reading, path, effect, rule, [rule]).map((found) => ({
      ...found,
      exceptions,
    }));
  });
}

function switchedOff(reading: Reading, at: string[]): Restriction[] {
  return reading.keysAt(at).flatMap((key) => {
    const path = [...at, key];
    const effect = reading.at(path) === false ? 'deny' : 'allow';
    return restrictionAt(reading, path, effect, String(key), [String(key)]);
  });
}

function fromCodex(reading: Reading): Restriction[] {
  const settings = [
    ['sandbox_mode', 'read-only', 'deny', 'Edit'],
    ['approval_policy', 'untrusted', 'ask', 'Bash'],
  ] as const;
  return settings.flatMap(([key, strict, effect, rule]) => {
    const written = `${key} = "${strict}"`;
    if (reading.at([key]) === strict)
      return { ...reading.take([key]), effect, written, rules: [rule], isWhole: true };
    if (reading.at([key]) !== undefined) reading.leave([key], `Only ${written} becomes a policy.`);
    return [];
  });
}

/** `root` is where the agent's settings are in the file. */
export function restrictionsIn(reading: Reading, harness: Harness, root: string[]): Restriction[] {
  if (harness === 'codex') return fromCodex(reading);
  if (harness !== 'neoism' && harness !== 'opencode') return fromLists(reading, harness);
  return [
    ...fromMap(reading, [...root, 'permission'], harness === 'neoism'),
    ...switchedOff(reading, [...root, 'tools']),
  ];
}
