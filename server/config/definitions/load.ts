import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Failure } from '../../core/failure.ts';
import { displayPath, isInside } from '../../core/paths.ts';
import { withLf } from '../../core/text.ts';
import type { DefinitionKind, Scope } from '../../protocol/configuration.ts';
import { fetchedSkillsFolder } from '../../workspace/places.ts';
import { type ConfigFile, failureOf, readConfigFile } from '../config-file.ts';
import type { Configuration } from '../configuration.ts';
import { layersSetting } from '../layers.ts';
import { definitionPlaces, isDefinitionFile, type Place } from '../places.ts';
import type { Steering } from '../steering/published.ts';
import { builtInAgents, builtInCommands } from './built-in.ts';
import type { Definition, Fields } from './definition.ts';

const DEEPEST_FOLDER = 8;
const MOST_ENTRIES = 100_000;
const FILES_PER_PAUSE = 100;

interface Found {
  path: string;
  /** From the folder of definitions, with `/`. */
  relativePath: string;
  /** Where it really is, when a link leads there. */
  target?: string;
}

/** Follows links, since people share definitions between tools that way. */
function findFiles(place: Place): Found[] {
  const found: Found[] = [];
  const visited = new Set<string>();
  let entryCount = 0;
  function visit(folder: string, parts: string[]): void {
    const real = realpathSync.native(folder);
    if (visited.has(real) || parts.length > DEEPEST_FOLDER) return;
    visited.add(real);
    const entries: Dirent[] = readdirSync(folder, { withFileTypes: true });
    entryCount += entries.length;
    if (entryCount > MOST_ENTRIES) {
      const message = `${place.path} holds more than ${MOST_ENTRIES} files.`;
      throw new Failure({ code: 'settings', message, hint: 'Look for a link to a large folder.' });
    }
    const isSkill =
      parts.length > 0 &&
      place.format === 'skill' &&
      entries.some(({ name }) => /^SKILL\.md$/i.test(name));
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      const isLink = entry.isSymbolicLink();
      if (
        entry.name.startsWith('.') ||
        entry.name === 'node_modules' ||
        (isLink && !existsSync(path))
      )
        continue;
      const relativePath = [...parts, entry.name].join('/');
      if ((isLink ? statSync(path) : entry).isDirectory()) {
        if (!isSkill) visit(path, [...parts, entry.name]);
      } else if (isDefinitionFile(place, relativePath)) {
        const target = isLink ? realpathSync.native(path) : join(real, entry.name);
        found.push({ path, relativePath, target: target === path ? undefined : target });
      }
    }
  }
  // A path of the settings may name one skill's own folder.
  const isOneSkill =
    place.format === 'skill' &&
    !/^skills?$/.test(basename(place.path)) &&
    existsSync(join(place.path, 'SKILL.md'));
  if (existsSync(place.path) && statSync(place.path).isDirectory())
    visit(place.path, isOneSkill ? [basename(place.path)] : []);
  return found;
}

export function definitionOf(file: ConfigFile, relativePath: string): Definition {
  const { format, dialect, scope } = file.place;
  const kind = format as DefinitionKind;
  const failure = failureOf(file);
  const written = { ...(file.value as Fields | undefined) };
  // An address was approved as a source of text, not of permissions.
  if (file.place.isFetched) delete written['allowed-tools'];
  const parts = relativePath.replace(/(\/SKILL)?\.md$/i, '').split('/');
  const fromPath = kind === 'skill' ? parts.slice(-1) : parts;
  // Claude Code runs a skill by its folder's name, and any tool a command by its file's.
  const isNamedInside = kind !== 'command' && !(kind === 'skill' && dialect === 'claude');
  const ownName = isNamedInside && typeof written.name === 'string' ? written.name.trim() : '';
  return {
    kind,
    name: ownName || fromPath.join(dialect === 'neoism' ? '/' : ':'),
    body: withLf(file.text.slice(file.bodyStart ?? 0)).trim(),
    fields: failure ? {} : written,
    dialect,
    scope,
    file,
    lineOf: (path) => (path.length > 0 ? file.lineOf(path) : 1),
    failure,
  };
}

