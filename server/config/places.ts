// Where configuration lives, and whose conventions each place follows.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Environment, isInside, withSlashes } from '../core/paths.ts';
import type { DefinitionKind, Dialect, Scope } from '../protocol/configuration.ts';
import { userConfigFolder, userFolder } from '../workspace/places.ts';
import type { Format } from './schema.ts';

export interface Place {
  /** A file of settings, or a folder of definitions. */
  path: string;
  format: Format;
  dialect: Dialect;
  scope: Scope;
  /** The folder that it configures. Absent for the user's own files. */
  folder?: string;
  /** It is a copy of what an address serves. */
  isFetched?: boolean;
}

type Row = [name: string, format: Format, dialect: Dialect];

export const configFile = (): string => join(userConfigFolder(), 'config.json');

export const userSettingsFile = (): string => join(userFolder(), 'settings.json');

export const oculusFolder = (env: Environment): string =>
  resolve(homedir(), env.OCULUS_CONFIG_DIR?.replace(/^~(?=$|[\\/])/, homedir) || '.oculus');

const neoismFolder = (): string => join(homedir(), '.config', 'neoism');

/** Each list is lowest first. */
const OTHERS_PROJECT: Row[] = [
  ['.claude/settings.json', 'claude', 'claude'],
  ['.mcp.json', 'mcp', 'claude'],
  ['.oculus/settings.json', 'oculus', 'oculus'],
  ['neoism.json', 'neoism-agent', 'neoism'],
  ['.neoism/config.json', 'neoism', 'neoism'],
  ['.neoism/mcp.json', 'mcp', 'neoism'],
];
const OWN_PROJECT: Row[] = [['.oxagen/settings.json', 'settings', 'oxagen']];
const OTHERS_LOCAL: Row[] = [
  ['.claude/settings.local.json', 'claude', 'claude'],
  ['.oculus/settings.local.json', 'oculus', 'oculus'],
];
const OWN_LOCAL: Row[] = [['.oxagen/settings.local.json', 'settings', 'oxagen']];

function placesIn(rows: Row[], scope: Scope, folders: string[]): Place[] {
  return folders.flatMap((folder) =>
    rows.map(([name, format, dialect]) => ({
      path: join(folder, name),
      format,
      dialect,
      scope,
      folder,
    })),
  );
}

/** In the home folder itself, a project's file can be the user's. */
const withoutRepeats = (places: Place[]): Place[] =>
  places.filter(({ path }, index) => places.findIndex((other) => other.path === path) === index);

/** Lowest first. `folders` runs from the project's root down to the workspace. */
export function settingsPlaces(folders: string[], env: Environment): Place[] {
  const user: Row[] = [
    [join(homedir(), '.claude', 'settings.json'), 'claude', 'claude'],
    [join(oculusFolder(env), 'settings.json'), 'oculus', 'oculus'],
    [join(neoismFolder(), 'config.json'), 'neoism', 'neoism'],
    [join(neoismFolder(), 'mcp.json'), 'mcp', 'neoism'],
    [configFile(), 'config', 'oxagen'],
    [userSettingsFile(), 'settings', 'oxagen'],
  ];
  return withoutRepeats([
    ...user.map(([path, format, dialect]): Place => ({ path, format, dialect, scope: 'user' })),
    ...placesIn(OTHERS_PROJECT, 'project', folders),
    ...placesIn(OWN_PROJECT, 'project', folders),
    ...placesIn(OTHERS_LOCAL, 'local', folders),
    ...placesIn(OWN_LOCAL, 'local', folders),
  ]);
}

/** Where a folder's Ralph loop may have its PRD. The first that exists is used. */
export function prdPlaces(folder: string): [Place, Place] {
  const within = (dialect: Dialect): Place => ({
    path: join(folder, `.${dialect}`, 'prd.json'),
    format: 'prd',
    dialect,
    scope: 'project',
    folder,
  });
  return [within('oculus'), within('oxagen')];
}

const DIALECTS: Dialect[] = ['neoism', 'oculus', 'claude', 'oxagen'];

/** The folders that hold one kind of definition, lowest first. */
export function definitionPlaces(
  kind: DefinitionKind,
  folders: string[],
  env: Environment,
): Place[] {
  const within = (base: string, dialect: Dialect, scope: Scope, folder?: string): Place[] =>
    (dialect === 'neoism' ? [kind, `${kind}s`] : [`${kind}s`]).map((name) => ({
      path: join(base, name),
      format: kind,
      dialect,
      scope,
      folder,
    }));
  return withoutRepeats([
    ...within(neoismFolder(), 'neoism', 'user'),
    ...within(oculusFolder(env), 'oculus', 'user'),
    ...within(userConfigFolder(), 'oxagen', 'user'),
    ...folders.flatMap((folder) =>
      DIALECTS.flatMap((dialect) =>
        within(join(folder, `.${dialect}`), dialect, 'project', folder),
      ),
    ),
  ]);
}

/** The folders that hold plugins' manifests, lowest first. */
export function pluginFolders(folders: string[]): Omit<Place, 'format'>[] {
  const within = (neoism: string, own: string, scope: Scope): Omit<Place, 'format'>[] => [
    { path: join(neoism, 'plugin'), dialect: 'neoism', scope },
    { path: join(neoism, 'plugins'), dialect: 'neoism', scope },
    { path: join(own, 'plugins'), dialect: 'oxagen', scope },
  ];
  return [
    ...within(neoismFolder(), userConfigFolder(), 'user'),
    ...folders.flatMap((folder) =>
      within(join(folder, '.neoism'), join(folder, '.oxagen'), 'project'),
    ),
  ];
}

export const DEFINITION_KINDS: DefinitionKind[] = ['agent', 'command', 'rule', 'skill'];

export const isDefinitionKind = (format: Format): format is DefinitionKind =>
  DEFINITION_KINDS.includes(format as DefinitionKind);

/** Whether a path under a folder of definitions is one. A skill's other files are not. */
export function isDefinitionFile({ format }: Place, relativePath: string): boolean {
  if (format !== 'skill') return /\.md$/i.test(relativePath);
  return /\/SKILL\.md$/i.test(relativePath) || /^(?!README)[^/]+\.md$/i.test(relativePath);
}

const OWNED =
  /^(.*?)\/(?:\.(?:oxagen|claude|neoism|oculus)\/(?!worktrees\/)|(?:\.mcp|neoism)\.json$)/;

/** The place that a file belongs to, from its path alone. Undefined if it isn't configuration. */
export function placeOf(path: string, env: Environment): Place | undefined {
  const owner = OWNED.exec(withSlashes(path))?.[1];
  const folders = owner === undefined ? [] : [resolve(owner || '/')];
  return (
    [...settingsPlaces(folders, env), ...folders.flatMap(prdPlaces)].find(
      (place) => place.path === path,
    ) ??
    DEFINITION_KINDS.flatMap((kind) => definitionPlaces(kind, folders, env)).find(
      (place) =>
        isInside(place.path, path) &&
        isDefinitionFile(place, withSlashes(path.slice(place.path.length + 1))),
    )
  );
}
