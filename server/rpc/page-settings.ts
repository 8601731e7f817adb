// What the panel's Settings page shows: a few keys, each with its value in every scope.
import { type Configuration, effectiveSettings } from '../config/configuration.ts';
import { ownPlace } from '../config/edit.ts';
import { memberAt } from '../config/schema.ts';
import { type Origin, type Scope, settingRows } from '../protocol/configuration.ts';
import type { PageSetting, ValueInEffect } from '../protocol/configuration-requests.ts';
import { labelOf } from './folders.ts';
import { settingKeys } from './setting-keys.ts';

const SCOPES: Scope[] = ['user', 'project', 'local'];

function valueInEffect(root: string | undefined, value: unknown, origin: Origin): ValueInEffect {
  const { scope, file, line = 1, variable } = origin;
  const source = variable ?? (file && labelOf(root, file));
  return { text: String(value), scope, source, file, line };
}

export function pageSettings(configuration: Configuration, keys: string[]): PageSetting[] {
  const { folders, files } = configuration;
  const rows = settingRows(effectiveSettings(configuration));
  const ownFiles = SCOPES.map((scope) => {
    const { path } = ownPlace(scope, folders[0] ?? '');
    return { scope, value: files.find((file) => file.path === path)?.value };
  });
  return keys
    .flatMap((key) => settingKeys('settings', key))
    .map((setting) => {
      const written = ownFiles.flatMap(({ scope, value }) => {
        const member = memberAt(value, setting.key.split('.'));
        return member === undefined ? [] : [[scope, String(member)]];
      });
      const inEffect = rows
        .filter(({ key }) => key.replace(/\.\d+$/, '') === setting.key)
        .filter(({ value }) => !Array.isArray(value))
        .map(({ value, origin }) => valueInEffect(folders.at(-1), value, origin));
      return { ...setting, written: Object.fromEntries(written), inEffect };
    });
}
