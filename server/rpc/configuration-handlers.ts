import { basename, dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { loadConfiguration } from '../config/configuration.ts';
import { inEffect, loadDefinitions } from '../config/definitions/load.ts';
import { ownPlace, unsetValue } from '../config/edit.ts';
import { layersSetting } from '../config/layers.ts';
import { DEFINITION_KINDS, definitionPlaces, settingsPlaces } from '../config/places.ts';
import { memberAt } from '../config/schema.ts';
import { setConfig, setSetting } from '../config/set.ts';
import { openSteering } from '../config/steering/open.ts';
import { createDefinition, initSettings } from '../config/templates.ts';
import { isInside } from '../core/paths.ts';
import { describeOrigin, type Scope } from '../protocol/configuration.ts';
import type {
  ConfigurationRequests,
  SettingsFile,
  Written,
} from '../protocol/configuration-requests.ts';
import { type Host, loadSetup } from '../runtime/setup.ts';
import { projectFolders } from '../workspace/places.ts';
import { labelOf, requireRoot, withShortPaths } from './folders.ts';
import type { HandlersOf } from './handlers.ts';
import { pageSettings } from './page-settings.ts';
import { settingKeys } from './setting-keys.ts';
import { settingsListing } from './settings-listing.ts';
import { summaryIn } from './status.ts';

/** The folder that a scope's files go under. The user's need none. */
function projectFor(scope: Scope, host: Host): string {
  return scope === 'user' ? '' : (projectFolders(requireRoot(host))[0] ?? '');
}

async function settingsFiles(host: Host): Promise<SettingsFile[]> {
  const { folders, files } = await loadConfiguration(host);
  return settingsPlaces(folders, host.env).flatMap(({ path, scope, dialect, format, folder }) => {
    const findings = files.find((file) => file.path === path)?.findings;
    const isWritable = dialect === 'oxagen' && (scope === 'user' || folder === folders[0]);
    if (!findings && !isWritable) return [];
    const countOf = (wanted: string): number =>
      findings?.filter(({ severity }) => severity === wanted).length ?? 0;
    return {
      path,
      label: labelOf(host.root, path),
      scope,
      dialect,
      isUserConfig: format === 'config',
      exists: findings !== undefined,
      errors: countOf('error'),
      warnings: countOf('warning'),
    };
  });
}

function outerPlaces({ root, env }: Host): { base: string; glob: string }[] {
  const folders = root === undefined ? [] : projectFolders(root);
  const definitions = DEFINITION_KINDS.flatMap((kind) => definitionPlaces(kind, folders, env));
  return [
    ...settingsPlaces(folders, env).map(({ path }) => ({
      base: dirname(path),
      glob: basename(path),
    })),
    ...definitions.map(({ path }) => ({ base: path, glob: '**' })),
  ].filter(({ base }) => root === undefined || !isInside(root, base));
}

/** A value that was saved but has no effect must not look as if it had. */
async function written(host: Host, file: string, key: string): Promise<Written> {
  const { layers, settings } = await loadConfiguration(host);
  const path = key.split('.');
  const above = layers.slice(layers.findIndex((layer) => layer.file?.path === file) + 1);
  const [winner] = layersSetting(above, path);
  // Maps merge and some lists add up, so a higher source can have the key and replace nothing.
  const replaces = isDeepStrictEqual(memberAt(winner?.settings, path), memberAt(settings, path));
  if (!winner || !replaces) return { file };
  return { file, overriddenBy: withShortPaths(host.root, describeOrigin(winner.originOf(path))) };
}

export const CONFIGURATION_HANDLERS: HandlersOf<ConfigurationRequests> = {
  'oxagen/settingsFiles': async (_params, host) => ({ files: await settingsFiles(host) }),
  'oxagen/outerPlaces': async (_params, host) => ({ places: outerPlaces(host) }),
  async 'oxagen/initSettings'({ scope }, host) {
    return { file: await initSettings(scope, projectFor(scope, host)) };
  },
  'oxagen/settingKeys': async ({ format, key }) => ({ keys: settingKeys(format, key) }),
  async 'oxagen/setSetting'({ key, text, scope }, host) {
    const place = ownPlace(scope, projectFor(scope, host));
    if (text === undefined) return { file: (await unsetValue(place, key.split('.'))).path };
    return written(host, await setSetting(host, key, text, scope), key);
  },
  'oxagen/setConfig': async ({ key, text }, host) => written(host, await setConfig(key, text), key),
  async 'oxagen/pageSettings'({ keys }, host) {
    return { settings: pageSettings(await loadConfiguration(host), keys) };
  },
  async 'oxagen/effectiveSettings'(_params, host) {
    return settingsListing(await loadConfiguration(host));
  },
  async 'oxagen/definitions'({ kind }, host) {
    const configuration = await loadConfiguration(host);
    const steering = await openSteering(configuration, { isOffline: true });
    const definitions = inEffect(await loadDefinitions(kind, configuration, steering));
    return { definitions: definitions.map((definition) => summaryIn(host.root, definition)) };
  },
  async 'oxagen/newDefinition'({ kind, name, scope }, host) {
    return { file: await createDefinition(kind, name, scope, projectFor(scope, host)) };
  },
  async 'oxagen/check'({ kind, subject }, host) {
    requireRoot(host);
    const { checkCall } = await import('../runtime/access/check.ts');
    return { decision: await checkCall(await loadSetup(host), kind, subject) };
  },
};
