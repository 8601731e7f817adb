// Weighs what every source says of every part of a call.

import { displayPath, type Environment } from '../core/paths.ts';
import type { Action, FileFinder, Policy, Ruling } from '../core/policy.ts';
import { shorten } from '../core/text.ts';
import type { Decision } from '../protocol/log.ts';
import type { Mode } from '../protocol/modes.ts';
import { type Act, isFileAct, showHoles } from './act.ts';
import { type Boundaries, concernOf, names } from './built-in.ts';
import { modeDefault, needOf } from './modes.ts';
import { proposeRule } from './proposal.ts';
import type { Rule } from './rule.ts';
import type { RuleSource } from './sources.ts';
import { plainSpelling } from './spelling.ts';

export interface PolicyParts {
  /** Asked for each call, because a person can add rules and change the mode while a turn runs. */
  sources(): RuleSource[];
  mode(): Mode;
  bounds: Boundaries;
  /** What commands will run with. */
  env: Environment;
  finder: FileFinder;
}

interface Verdict extends Decision {
  act: Act;
  /** An allow rule could lift this question. */
  isLiftable?: boolean;
}

export const STRICTNESS: Record<Decision['verdict'], number> = { allow: 0, ask: 1, deny: 2 };

/** Among equals, a rule's reason is more use than the mode's, and least use is that it may read. */
const weight = ({ verdict, cause, act }: Verdict): number =>
  3 * STRICTNESS[verdict] + (cause === 'mode' ? Number(needOf(act) !== 'reading') : 2);

function subjectOf(act: Act, root: string): string {
  if (act.kind === 'exec') return `\`${shorten(showHoles(act.argv.join(' ')), 200)}\``;
  if (!isFileAct(act)) return 'this call';
  return `${act.kind === 'read' ? 'reading' : 'changing'} ${showHoles(displayPath(root, act.path))}`;
}

function plainlySpelled(act: Act): Act {
  if (process.platform === 'linux' || !isFileAct(act)) return act;
  return { ...act, path: plainSpelling(act.path), named: act.named && plainSpelling(act.named) };
}

let scriptReader: Promise<typeof import('./shell/script.ts')> | undefined;

