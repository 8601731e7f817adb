// Asks Cedar which policies forbid a request.
import { userInfo } from 'node:os';
import type { PolicyJson } from '@cedar-policy/cedar-wasm/web';
import { displayPath } from '../../core/paths.ts';
import { type Act, isFileAct, showHoles } from '../act.ts';
import { ARGUMENTS } from './actions.ts';
import { cedar } from './wasm.ts';

export interface Runnable {
  /** The same for the same text, and for no other. */
  key: string;
  /** With its atoms replaced. */
  json: PolicyJson;
  /** The attributes that it reads besides. */
  reads: Set<string>;
}

export interface Request {
  action: string;
  args: Record<string, string>;
  /** The names of the atoms that are true. */
  holds: string[];
  tool: string;
  skill?: string;
}

export interface Verdicts {
  forbidding: Set<string>;
  /** Cedar skips a policy that errors. The error's message, by the policy's key. */
  failing: Map<string, string>;
}

const PRINCIPAL = { type: 'Agent', id: 'oxagen' };
const parsedSets = new Set<string>();

/** Every set of names that `argumentsOf` can give for a built-in action. */
export const ARGUMENT_SHAPES = [
  [],
  ['command'],
  ['path'],
  ['path', 'pattern'],
  ['url'],
  ['subagent'],
];

export function argumentsOf(act: Act, project: string): Request['args'] {
  if (isFileAct(act)) {
    const { pattern } = act;
    return { path: showHoles(displayPath(project, act.path)), ...(pattern ? { pattern } : {}) };
  }
  if (act.kind === 'exec') return { command: showHoles(act.argv.join(' ')) };
  if (act.kind === 'run') return { command: act.command };
  if (act.kind === 'fetch') return { url: act.url };
  if (act.kind === 'mcp') {
    const given = ARGUMENTS.map((name) => [name, act.input?.[name]]);
    return Object.fromEntries(given.filter(([, value]) => typeof value === 'string'));
  }
  return act.kind === 'subagent' ? { subagent: act.name } : {};
}

function parsedSetOf(policies: Runnable[]): string {
  const id = policies.map(({ key }) => key).join();
  if (parsedSets.has(id)) return id;
  const staticPolicies = Object.fromEntries(policies.map(({ key, json }) => [key, json]));
  const answer = cedar().preparsePolicySet(id, { staticPolicies });
  if (answer.type === 'failure') throw new Error(answer.errors[0]?.message);
  parsedSets.add(id);
  return id;
}

export function evaluate(
  policies: Runnable[],
  { action, args, holds, tool, skill }: Request,
): Verdicts {
  // An account can have no name, and asking for it then throws.
  const isAsked = policies.some(({ reads }) => reads.has('principal.operator'));
  const attrs = {
    operator: isAsked ? userInfo().username : '',
    runtime: 'local',
    harness: 'oxagen',
  };
  const answer = cedar().statefulIsAuthorized({
    principal: PRINCIPAL,
    action: { type: 'Action', id: action.toWellFormed() },
    resource: { type: 'Target', id: 'call' },
    context: {
      args: Object.fromEntries(
        Object.entries(args).map(([name, value]) => [name, value.toWellFormed()]),
      ),
      holds,
      approval: { granted: false },
      harness_tool: tool,
      ...(skill ? { skill } : {}),
    },
    entities: [{ uid: PRINCIPAL, attrs, parents: [] }],
    preparsedPolicySetId: parsedSetOf(policies),
  });
  if (answer.type === 'failure') throw new Error(answer.errors[0]?.message);
  const { reason, errors } = answer.response.diagnostics;
  const failing = new Map(errors.map(({ policyId, error }) => [policyId, error.message]));
  return { forbidding: new Set(reason), failing };
}

/** A search asks about thousands of files that differ in nothing that the policies read. */
export function rememberingEvaluate(): typeof evaluate {
  const known = new Map<string, Verdicts>();
  return (policies, request) => {
    const args = Object.entries(request.args).map(([name, value]) =>
      policies.some(({ reads }) => reads.has(`context.args.${name}`)) ? [name, value] : name,
    );
    const identity = JSON.stringify([policies.map(({ key }) => key), { ...request, args }]);
    const verdicts = known.get(identity) ?? evaluate(policies, request);
    known.set(identity, verdicts);
    return verdicts;
  };
}
