// The settings of one folder, from every source. Nothing here throws for a broken file: the
// editor needs the rest, and a run asks `failureOf` first.
import type { Environment } from '../core/paths.ts';
import { Secrets } from '../core/secrets.ts';
import type { EffectiveSettings } from '../protocol/configuration.ts';
import { projectFolders } from '../workspace/places.ts';
import { type ConfigFile, checkConfigText } from './config-file.ts';
import { hasHooksDisabled } from './dialects.ts';
import type { Settings } from './generated/settings.js';
import { isSecretName } from './keys.ts';
import {
  defaultsLayer,
  fileLayer,
  type Layer,
  mergeLayers,
  originsOf,
  plainLayer,
  type ResolvedSettings,
  readSettingsFiles,
} from './layers.ts';
import { secretsOfServer } from './mcp-secrets.ts';
import { Trust } from './trust.ts';
import { expandSettings, folderVariables, variableLayers } from './variables.ts';

export interface ConfigurationRequest {
  /** The workspace's real path. Absent when no folder is open. */
  root?: string;
  env: Environment;
  /** Apply settings whether or not they were approved. */
  trustAll?: boolean;
  /** VS Code's Restricted Mode, in which no approval of the folder's counts. */
  isRestricted?: boolean;
  /** The project that `root` is in a scratch copy of, and whose trust it inherits. */
  copyOf?: string;
  /** A file as a trusted commit has it. What is the same there needs no approval. */
  committedText?(path: string): Buffer | undefined;
}

export interface Configuration {
  /** From the project's root down to the workspace. */
  folders: string[];
  files: ConfigFile[];
  /** Lowest first, with variables filled in and without what awaits approval. */
  layers: Layer[];
  settings: ResolvedSettings;
  /** The run's variables: the process's own, and `env` for those that it lacks. */
  env: Environment;
  trust: Trust;
  /** The variables that the settings use, with no value for one that is unset. */
  variablesUsed: Map<string, string | undefined>;
}

/** `choices` are flags or picks in the panel, and win over everything else. */
export async function loadConfiguration(
  request: ConfigurationRequest,
  choices: Settings[] = [],
): Promise<Configuration> {
  const { root, env: own, trustAll = false, isRestricted = false, copyOf, committedText } = request;
  const folders = root === undefined ? [] : projectFolders(root);
  const files = await readSettingsFiles(folders, own);
  const trust = new Trust(folders[0], { admitsAll: trustAll, isRestricted, copyOf }, committedText);
  const written: Layer[] = [];
  const unscreened = files.map((file): Layer => {
    const layer = fileLayer(file);
    const { hooks: _hooks, ...settings } = layer.settings;
    return hasHooksDisabled(file, files) ? { ...layer, settings } : layer;
  });
  const { mcpServers } = mergeLayers(unscreened);
  for (const [index, file] of files.entries()) {
    const text = committedText?.(file.path)?.toString();
    const committed =
      text === undefined ? undefined : await checkConfigText(file.path, file.place, text);
    const layer = unscreened[index] as Layer;
    written.push(trust.screen(layer, committed && fileLayer(committed), mcpServers));
  }

  const { env: added = {} } = expandSettings({ env: mergeLayers(written).env }, own, () => {});
  const addedText = Object.entries(added).map(([name, value]) => [name, String(value)]);
  const env: Environment = { ...Object.fromEntries(addedText), ...own };
  const variablesUsed = new Map<string, string | undefined>();
  const expanded = (layer: Layer): Layer => {
    const folder = layer.file?.place.folder ?? folders[0];
    const known = { ...env, ...folderVariables(folder), workspaceFolder: folder };
    const onUse = (name: string, value?: string): unknown => variablesUsed.set(name, value);
    return { ...layer, settings: expandSettings(layer.settings, known, onUse) };
  };

  const layers = [
    defaultsLayer(),
    ...written.map(expanded),
    ...(await variableLayers(env)),
    ...choices.map((settings) => plainLayer(settings, { scope: 'flag' })),
  ];
  const settings = mergeLayers(layers) as ResolvedSettings;
  return { folders, files, layers, settings, env, trust, variablesUsed };
}

const HIDDEN = '********';

/** A value of the settings as it may be shown. `name` is its key. */
export function masked(
  value: unknown,
  name: string,
  {
    variablesUsed,
    env,
    settings,
  }: Pick<Configuration, 'variablesUsed' | 'env'> & { settings: Settings },
): unknown {
  const secrets = new Secrets(
    [...variablesUsed, ...Object.entries(env)].flatMap(
      ([variable, text]) => (isSecretName(variable) && text) || [],
    ),
  );
  secrets.add(Object.values(settings.mcpServers ?? {}).flatMap(secretsOfServer));
  const hide = (key: string, member: unknown): unknown => {
    if (typeof member !== 'string') return member;
    return isSecretName(key)
      ? HIDDEN
      : secrets.mask(member).replace(/(?<=:\/\/[^/:@]*:)[^/@]+(?=@)/, HIDDEN);
  };
  return JSON.parse(JSON.stringify({ [name]: value }, hide))[name];
}

export function effectiveSettings(
  configuration: Configuration,
  layers = configuration.layers,
): EffectiveSettings {
  const settings = mergeLayers(layers);
  return {
    settings: masked(settings, '', configuration) as Record<string, unknown>,
    origins: originsOf(settings, layers),
    unapproved: configuration.trust.unapproved.map(({ description }) => description),
  };
}
