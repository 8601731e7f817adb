import { Failure } from '../core/failure.ts';
import type { Environment } from '../core/paths.ts';
import type { Settings } from './generated/settings.js';
import { type Layer, plainLayer } from './layers.ts';
import {
  allowsType,
  propertiesOf,
  type Schema,
  schemaAt,
  schemaOf,
  validatorOf,
} from './schema.ts';
import { complaintOf, likeliest } from './schema-check.ts';

/** Text from a command line or a variable, as the type that its key takes. */
export function valueFromText(schema: Schema | undefined, text: string): unknown {
  if (allowsType(schema, 'array') || allowsType(schema, 'object')) {
    try {
      if (/^\s*[[{]/.test(text)) return JSON.parse(text);
    } catch {
      // The schema's own complaint about the text is the clearer one.
    }
  }
  const isNumeric = allowsType(schema, 'number') || allowsType(schema, 'integer');
  if (isNumeric && text.trim() && Number.isFinite(Number(text))) return Number(text);
  const isSwitch = allowsType(schema, 'boolean') && /^(true|false|1|0|yes|no|on|off)$/i.test(text);
  return isSwitch ? /^(true|1|yes|on)$/i.test(text) : text;
}

export const nested = (path: (string | number)[], value: unknown): unknown =>
  path.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);

/** Checks one setting that was given as text. `source` names the flag or variable. */
export async function settingFromText(
  path: string[],
  text: string,
  source: string,
): Promise<Settings> {
  const settings = nested(path, valueFromText(schemaAt('settings', path), text));
  const validate = await validatorOf('settings');
  validate(settings);
  const [error] = validate.errors ?? [];
  if (!error) return settings as Settings;
  throw new Failure({
    code: 'settings',
    message: `${source} ${complaintOf(error)}, but it is "${text}".`,
    hint: 'Correct it, or leave it out.',
  });
}

interface SettingVariable {
  variable: string;
  path: string[];
}

/** Every scalar with a fixed path has one. */
function variablesUnder(schema: Schema, at: string[]): SettingVariable[] {
  return propertiesOf(schema).flatMap(([key, child]) => {
    const path = [...at, key];
    const isList = allowsType(child, 'object') || allowsType(child, 'array');
    const isScalar = !isList || allowsType(child, 'boolean');
    const usual = isScalar
      ? [`OXAGEN_${path.join('_').replace(/[A-Z]/g, '_$&').toUpperCase()}`]
      : [];
    const own = (child.variables ?? usual).map((variable) => ({ variable, path }));
    return [...own, ...variablesUnder(child, path)];
  });
}

let variables: SettingVariable[] | undefined;

/** Each variable with the setting that it gives. */
export function settingVariables(): SettingVariable[] {
  variables ??= variablesUnder(schemaOf('settings'), []);
  return variables;
}

/** Oxagen sets these itself, or already does what they ask. */
const NOT_SETTINGS = /^OXAGEN_(KEY_.*|AGENT_SHELL|OWNER|PROJECT_DIR|TMPDIR|NO_TUI)$/;

/** A note for each OXAGEN_ variable that neither Oxagen nor its settings read. */
export function idleVariableNotes(env: Environment, used: ReadonlyMap<string, unknown>): string[] {
  const known = settingVariables().map(({ variable }) => variable);
  return Object.keys(env)
    .filter((name) => name.startsWith('OXAGEN_') && env[name] && !NOT_SETTINGS.test(name))
    .filter((name) => !known.includes(name) && !used.has(name))
    .map((name) => {
      const likely = likeliest(name, known) ?? known.find((each) => each.startsWith(`${name}_`));
      return `The variable ${name} has no effect.${likely ? ` Did you mean ${likely}?` : ''}`;
    });
}

export function variableLayers(env: Environment): Promise<Layer[]> {
  return Promise.all(
    settingVariables().flatMap(({ variable, path }) => {
      const text = env[variable]?.trim();
      if (!text) return [];
      return settingFromText(path, text, variable).then((settings) =>
        plainLayer(settings, { scope: 'environment', variable }),
      );
    }),
  );
}

/** The names under which a setting, or a program that it starts, finds the project. */
export const folderVariables = (folder?: string): Environment =>
  folder === undefined ? {} : { CLAUDE_PROJECT_DIR: folder, OXAGEN_PROJECT_DIR: folder };

export const PLACEHOLDER = /\$\{(?:env:)?(\w+)(?::-([^}]{0,4096}))?\}|\{env:(\w+)\}/g;

/**
 * Fills in `${NAME}` or `${env:NAME}`, `${NAME:-fallback}` and `{env:NAME}`. `onUse` hears of each, with
 * no value if it is unset. Hooks are left to their shell, and `${…}` in a prompt is its own.
 */
export function expandSettings(
  settings: Settings,
  env: Environment,
  onUse: (name: string, value: string | undefined) => void,
): Settings {
  const expand = (text: string, isPrompt: boolean): string =>
    text.replace(PLACEHOLDER, (whole, dollar?: string, fallback?: string, braced?: string) => {
      if (dollar && isPrompt) return whole;
      const name = dollar ?? braced ?? '';
      const found = Object.hasOwn(env, name) ? env[name] : undefined;
      const value = fallback === undefined ? found : found || fallback;
      onUse(name, value);
      return value ?? (dollar ? whole : '');
    });
  const { hooks, ...rest } = settings;
  const json = JSON.stringify(rest);
  if (!json.includes('${') && !json.includes('{env:')) return settings;
  const expanded = JSON.parse(json, (key, member: unknown) =>
    typeof member === 'string' ? expand(member, key === 'prompt' || key === 'template') : member,
  );
  return { ...expanded, hooks };
}