function skillPlaces({ settings, layers, folders }: Configuration): Place[] {
  const [layer] = layersSetting(layers, ['skills', 'paths']);
  // Whoever serves these can change them, so they rank below all others.
  const fetched = (settings.skills?.urls ?? []).map(
    (url): Place => ({
      path: fetchedSkillsFolder(url),
      format: 'skill',
      dialect: 'neoism',
      scope: 'user',
      isFetched: true,
    }),
  );
  const listed = (settings.skills?.paths ?? []).map(
    (path): Place => ({
      path: resolve(folders[0] ?? homedir(), path.replace(/^~(?=$|[\\/])/, homedir)),
      format: 'skill',
      dialect: layer?.dialect ?? 'oxagen',
      scope: layer?.file?.place.scope ?? 'user',
    }),
  );
  return [...fetched, ...listed];
}

/** The user's own settings may name a folder that only some projects have. */
export const missingSkillFolders = (configuration: Configuration): string[] =>
  skillPlaces(configuration)
    .filter(({ scope, path }) => scope !== 'user' && !existsSync(path))
    .map(({ path }) => `skills.paths names ${path}, which does not exist.`);

async function fromFiles(
  kind: DefinitionKind,
  configuration: Configuration,
): Promise<Definition[]> {
  const { folders, env, trust } = configuration;
  const [project = ''] = folders;
  const places = [
    ...(kind === 'skill' ? skillPlaces(configuration) : []),
    ...definitionPlaces(kind, folders, env),
  ];
  const definitions: Definition[] = [];
  for (const place of places) {
    for (const { path, relativePath, target = path } of findFiles(place)) {
      const file = await readConfigFile(path, place);
      // A cloned repository could otherwise link a rule to a private file and have it sent.
      const isForeign =
        place.scope !== 'user' && !(isInside(project, target) && /\.(mdc?|txt)$/i.test(target));
      if (
        !file ||
        (isForeign && !trust.admits(`${displayPath(project, path)} reads ${target}`, file.text))
      )
        continue;
      if (definitions.push(definitionOf(file, relativePath)) % FILES_PER_PAUSE === 0)
        await setImmediate();
    }
  }
  return definitions;
}

function fromSettings(kind: DefinitionKind, { settings, layers }: Configuration): Definition[] {
  if (kind !== 'agent' && kind !== 'command') return [];
  const block = `${kind}s` as const;
  return Object.entries(settings[block] ?? {}).flatMap(([name, entry]): Definition[] => {
    const { prompt, template, ...fields } = entry as Fields & {
      prompt?: string;
      template?: string;
    };
    const [layer] = layersSetting(layers, [block, name]);
    if (!layer?.file) return [];
    const { dialect, file, originOf } = layer;
    const lineOf: Definition['lineOf'] = (path) => originOf([block, name, ...path]).line ?? 1;
    return [
      {
        kind,
        name,
        body: prompt ?? template ?? '',
        fields,
        dialect,
        scope: file.place.scope,
        file,
        lineOf,
      },
    ];
  });
}

const RANKS: (Scope | 'built-in')[] = ['built-in', 'user', 'project', 'local'];

/** Every definition of a kind, lowest first, with the broken and the shadowed ones marked. */
export async function loadDefinitions(
  kind: DefinitionKind,
  configuration: Configuration,
  steering?: Steering,
): Promise<Definition[]> {
  const published =
    kind !== 'rule' && steering?.records.some(({ fields }) => fields.kind === 'skill')
      ? await (await import('../steering/skills.ts')).publishedDefinitions(kind, steering)
      : [];
  const builtIn = [...builtInAgents(), ...builtInCommands()].filter((each) => each.kind === kind);
  const all = [
    ...builtIn,
    ...published,
    ...(await fromFiles(kind, configuration)),
    ...fromSettings(kind, configuration),
  ]
    .filter(({ body, fields, failure }) => body || failure || Object.keys(fields).length > 0)
    .sort((a, b) => RANKS.indexOf(a.scope) - RANKS.indexOf(b.scope));
  const winners = new Map(all.map((definition) => [definition.name, definition]));
  for (const definition of all) {
    const winner = winners.get(definition.name);
    if (winner !== definition) definition.shadowedBy = winner;
    // Giving a built-in agent a model, say, must not cost it its limits.
    if (winner && definition.scope === 'built-in' && !winner.body) {
      winner.body = definition.body;
      winner.fields = { ...definition.fields, ...winner.fields };
    }
  }
  return all;
}

/** Those that a name selects, in the order of their names. */
export const inEffect = (definitions: Definition[]): Definition[] =>
  definitions
    .filter(({ shadowedBy, fields }) => !shadowedBy && !fields.disable)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
