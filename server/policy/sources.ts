// Each dialect resolves its own rules. The engine then weighs what the sources say.
import { isInside } from '../core/paths.ts';
import { isRecord } from '../core/text.ts';
import { type Act, isFileAct } from './act.ts';
import { type Effect, type Rule, type RuleOrigin, ruleOf, splitRule } from './rule.ts';
import { namesTool } from './tool-names.ts';

export interface Opinion {
  rule: Rule;
  /** It depends on something that can't be known before the command runs. */
  isDoubtful: boolean;
}

export interface RuleSource {
  rules: Rule[];
  opinionsOn(act: Act): Opinion[];
  /** What takes the mode's place when no rule has an opinion. */
  defaultsFor?(act: Act): Rule[];
}

/** Every rule that matches has its say. */
export function listSource(rules: Rule[]): RuleSource {
  const concerned = new Map<string, Rule[]>();
  return {
    rules,
    opinionsOn(act) {
      const opinions: Opinion[] = [];
      const sort = [
        act.kind,
        act.tool,
        'implied' in act && act.implied,
        act.kind === 'mcp' && act.name,
      ].join();
      const relevant = concerned.get(sort) ?? rules.filter((rule) => rule.concerns(act));
      concerned.set(sort, relevant);
      for (const rule of relevant) {
        const match = rule.match(act);
        if (match !== 'no') opinions.push({ rule, isDoubtful: match === 'maybe' });
      }
      return opinions;
    },
  };
}

/** As in Neoism, the last match wins. A doubtful one can't hide an earlier restriction. */
export function lastMatchSource(rules: Rule[]): RuleSource {
  const all = listSource(rules);
  return {
    rules,
    opinionsOn(act) {
      const opinions = all.opinionsOn(act);
      return opinions.slice(
        Math.max(
          0,
          opinions.findLastIndex(({ isDoubtful }) => !isDoubtful),
        ),
      );
    },
  };
}

/** The rules of a Neoism permission map, with tools sorted as Neoism sorts them, so `*` is first. */
export function rulesOfMap(
  map: unknown,
  originOf: (path: string[]) => RuleOrigin,
  isOutside: (path: string) => boolean,
): Rule[] {
  const entries = (value: unknown, at: string[]): [string, unknown, string[]][] =>
    isRecord(value)
      ? Object.entries(value).map(([key, inner]) => [key, inner, [...at, key]])
      : [['*', value, at]];
  if (map === undefined) return [];
  return entries(map, [])
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, patterns, at]) =>
      entries(patterns, at).flatMap(([glob, effect, path]) => {
        const isExternal = name === 'external_directory';
        const pattern = glob === '*' ? undefined : glob.replace(/^\*\*\//, '');
        const text = pattern ? `${name}(${glob})` : name;
        const rule = ruleOf(effect as Effect, text, originOf(path), {
          tool: isExternal ? '*' : name,
          pattern,
        });
        if (!rule) return [];
        // A map's `"*": "deny"` is about whole calls, and is undone by `"bash": "allow"`.
        const applies = (act: Act): boolean => {
          if (isExternal) return isFileAct(act) && isOutside(act.path);
          return (
            act.kind !== 'run' &&
            !(!pattern && (name === '*' || act.kind === 'exec') && 'implied' in act && act.implied)
          );
        };
        return { ...rule, match: (act: Act) => (applies(act) ? rule.match(act) : 'no') };
      }),
    );
}

export interface Limit {
  only?: string[];
  never: string[];
}

/** Whether a limit leaves the model any use of a tool. */
export function limitKeeps({ only, never }: Limit, id: string): boolean {
  const lists = (texts: string[], isWhole: boolean): boolean =>
    texts.some((text) => {
      const { tool = '', pattern } = splitRule(text) ?? {};
      return namesTool(tool, id) && !(isWhole && pattern);
    });
  return !lists(never, true) && (only === undefined || lists(only, false));
}

/** What a tool's own pattern is about, rather than a whole script or a side effect. */
export const isOwnAct = (act: Act): boolean =>
  act.kind !== 'run' &&
  !('implied' in act && act.implied) &&
  !(isFileAct(act) && act.tool === 'bash');

/** The patterns of a limit, such as `Bash(git diff *)`: a tool listed with them may do no more. */
export function limitSource({ only = [], never }: Limit, origin: RuleOrigin): RuleSource {
  const compile = (effect: Effect, texts: string[]): Rule[] =>
    texts.flatMap((text) => ruleOf(effect, text, origin) ?? []);
  const permitted = compile('allow', only);
  const beyond = compile('deny', [
    ...new Set(permitted.flatMap(({ tool, pattern }) => (pattern ? tool : []))),
  ]).map(
    (rule): Rule => ({
      ...rule,
      text: `tools: ${only.join(', ')}`,
      match(act) {
        return isOwnAct(act) &&
          permitted.every((each) => !each.concerns(act) || each.match(act) !== 'yes')
          ? rule.match(act)
          : 'no';
      },
    }),
  );
  return listSource([...compile('deny', never).filter(({ pattern }) => pattern), ...beyond]);
}

/** A rule may name the project by its absolute path. What that restricts is restricted in a copy too. */
export function asAtOrigin(sources: RuleSource[], copy: string, origin: string): RuleSource {
  return {
    rules: [],
    opinionsOn(act) {
      if (!isFileAct(act) || !isInside(copy, act.path)) return [];
      const moved = { ...act, path: origin + act.path.slice(copy.length), named: undefined };
      return sources
        .flatMap((source) => source.opinionsOn(moved))
        .filter(({ rule }) => rule.effect !== 'allow' && /^[/~]|^[a-z]:/i.test(rule.pattern ?? ''));
    },
  };
}
