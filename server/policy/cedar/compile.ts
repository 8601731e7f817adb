// Parses policy files with Cedar's own engine, for a run and for the editor alike.
import type { DetailedError, PolicyJson, TypeAndId } from '@cedar-policy/cedar-wasm/web';
import { splitRule } from '../rule.ts';
import { ARGUMENTS, isBuiltIn } from './actions.ts';
import { type Conditions, takeApart } from './atoms.ts';
import type { Statement } from './text.ts';
import { cedar } from './wasm.ts';

/** Offsets are into the file. */
export interface Flaw {
  start: number;
  end: number;
  message: string;
}

/** Cedar counts bytes of the one policy. */
export function flawOf({ text, start }: Statement, error: DetailedError): Flaw {
  const [place] = error.sourceLocations ?? [];
  const offset = (bytes: number): number =>
    start + Buffer.from(text).subarray(0, bytes).toString().length;
  const message = [error.message, place?.label, error.help].filter(Boolean).join(': ');
  return {
    start: offset(place?.start ?? 0),
    end: offset(place?.end ?? Infinity),
    message: `${message.replace(/^failed to parse \w+ from string: |^for policy `[^`]*`, /, '')}.`,
  };
}

const ATTRIBUTES = [
  ...['operator', 'runtime', 'harness'].map((name) => `principal.${name}`),
  ...['args', 'approval', 'approval.granted', 'harness_tool', 'skill'].map(
    (name) => `context.${name}`,
  ),
  ...ARGUMENTS.map((name) => `context.args.${name}`),
];
const TYPES = { principal: 'Agent', action: 'Action', resource: 'Target' } as const;

type Part = keyof typeof TYPES;

function entitiesIn(scope: PolicyJson[Part]): TypeAndId[] | undefined {
  const named = 'entities' in scope ? scope.entities : 'entity' in scope && [scope.entity];
  return named ? named.map((uid) => ('__entity' in uid ? uid.__entity : uid)) : undefined;
}

/** Undefined when it is about every action. */
export const actionsIn = ({ action }: PolicyJson): string[] | undefined =>
  entitiesIn(action)?.map(({ id }) => id);

/** Cedar finds no fault with a test that no request can pass. The policy would just forbid nothing. */
function impossibleIn({ json, sought }: Parsed): string | undefined {
  for (const [part, type] of Object.entries(TYPES) as [Part, string][]) {
    const scope = json[part];
    const types =
      'entity_type' in scope ? [scope.entity_type] : entitiesIn(scope)?.map((uid) => uid.type);
    const other = types?.find((each) => each !== type);
    if (other) return `The ${part} is of the type ${type}, never ${other}.`;
  }
  if (entitiesIn(json.resource)?.some(({ id }) => id !== 'call'))
    return 'The resource is always Target::"call". Test context.args.path for a file.';
  const absent = [...sought].find(
    (name) => /^(principal|action|resource|context)\./.test(name) && !ATTRIBUTES.includes(name),
  );
  if (!absent) return undefined;
  const holder = absent.slice(0, absent.lastIndexOf('.') + 1);
  const others = ATTRIBUTES.filter((name) => name.startsWith(holder));
  return `No call has ${absent}.${others.length > 0 ? ` A call can have ${others.join(', ')}.` : ''}`;
}

function misuseIn({ json, atoms }: Parsed, { annotations }: Statement): string | undefined {
  const decision = annotations.get('decision');
  if (decision !== undefined && (decision !== 'require_approval' || json.effect !== 'forbid'))
    return 'The only decision is @decision("require_approval"), on a forbid.';
  if (annotations.get('id')?.startsWith('grant.'))
    return 'Ids that start with "grant." are reserved.';
  if (!/^(claude|neoism|oculus|oxagen)$/.test(annotations.get('dialect') ?? 'oxagen'))
    return '@dialect is one of claude, neoism, oculus and oxagen.';
  const [notRule] = atoms.flatMap((atom) => ('rule' in atom && !splitRule(atom.rule) ? atom : []));
  if (notRule) return `"${notRule.rule}" is not a rule of the form Tool or Tool(pattern).`;
  // A mistyped action would silently forbid nothing.
  const unknown = actionsIn(json)?.find((id) => !isBuiltIn(id) && /^builtin_|^(?!.+__.)/.test(id));
  return unknown && `There is no action "${unknown}". It is a builtin__ one, or server__tool.`;
}

export type Parsed = Conditions & { json: PolicyJson };

/** `key` tells it from the other policies of a run. */
export function parseStatement(statement: Statement, key = ''): Parsed | { flaw: Flaw } {
  const answer = cedar().policyToJson(statement.text);
  if (answer.type === 'failure')
    return { flaw: flawOf(statement, answer.errors[0] as DetailedError) };
  const parsed = { json: answer.json, ...takeApart(answer.json.conditions, key) };
  const message = misuseIn(parsed, statement) ?? impossibleIn(parsed);
  const { start, text } = statement;
  return message ? { flaw: { start, end: start + text.length, message } } : parsed;
}
