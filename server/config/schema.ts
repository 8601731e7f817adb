// Reads schemas/ at run time, for what a compiled validator can't say.
import type { ValidateFunction } from 'ajv';
import { isRecord } from '../core/text.ts';
import type { KeyPath } from './document.ts';
import schemas from './generated/schemas.json' with { type: 'json' };

export type Suggestion = 'model' | 'tool' | 'agent' | 'rule' | 'script' | 'instructions';

export interface Schema {
  $ref?: string;
  title?: string;
  description?: string;
  type?: string | string[];
  enum?: string[];
  pattern?: string;
  default?: unknown;
  properties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  items?: Schema;
  /** The key is understood, but nothing acts on it. */
  inactive?: boolean;
  /** The value can run code or redirect a key, so it waits for approval. */
  needsTrust?: boolean;
  /** What a value, or each key of a map, names. */
  suggests?: Suggestion;
  keysSuggest?: Suggestion;
  /** The variables that set it, the last winning, when they aren't just OXAGEN_ and the key. */
  variables?: string[];
}

const VALIDATORS = {
  settings: () => import('./generated/settings.js'),
  config: () => import('./generated/config.js'),
  claude: () => import('./generated/claude.js'),
  mcp: () => import('./generated/mcp.js'),
  neoism: () => import('./generated/neoism.js'),
  'neoism-agent': () => import('./generated/neoism-agent.js'),
  oculus: () => import('./generated/oculus.js'),
  prd: () => import('./generated/prd.js'),
  agent: () => import('./generated/agent.js'),
  command: () => import('./generated/command.js'),
  rule: () => import('./generated/rule.js'),
  skill: () => import('./generated/skill.js'),
  server: () => import('./generated/server.js'),
  record: () => import('./generated/record.js'),
  workspace: () => import('./generated/workspace.js'),
  governance: () => import('./generated/governance.js'),
  'server-tools': () => import('./generated/server-tools.js'),
} satisfies Record<string, () => Promise<{ validate: ValidateFunction }>>;

/** The name of a file in schemas/. */
export type Format = keyof typeof VALIDATORS;

const loaded = new Map<Format, ValidateFunction>();

export async function validatorOf(format: Format): Promise<ValidateFunction> {
  const validate = loaded.get(format) ?? (await VALIDATORS[format]()).validate;
  loaded.set(format, validate);
  return validate;
}

/** The member at `path`, if there is one. Inherited names such as "constructor" are not members. */
export function memberAt(value: unknown, path: KeyPath): unknown {
  return path.reduce<unknown>((parent, key) => {
    const isContainer = typeof parent === 'object' && parent !== null;
    return isContainer && Object.hasOwn(parent, key) ? Reflect.get(parent, key) : undefined;
  }, value);
}

function resolved(schema: Schema): Schema {
  const { $ref, ...own } = schema;
  if (!$ref) return schema;
  const [file = '', pointer = ''] = $ref.split('#');
  return {
    ...resolved(memberAt(schemas, [file, ...pointer.split('/').slice(1)]) as Schema),
    ...own,
  };
}

export const schemaOf = (format: Format): Schema => resolved({ $ref: `${format}.schema.json` });

/** Undefined for a member that the schema doesn't describe. */
export function childSchema(schema: Schema, key: string | number): Schema | undefined {
  const named = memberAt(schema.properties, [key]) ?? schema.additionalProperties;
  const child = typeof key === 'number' ? schema.items : named;
  return isRecord(child) ? resolved(child) : undefined;
}

export function schemaAt(format: Format, path: KeyPath): Schema | undefined {
  return path.reduce<Schema | undefined>(
    (schema, key) => schema && childSchema(schema, key),
    schemaOf(format),
  );
}

/** A schema's named keys, each with its own schema. */
export function propertiesOf(schema: Schema): [string, Schema][] {
  return Object.entries(schema.properties ?? {}).map(([key, child]) => [key, resolved(child)]);
}

export const allowsType = (schema: Schema | undefined, type: string): boolean =>
  [schema?.type].flat().includes(type);
