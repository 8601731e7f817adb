import { join } from 'node:path';
import { isRecord } from '../core/text.ts';
import { PROVIDER_IDS, type ProviderKeys } from '../protocol/providers.ts';
import { userConfigFolder, userFolder } from '../workspace/places.ts';
import type { UserConfig } from './generated/config.js';
import type { Settings } from './generated/settings.js';
import { lineAt } from './json-document.ts';
import { FORMATS, readSettingsFile, type SettingsFile } from './settings-file.ts';

export interface Layer {
  scope: 'user' | 'project' | 'local';
  file: string;
  settings: Settings;
}

export interface FileLayers {
  /** Lowest first. */
  layers: Layer[];
  /** The keys in config.json. */
  keys: ProviderKeys;
  /** What is wrong with the files, short of an error. */
  notices: string[];
}

/** Settings with every key that has a default. */
export type ResolvedSettings = Settings &
  Required<Pick<Settings, 'maxSteps' | 'costCeiling' | 'maxRetries' | 'stallTimeout'>>;

export const configFile = (): string => join(userConfigFolder(), 'config.json');

const noticesOf = ({ path, text, findings }: SettingsFile): string[] =>
  findings
    .slice(0, 20)
    .map(({ range, message }) => `${path}:${lineAt(text, range.start)}: ${message}`);

/** `folders` runs from the project's root down to the workspace. */
export async function readLayers(folders: string[]): Promise<FileLayers> {
  const userFile = join(userFolder(), 'settings.json');
  const inFolders = (scope: Layer['scope'], name: string): Omit<Layer, 'settings'>[] =>
    folders.map((folder) => ({ scope, file: join(folder, '.oxagen', name) }));
  const places = [
    { scope: 'user' as const, file: userFile },
    // In the home folder itself, the project's file is the user's.
    ...inFolders('project', 'settings.json').filter(({ file }) => file !== userFile),
    ...inFolders('local', 'settings.local.json'),
  ];
  const [config, ...files] = await Promise.all([
    readSettingsFile(configFile(), 'config'),
    ...places.map(({ file }) => readSettingsFile(file, 'settings')),
  ]);
  const { model, effort, ...rest } = (config?.value ?? {}) as UserConfig;
  return {
    layers: [
      { scope: 'user', file: configFile(), settings: { model, effort } },
      ...places.map((place, index) => ({
        ...place,
        settings: (files[index]?.value ?? {}) as Settings,
      })),
    ],
    keys: Object.fromEntries(PROVIDER_IDS.map((provider) => [provider, rest[`${provider}Key`]])),
    notices: [config, ...files].flatMap((file) => (file ? noticesOf(file) : [])),
  };
}

function merge(lower: unknown, higher: unknown, path: string): unknown {
  if (Array.isArray(lower) && Array.isArray(higher) && path.startsWith('.permissions.')) {
    return [...new Set([...lower, ...higher])];
  }
  if (!isRecord(lower) || !isRecord(higher)) return higher ?? lower;
  const merged = new Map(Object.entries(lower));
  for (const [key, value] of Object.entries(higher)) {
    merged.set(key, merge(merged.get(key), value, `${path}.${key}`));
  }
  return Object.fromEntries(merged);
}

/** Objects merge deeply, permission lists add up, and anything else is replaced. */
export function mergeSettings(lowestFirst: Settings[]): ResolvedSettings {
  const properties = Object.entries(FORMATS.settings.schema.properties ?? {});
  const defaults = Object.fromEntries(properties.map(([key, schema]) => [key, schema.default]));
  return lowestFirst.reduce<unknown>(
    (lower, higher) => merge(lower, higher, ''),
    defaults,
  ) as ResolvedSettings;
}
