// Reads each tool's settings into the one model, and remembers where each value stood.
import { isRecord } from '../core/text.ts';
import { slugOf } from '../protocol/model-names.ts';
import type { ConfigFile } from './config-file.ts';
import type { KeyPath } from './document.ts';
import type { Settings } from './generated/settings.js';
import { childSchema, type Format, memberAt, schemaAt, schemaOf } from './schema.ts';

/** A key's place in our settings, with its value converted. Undefined leaves the value out. */
type Mapping = [to: string, convert?: (value: never) => unknown];

const oneOf = (key: KeyPath) => (value: string) =>
  schemaAt('settings', key)?.enum?.includes(value) ? value : undefined;

const unlessZero = (value: number): number | undefined => value || undefined;

type OculusRule = string | { tool: string; content?: string };
export function oculusRule(rule: OculusRule): string {
  if (typeof rule === 'string') return rule;
  return rule.content ? `${rule.tool}(${rule.content})` : rule.tool;
}
const oculusRules = (rules: OculusRule[]): string[] => rules.map(oculusRule);

const NEOISM: Record<string, Mapping> = {
  variant: ['effort', oneOf(['effort'])],
  agent: ['agents'],
  command: ['commands'],
  mcp: ['mcpServers'],
  autoshare: ['share', (isOn: boolean) => (isOn ? 'auto' : undefined)],
  small_model: ['smallModel'],
  default_agent: ['defaultAgent'],
  enabled_providers: ['enabledProviders'],
  disabled_providers: ['disabledProviders'],
};

/** Keys that aren't listed keep their names. */
const MAPPINGS: Partial<Record<Format, Record<string, Mapping>>> = {
  neoism: NEOISM,
  'neoism-agent': NEOISM,
  mcp: { mcp: ['mcpServers'], servers: ['mcpServers'] },
  config: { orgSlug: ['org'], workspaceSlug: ['workspace'], 'api-url': ['apiUrl'] },
  claude: {
    // Its own names, such as "opusplan", mean nothing here.
    model: [
      'model',
      (name: string) => (slugOf(name.replace(/\[.*/, '')) ? name.replace(/\[.*/, '') : undefined),
    ],
    disabledMcpjsonServers: [
      'mcpServers',
      (names: string[]) => Object.fromEntries(names.map((name) => [name, { disabled: true }])),
    ],
    'permissions.defaultMode': ['permissions.defaultMode', oneOf(['permissions', 'defaultMode'])],
  },
  oculus: {
    defaultMode: ['permissions.defaultMode'],
    smallFastModel: ['smallModel'],
    costCeiling: ['costCeiling', unlessZero],
    maxSteps: ['maxSteps', unlessZero],
    allowedTools: ['permissions.allow'],
    disallowedTools: ['permissions.deny'],
    additionalDirectories: ['permissions.additionalDirectories'],
    'permissions.allow': ['permissions.allow', oculusRules],
    'permissions.ask': ['permissions.ask', oculusRules],
    'permissions.deny': ['permissions.deny', oculusRules],
  },
};

const SERVER_MAP = /^(mcpServers|mcp|servers)$/;

export interface Translation {
  settings: Settings;
  /** Where a path of `settings` is in the file. */
  sourceOf(path: KeyPath): KeyPath;
}

/** The paths of the file's known values, with `permissions` taken key by key. */
function knownPaths({ value, place: { format, dialect, scope } }: ConfigFile): string[][] {
  // Of Claude Code's user settings only the deny rules are read in place.
  if (dialect === 'claude' && scope === 'user') return [['permissions', 'deny']];
  const keysAt = (at: string[]): string[][] => {
    const block = memberAt(value, at);
    const schema = schemaAt(format, at) ?? schemaOf(format);
    return Object.keys(isRecord(block) ? block : {})
      .filter((key) => childSchema(schema, key) && key !== '$schema')
      .flatMap((key) => (key === 'permissions' ? keysAt([...at, key]) : [[...at, key]]));
  };
  return keysAt(format === 'neoism' ? ['agent'] : []);
}

/** Claude Code's `disableAllHooks` is decided by the highest of its files, and holds for them all. */
export function hasHooksDisabled(file: ConfigFile, lowestFirst: ConfigFile[]): boolean {
  if (file.place.format !== 'claude') return false;
  const choices = lowestFirst
    .filter(({ place }) => place.format === 'claude' && place.scope !== 'user')
    .map(({ value }) => memberAt(value, ['disableAllHooks']));
  return choices.findLast((choice) => choice !== undefined) === true;
}

/** For two keys of one file that map to the same setting. */
function together(earlier: unknown, later: unknown): unknown {
  if (Array.isArray(earlier)) return earlier.concat(later);
  if (!isRecord(earlier) || !isRecord(later)) return later;
  const joined = Object.entries(later).map(([key, value]) => [
    key,
    isRecord(value) ? together(memberAt(earlier, [key]), value) : value,
  ]);
  return { ...earlier, ...Object.fromEntries(joined) };
}

export function translate(file: ConfigFile): Translation {
  const { format } = file.place;
  const paths = knownPaths(file).filter(([key = '']) => format !== 'mcp' || SERVER_MAP.test(key));
  if (format === 'mcp' && paths.length === 0 && isRecord(file.value)) {
    const { $schema: _schema, ...mcpServers } = file.value;
    return { settings: { mcpServers } as Settings, sourceOf: (path) => path.slice(1) };
  }

  const settings: Record<string, unknown> = {};
  const sources: { to: string[]; from: KeyPath; firstIndex: number }[] = [];
  for (const from of paths) {
    const name = from.slice(format === 'neoism' ? 1 : 0).join('.');
    const [target, convert] = MAPPINGS[format]?.[name] ?? [name];
    const to = target.split('.');
    const given = memberAt(file.value, from);
    const value = convert ? convert(given as never) : given;
    if (value === undefined || !schemaAt('settings', to)) continue;
    const [key = '', inner] = to;
    const earlier = memberAt(settings, to);
    const joined = together(earlier, value);
    settings[key] = inner ? { ...(settings[key] as object), [inner]: joined } : joined;
    sources.push({ to, from, firstIndex: Array.isArray(earlier) ? earlier.length : 0 });
  }

  function sourceOf(path: KeyPath): KeyPath {
    for (const { to, from, firstIndex } of sources.toReversed()) {
      const [next, ...rest] = path.slice(to.length);
      if (!to.every((key, depth) => path[depth] === key)) continue;
      if (typeof next !== 'number') return [...from, ...path.slice(to.length)];
      if (next >= firstIndex) return [...from, next - firstIndex, ...rest];
    }
    return path;
  }
  return { settings, sourceOf };
}
