import { Failure } from '../core/failure.ts';
import type { Environment } from '../core/paths.ts';
import type { Settings } from './generated/settings.js';
import { complaintOf } from './schema-check.ts';
import { FORMATS } from './settings-file.ts';

/** Where the manual's name differs from OXAGEN_ and the key. */
const VARIABLES: Record<string, string | undefined> = {
  $schema: undefined,
  model: undefined,
  workerModel: 'OXAGEN_MODEL',
};

function variableFor(key: string): string | undefined {
  if (Object.hasOwn(VARIABLES, key)) return VARIABLES[key];
  return `OXAGEN_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}

/** Checks one scalar setting that was given as text. `origin` names the flag or variable. */
export function settingFromText(key: string, text: string, origin: string): Settings {
  const { schema, validate } = FORMATS.settings;
  const isNumeric = /^(number|integer)$/.test(String(schema.properties?.[key]?.type));
  const settings = { [key]: isNumeric && Number.isFinite(Number(text)) ? Number(text) : text };
  validate(settings);
  const [error] = validate.errors ?? [];
  if (!error) return settings;
  throw new Failure({
    code: 'settings',
    message: `${origin} ${complaintOf(error)}, but it is "${text}".`,
    hint: 'Correct it, or leave it out.',
  });
}

export function settingsFromVariables(env: Environment): Settings[] {
  return Object.entries(FORMATS.settings.schema.properties ?? {}).flatMap(([key, schema]) => {
    const isScalar = schema.type !== 'object' && schema.type !== 'array';
    const variable = isScalar && !schema.inactive ? variableFor(key) : undefined;
    const text = variable && env[variable]?.trim();
    return variable && text ? [settingFromText(key, text, variable)] : [];
  });
}

/** Fills in `${NAME}` and `${NAME:-fallback}` in every string. `onUnset` hears of the rest. */
export function expandVariables<Value>(
  value: Value,
  env: Environment,
  onUnset: (name: string) => void,
): Value {
  const expand = (text: string): string =>
    text.replace(/\$\{(\w+)(?::-([^}]{0,4096}))?\}/g, (_whole, name: string, fallback?: string) => {
      const found = Object.hasOwn(env, name) ? env[name] : undefined;
      if (found === undefined && fallback === undefined) onUnset(name);
      return found || fallback || '';
    });
  return JSON.parse(JSON.stringify(value), (_key, member: unknown) =>
    typeof member === 'string' ? expand(member) : member,
  );
}
