// Asks Cedar which policies forbid an act.
import { userInfo } from 'node:os';
import {
  type PolicyJson,
  preparsePolicySet,
  statefulIsAuthorized,
} from '@cedar-policy/cedar-wasm/nodejs';
import { displayPath } from '../../core/paths.ts';
import { type Act, isFileAct, showHoles } from '../act.ts';
import { TOOL_NAMES } from '../tool-names.ts';

export interface Verdicts {
  forbidding: Set<string>;
  /** Cedar skips a policy that errors. The error's message, by the policy's key. */
  failing: Map<string, string>;
}

const PRINCIPAL = { type: 'Agent', id: 'oxagen' };
let setsMade = 0;

function argumentsOf(act: Act, project: string): Record<string, string> {
  if (isFileAct(act)) {
    const { pattern } = act;
    return { path: showHoles(displayPath(project, act.path)), ...(pattern ? { pattern } : {}) };
  }
  if (act.kind === 'exec') return { command: showHoles(act.argv.join(' ')) };
  if (act.kind === 'run') return { command: act.command };
  if (act.kind === 'fetch') return { url: act.url };
  return act.kind === 'subagent' ? { subagent: act.name } : {};
}

export class Evaluator {
  private readonly id = `set ${setsMade++}`;

  /** `reads` are the attributes whose values can change an answer. */
  constructor(
    policies: Record<string, PolicyJson>,
    private readonly reads: Set<string>,
  ) {
    const answer = preparsePolicySet(this.id, { staticPolicies: policies });
    if (answer.type === 'failure') throw new Error(answer.errors[0]?.message);
  }

  /** For one run. A search asks about thousands of files that differ in nothing that matters. */
  asker(project: string, skill?: string): (act: Act, action: string, holds: string[]) => Verdicts {
    const operator = this.reads.has('principal.operator') ? userInfo().username : '';
    const attrs = { operator, runtime: 'local', harness: 'oxagen' };
    const known = new Map<string, Verdicts>();
    return (act, action, holds) => {
      const args = argumentsOf(act, project);
      const telling = Object.entries(args).map(([name, value]) =>
        this.reads.has(`context.args.${name}`) ? [name, value] : name,
      );
      const key = JSON.stringify([action, act.tool, holds, telling]);
      const earlier = known.get(key);
      if (earlier) return earlier;
      const answer = statefulIsAuthorized({
        principal: PRINCIPAL,
        action: { type: 'Action', id: action.toWellFormed() },
        resource: { type: 'Target', id: 'call' },
        context: {
          args: Object.fromEntries(
            Object.entries(args).map(([name, value]) => [name, value.toWellFormed()]),
          ),
          holds,
          approval: { granted: false },
          harness_tool: TOOL_NAMES[act.tool]?.[0] ?? act.tool,
          ...(skill ? { skill } : {}),
        },
        entities: [{ uid: PRINCIPAL, attrs, parents: [] }],
        preparsedPolicySetId: this.id,
      });
      if (answer.type === 'failure') throw new Error(answer.errors[0]?.message);
      const { reason, errors } = answer.response.diagnostics;
      const failing = new Map(errors.map(({ policyId, error }) => [policyId, error.message]));
      const verdicts = { forbidding: new Set(reason), failing };
      known.set(key, verdicts);
      return verdicts;
    };
  }
}
