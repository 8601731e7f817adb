import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../core/paths.ts';
import { isRecord } from '../core/text.ts';
import type { Dialect, Origin } from '../protocol/configuration.ts';
import { userConfigFolder, userFolder } from '../workspace/places.ts';
import { safeWrite } from '../workspace/safe-write.ts';
import { type ConfigFile, failureOf, readConfigFile } from './config-file.ts';
import { translate } from './dialects.ts';
import type { KeyPath } from './document.ts';
import type { Settings } from './generated/settings.js';
import { inheritedBy } from './mcp-entries.ts';
import { settingsPlaces, userSettingsFile } from './places.ts';
import { memberAt, propertiesOf, schemaOf } from './schema.ts';

/** One source of settings: a file, a variable, a flag or the defaults. */
export interface Layer {
  scope: Origin['scope'];
  dialect: Dialect;
  settings: Settings;
  file?: ConfigFile;
  originOf(path: KeyPath): Origin;
  /** Why the steering server that it holds can't start on this machine. */
  obstacle?: string;
}

/** Settings with every key that has a default. */
export type ResolvedSettings = Settings &
  Required<
    Pick<
      Settings,
      'maxSteps' | 'costCeiling' | 'maxRetries' | 'stallTimeout' | 'pipeline' | 'maxRevisions'
    >
  >;

export function plainLayer(settings: Settings, origin: Origin): Layer {
  return { scope: origin.scope, dialect: 'oxagen', settings, originOf: () => origin };
}

export function defaultsLayer(): Layer {
  const defaults = propertiesOf(schemaOf('settings'))
    .filter(([, schema]) => schema.default !== undefined)
    .map(([key, schema]) => [key, schema.default]);
  return plainLayer(Object.fromEntries(defaults), { scope: 'default' });
}

/** A file with an error gives no settings at all. */
export function fileLayer(file: ConfigFile): Layer {
  const { scope, dialect } = file.place;
  const { settings, sourceOf } = translate(failureOf(file) ? { ...file, value: {} } : file);
  const originOf = (path: KeyPath): Origin => ({
    scope,
    file: file.path,
    line: file.lineOf(sourceOf(path)),
  });
  return { scope, dialect, settings, file, originOf };
}

/**
 * Resolves with the file that holds the user's settings: the older one while it can't be copied.
 * The marker keeps a file that the user later deletes from coming back.
 */
async function copyOlderUserSettings(): Promise<string> {
  const [older, newer] = [join(userConfigFolder(), 'settings.json'), userSettingsFile()];
  const marker = join(userFolder(), 'copied-settings');
  if (!existsSync(older) || existsSync(newer) || existsSync(marker)) return newer;
  try {
    await mkdir(userFolder(), { recursive: true, mode: 0o700 });
    await safeWrite(newer, await readFile(older), 0o600);
    await writeFile(marker, `${older}\n`);
    return newer;
  } catch {
    return older;
  }
}

/** The settings files that exist, lowest first, broken ones included. */
export async function readSettingsFiles(
  folders: string[],
  env: Environment,
): Promise<ConfigFile[]> {
  const userFile = await copyOlderUserSettings();
  const files = await Promise.all(
    settingsPlaces(folders, env).map((place) =>
      readConfigFile(place.path === userSettingsFile() ? userFile : place.path, place),
    ),
  );
  return files.filter((file) => file !== undefined);
}

const addsUp = ([block, ...rest]: KeyPath): boolean =>
  (block === 'permissions' || block === 'hooks') && rest.length === 1;

function merge(lower: unknown, higher: unknown, path: KeyPath): unknown {
  if (Array.isArray(lower) && Array.isArray(higher) && addsUp(path)) {
    return [...new Set([...lower, ...higher])];
  }
  if (!isRecord(lower) || !isRecord(higher)) return higher ?? lower;
  const isServer = path.length === 2 && path[0] === 'mcpServers';
  const merged = new Map(Object.entries(isServer ? inheritedBy(higher, lower) : lower));
  for (const [key, value] of Object.entries(higher)) {
    if (value !== undefined) merged.set(key, merge(merged.get(key), value, [...path, key]));
  }
  return Object.fromEntries(merged);
}

/** Objects merge deeply, permission lists and hooks add up, and anything else is replaced. */
export function mergeLayers(lowestFirst: Layer[]): Settings {
  return lowestFirst.reduce<unknown>(
    (lower, { settings }) => merge(lower, settings, []),
    {},
  ) as Settings;
}

/** The layers that set a path, the one that wins first. */
export const layersSetting = (layers: Layer[], path: KeyPath): Layer[] =>
  layers.filter(({ settings }) => memberAt(settings, path) !== undefined).reverse();

/** The origin of every value in `settings`, by dotted key. */
export function originsOf(settings: Settings, layers: Layer[]): Record<string, Origin> {
  const origins = new Map<string, Origin>();
  function visit(value: unknown, path: KeyPath): void {
    if (isRecord(value) && Object.keys(value).length > 0) {
      for (const [key, member] of Object.entries(value)) visit(member, [...path, key]);
      return;
    }
    const setters = layersSetting(layers, path);
    if (setters[0]) origins.set(path.join('.'), setters[0].originOf(path));
    if (!Array.isArray(value) || !addsUp(path)) return;
    const indexes = new Map(value.map((item, index) => [item, index]));
    for (const layer of setters) {
      for (const [index, item] of (memberAt(layer.settings, path) as unknown[]).entries()) {
        origins.set([...path, indexes.get(item)].join('.'), layer.originOf([...path, index]));
      }
    }
  }
  visit(settings, []);
  return Object.fromEntries(origins);
}
