// Answers a policy's tests of commands and paths with the rule engine's own matchers.
import { displayPath, isInside, withSlashes } from '../../core/paths.ts';
import { type Act, isFileAct } from '../act.ts';
import { type Boundaries, isOutside } from '../built-in.ts';
import { type Effect, type Rule, type RuleOrigin, ruleOf, splitRule } from '../rule.ts';
import { isOwnAct, rulesOfMap } from '../sources.ts';
import { namesTool } from '../tool-names.ts';
import { best, type Match, matchWithHoles, worst } from '../wildcard.ts';
import type { Atom } from './atoms.ts';

export interface AtomMatcher {
  /** The rule that says the same, for reasons, the model and the sandbox. */
  rule: Rule;
  match(act: Act): Match;
}

const sure = (isMatch: boolean): Match => (isMatch ? 'yes' : 'no');

const matchOf = (rule: Rule, act: Act): Match => (rule.concerns(act) ? rule.match(act) : 'no');

/** Cedar's `like`, in which a star can also be meant literally. */
function like(pieces: string[], text: string): Match {
  const plain = (each: string): string => each.replaceAll('*', '\x02');
  return matchWithHoles(pieces.map(plain).join('*'), plain(text));
}

function commandMatch(pieces: string[], rule: Rule, act: Act): Match {
  const [start = ''] = pieces;
  const restricts = rule.effect !== 'allow';
  if (act.kind === 'run') {
    // Otherwise `git *` would be about everything that follows a first git command.
    const isAboutScript = !restricts || start === '';
    return sure(
      (isAboutScript && like(pieces, act.command) === 'yes') ||
        (restricts && matchOf(rule, act) === 'yes'),
    );
  }
  if (act.kind !== 'exec') return 'no';
  const namesVariables = /^\w+=/.test(start);
  const text = [...(namesVariables ? act.assignments : []), ...act.argv].join(' ');
  const isAsWritten = like(pieces, text) === 'yes';
  if (!restricts) return sure(isAsWritten && (namesVariables || !act.isAltered));
  return isAsWritten ? 'yes' : matchOf(rule, act);
}

/** The project's own path must not make `*test*` true of every file in it. */
function pathMatch(pieces: string[], { effect, anchors }: Rule, act: Act): Match {
  if (!isFileAct(act)) return 'no';
  const fold = (text: string): string => (anchors.ignoresCase ? text.toLowerCase() : text);
  const [root = ''] = anchors.relative;
  const isAbsolute = /^(\/|[a-z]:\/)/i.test(pieces[0] ?? '');
  const matches = [act.path, act.named ?? act.path].map((path) => {
    const relative = !isAbsolute && isInside(root, path) && displayPath(root, path);
    const spellings = relative ? [relative, `./${relative}`] : [withSlashes(path)];
    return best(spellings.map((each) => like(pieces.map(fold), fold(each))));
  });
  return effect === 'allow' ? worst(matches) : best(matches);
}

/** Only its server knows what an MCP tool's argument means, so it is compared as text. */
const inputMatch = (pieces: string[], given: unknown): Match =>
  typeof given === 'string' ? like(pieces, given) : 'no';

/** As a tool limit means it: the call is of that tool, and stays within the pattern. */
function useMatch(rule: Rule, act: Act): Match {
  const names = act.kind === 'mcp' ? [act.name, ...(act.spellings ?? [])] : [act.tool];
  const isWithin = !rule.pattern || !isOwnAct(act) || matchOf(rule, act) === 'yes';
  return sure(isWithin && names.some((name) => namesTool(rule.tool, name)));
}

/** `effect` is the policy's. `pathTool` names the tool whose paths it is about. */
export function atomMatcher(
  atom: Atom,
  { effect, pathTool }: { effect: Effect; pathTool: string },
  origin: RuleOrigin,
  bounds: Boundaries,
): AtomMatcher {
  const compile = (as: Effect, text: string, parts = splitRule(text)): Rule =>
    ruleOf(as, text, origin, parts) as Rule;
  if ('pieces' in atom) {
    const { pieces, on, restricts } = atom;
    const parts = { tool: on === 'command' ? 'Bash' : pathTool, pattern: pieces.join('*') };
    const rule = compile(restricts ? effect : 'allow', `${parts.tool}(${parts.pattern})`, parts);
    const match = on === 'command' ? commandMatch : pathMatch;
    return {
      rule,
      match: (act) =>
        act.kind === 'mcp' ? inputMatch(pieces, act.input?.[on]) : match(pieces, rule, act),
    };
  }
  const { tool = '', pattern = '*' } = splitRule(atom.rule) ?? {};
  // What lifts a deny in any spelling is a later ask, and a bare ask covers less than a deny.
  const as = atom.on !== 'matches' ? 'allow' : atom.restricts ? effect : 'ask';
  const [mapped] =
    origin.dialect === 'neoism' && atom.on !== 'uses'
      ? rulesOfMap(
          { [tool]: { [pattern]: as } },
          () => origin,
          (path) => isOutside(path, bounds),
        )
      : [];
  const rule = mapped ?? compile(as, atom.rule);
  return {
    rule: { ...rule, effect: atom.restricts ? effect : 'allow' },
    match: (act) => (atom.on === 'uses' ? useMatch : matchOf)(rule, act),
  };
}