export function createPolicy({
  sources,
  mode: currentMode,
  bounds,
  env,
  finder,
}: PolicyParts): Policy {
  function byRule(act: Act, rule: Rule, verdict: Decision['verdict'], says: string): Verdict {
    const { text, file, line, explanation } = rule;
    const where = file ? ` (${displayPath(bounds.project, file)}:${line})` : '';
    const reason = `The rule ${text}${where} ${says} ${subjectOf(act, bounds.workspace)}.${explanation ? ` ${explanation}` : ''}`;
    return { act, verdict, cause: text, reason, rule: text, file, line };
  }

  /** Deny, then doubt about a deny, then a specific ask, an allow, a catch-all ask, and the mode. */
  function judge(given: Act, mode: Mode, all: RuleSource[], blanket?: Rule): Verdict | undefined {
    const act = plainlySpelled(given);
    const opinions = all.flatMap((source) => source.opinionsOn(act));
    const find = (
      effect: Rule['effect'],
      test: (rule: Rule, isDoubtful: boolean) => boolean,
    ): Rule | undefined =>
      opinions.find(({ rule, isDoubtful }) => rule.effect === effect && test(rule, isDoubtful))
        ?.rule;

    const denial = find('deny', (_rule, isDoubtful) => !isDoubtful);
    if (denial) return byRule(act, denial, 'deny', 'forbids');
    const isImplied = act.kind === 'run' || ('implied' in act && act.implied);
    const usual: Verdict | undefined = isImplied
      ? undefined
      : { act, cause: 'mode', ...modeDefault(act, mode), isLiftable: true };
    if (mode === 'readonly' && usual?.verdict === 'deny') return usual;
    const doubt = find('deny', () => true);
    if (doubt) return byRule(act, doubt, 'ask', 'might forbid what can’t be known before it runs:');
    const defaults = all.flatMap((source) => source.defaultsFor?.(act) ?? []);
    const byDefault = (effect: Rule['effect']): Rule | undefined =>
      defaults.find((rule) => rule.effect === effect);
    const unlisted = !find('allow', () => true) && byDefault('deny');
    if (unlisted) return byRule(act, unlisted, 'deny', 'forbids');
    const approval = find('ask', ({ isBinding = false }) => isBinding);
    if (approval) return byRule(act, approval, 'ask', 'asks before');
    if (mode === 'bypass') return usual;

    // An MCP tool's name is all the pattern that its rule can have.
    const question = find(
      'ask',
      ({ pattern, tool }) => pattern !== undefined || /^mcp__[^*]+__[^*]/i.test(tool),
    );
    if (question) return byRule(act, question, 'ask', 'asks before');
    const concern = concernOf(act, bounds);
    const allowance =
      find('allow', (rule, isDoubtful) => !isDoubtful && (!concern || names(rule, concern))) ??
      blanket;
    if (allowance) return isImplied ? undefined : byRule(act, allowance, 'allow', 'allows');
    if (concern && usual?.verdict !== 'deny')
      return { act, verdict: 'ask', ...concern, isLiftable: true };
    const catchAll = isImplied ? undefined : find('ask', () => true);
    const asking = catchAll ?? (usual?.verdict === 'deny' ? undefined : byDefault('ask'));
    if (asking) return { ...byRule(act, asking, 'ask', 'asks before'), isLiftable: true };
    const allowing = mode !== 'readonly' && !byDefault('ask') && byDefault('allow');
    return allowing ? byRule(act, allowing, 'allow', 'allows') : usual;
  }

  async function actsOf(
    tool: string,
    action: Action,
    mode: Mode,
    all: RuleSource[],
  ): Promise<Act[]> {
    if (action.kind !== 'run') return [{ ...action, tool }];
    const restricts = (test: (rule: Rule) => boolean): boolean =>
      all.some(({ rules }) => rules.some((rule) => rule.effect !== 'allow' && test(rule)));
    // With nothing that could object, there is no need to load the parser.
    if (
      mode === 'bypass' &&
      !restricts(({ effect, isBinding = false }) => effect === 'deny' || isBinding)
    )
      return [];
    scriptReader ??= import('./shell/script.ts');
    const { readScript } = await scriptReader;
    const guardsPaths = restricts(({ pattern, isBinding = false }) => !!pattern || isBinding);
    const anyRead: Act = { kind: 'read', path: bounds.workspace, implied: true, tool };
    const guardsReads = restricts((rule) => rule.isBinding || rule.concerns(anyRead));
    const parts = await readScript(action.command, {
      bounds,
      env,
      finder,
      guardsPaths,
      guardsReads,
    });
    return [action, ...parts].map((act) => ({ ...act, tool }));
  }

  /** A search is stopped rather than asked about, because the grep tool can skip the file. */
  function pointedToGrep(verdict: Verdict): Verdict {
    const { act } = verdict;
    if (!(act.kind === 'read' && act.isSwept && verdict.verdict !== 'allow')) return verdict;
    const advice = 'Use the grep tool, which skips it, or leave it out of the command.';
    return {
      ...verdict,
      verdict: 'deny',
      reason: `${verdict.reason} This command would read it. ${advice}`,
    };
  }

  function ruling(verdicts: Verdict[], mode: Mode): Ruling {
    const [strictest] = verdicts.toSorted((a, b) => weight(b) - weight(a));
    if (!strictest)
      return { verdict: 'allow', cause: 'mode', reason: `The ${mode} mode allows it.` };
    const { act: _act, isLiftable: _isLiftable, ...decision } = strictest;
    if (decision.verdict !== 'ask') return decision;
    const proposal = verdicts
      .filter(({ verdict }) => verdict === 'ask')
      .map(({ act, isLiftable, cause }) =>
        isLiftable
          ? proposeRule(act, bounds.project, cause === 'destructive' || cause === 'memory')
          : undefined,
      );
    return proposal.includes(undefined)
      ? decision
      : { ...decision, proposal: [...new Set(proposal as string[])] };
  }

  return {
    async decide(tool, actions) {
      const mode = currentMode();
      const all = sources();
      const acts = (
        await Promise.all(actions.map((action) => actsOf(tool, action, mode, all)))
      ).flat();
      // A rule that spells out a whole script allows each part of it.
      const blanket = acts
        .filter(({ kind }) => kind === 'run')
        .flatMap((act) => all.flatMap((source) => source.opinionsOn(act)))
        .find(({ rule }) => rule.effect === 'allow')?.rule;
      return ruling(
        acts.flatMap((act) => judge(act, mode, all, blanket) ?? []).map(pointedToGrep),
        mode,
      );
    },
    async onlyReads(command) {
      scriptReader ??= import('./shell/script.ts');
      return (await scriptReader).onlyReads(command, bounds, env);
    },
    decideRead(tool, place) {
      const mode = currentMode();
      const verdict = judge({ kind: 'read', ...place, tool }, mode, sources());
      return ruling(verdict ? [verdict] : [], mode);
    },
  };
}
