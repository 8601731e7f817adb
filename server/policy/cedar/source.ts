// A steering repository's policies, as a source of rules.
import { join } from 'node:path';
import { isInside } from '../../core/paths.ts';
import type { Dialect } from '../../protocol/configuration.ts';
import { type Act, isFileAct } from '../act.ts';
import type { Boundaries } from '../built-in.ts';
import type { Anchors } from '../path-pattern.ts';
import type { Rule } from '../rule.ts';
import type { Opinion, RuleSource } from '../sources.ts';
import { TOOL_NAMES } from '../tool-names.ts';
import { ACTIONS, actionsOfAct, isBuiltIn } from './actions.ts';
import { type AtomMatcher, atomMatcher } from './atom-match.ts';
import type { Atom } from './atoms.ts';
import { argumentsOf, rememberingEvaluate } from './evaluator.ts';
import type { Forbid } from './policy-set.ts';

export interface Surroundings {
  bounds: Boundaries;
  /** Those of a rule that is in no project's file. */
  anchors: Anchors;
  /** The lineage of the skill that makes the calls. */
  skill?: string;
}

interface BoundPolicy extends Forbid {
  /** What it is called when none of its tests is the reason. */
  rule: Rule;
  tests: (Pick<Atom, 'name' | 'restricts'> & AtomMatcher)[];
  /** For the model, and for the sandbox to find files by. */
  listed: Rule[];
  concerns(act: Act, actions: string[]): boolean;
}

/** No call yet: the question is whether the model hears of the tool. */
const isOffer = (act: Act): boolean => act.kind === 'mcp' && !!act.source && !act.input;

function bind(forbid: Forbid, { bounds, anchors: usual }: Surroundings): BoundPolicy {
  const { annotations, actions, atoms, file, line } = forbid;
  const folder = join(bounds.project, annotations.get('folder') ?? '');
  const anchors = { ...usual, relative: [folder], slash: folder };
  const dialect = (annotations.get('dialect') ?? 'oxagen') as Dialect;
  const id = annotations.get('id') ?? 'without an id';
  const effect = annotations.has('decision') ? 'ask' : 'deny';
  const explanation = `That is the steering policy ${id}.`;
  const origin = { dialect, anchors, file, line, explanation, isBinding: true };

  const tools = (actions ?? []).map((action) => (isBuiltIn(action) ? ACTIONS[action][0] : action));
  const writes = !actions || tools.includes('Edit');
  const pathTool = !writes ? 'Read' : tools.length === 1 ? 'Edit' : '*';
  const tests = atoms.map((atom) => ({
    ...atom,
    ...atomMatcher(atom, { effect, pathTool }, origin, bounds),
  }));
  const kept = tests.filter(({ on, restricts }) => on === 'uses' && !restricts);
  const limit = forbid.skill && `tools: ${kept.map(({ rule }) => rule.text).join(', ')}`;
  const text = tools.join(', ') || limit || '*';
  const rule: Rule = {
    ...origin,
    effect,
    text,
    tool: '*',
    concerns: () => true,
    match: () => 'yes',
  };

  const isWorkedIn = isInside(folder, bounds.workspace);
  const isAsListed = isWorkedIn && atoms.every(({ restricts }) => restricts) && forbid.isPlain;
  const rules = tests.map((test) => test.rule);
  const whole = limit ? { ...rule, text: 'tools beyond this skill’s' } : rule;
  return {
    ...forbid,
    rule,
    tests,
    listed: [...rules, ...(atoms.some(({ restricts }) => restricts) ? [] : [whole])].map((each) =>
      isAsListed || limit ? each : { ...each, text: `${each.text} in some cases` },
    ),
    concerns: (act, own) =>
      (!actions || own.some((action) => actions.includes(action))) &&
      !(forbid.needsArguments && isOffer(act)) &&
      (isWorkedIn ||
        (isFileAct(act) &&
          [act.path, act.named ?? act.path].some((path) => isInside(folder, path)))),
  };
}

/** A whole script, or a word that may be nothing. "Everything but…" is not about these. */
const isTentative = (act: Act): boolean =>
  act.kind === 'run' || Boolean(isFileAct(act) ? act.isMissing : 'implied' in act && act.implied);

export function cedarSource(forbids: Forbid[], surroundings: Surroundings): RuleSource {
  const { bounds, skill } = surroundings;
  const policies = forbids.map((forbid) => bind(forbid, surroundings));
  const evaluate = rememberingEvaluate();

  function opinionsOn(act: Act): Opinion[] {
    const actions = actionsOfAct(act);
    const concerned = policies.filter((policy) => policy.concerns(act, actions));
    if (concerned.length === 0) return [];
    const tests = concerned.flatMap((policy) => policy.tests);
    const matches = tests.map((test) => test.match(act));
    const surely = tests.filter((_test, index) => matches[index] === 'yes');
    // Doubt can add a restriction, but never lift one.
    const maybe = tests.filter(({ restricts }, index) => restricts && matches[index] === 'maybe');

    function opinionsIf(holding: BoundPolicy['tests'], isDoubtful: boolean): Opinion[] {
      const holds = holding.map(({ name }) => name);
      const held = new Set(holding);
      const awake = concerned.filter(
        (each) => !each.isDormant || each.tests.some((test) => held.has(test)),
      );
      if (awake.length === 0) return [];
      const args = argumentsOf(act, bounds.project);
      const request = { args, holds, tool: TOOL_NAMES[act.tool]?.[0] ?? act.tool, skill };
      const verdicts = actions.map((action) => evaluate(awake, { ...request, action }));
      return awake.flatMap(({ key, rule, tests: own }): Opinion[] => {
        const error = verdicts.find(({ failing }) => failing.has(key))?.failing.get(key);
        if (error !== undefined) {
          const explanation = `${rule.explanation} It has an error, so it denies: ${error}.`;
          return [{ rule: { ...rule, effect: 'deny', explanation }, isDoubtful: false }];
        }
        if (!verdicts.some(({ forbidding }) => forbidding.has(key))) return [];
        const reason = own.find((test) => test.restricts && held.has(test));
        if (!reason && own.length > 0 && isTentative(act)) return [];
        return [{ rule: reason?.rule ?? rule, isDoubtful }];
      });
    }
    const doubts = maybe.length > 0 ? opinionsIf([...surely, ...maybe], true) : [];
    return [...opinionsIf(surely, false), ...doubts];
  }
  return { rules: policies.flatMap(({ listed }) => listed), opinionsOn };
}
