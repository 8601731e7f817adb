// The one way in which settings are written: locked, checked, minimal and atomic.
import { mkdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Failure } from '../core/failure.ts';
import type { Scope } from '../protocol/configuration.ts';
import { utf8Text } from '../workspace/encoding.ts';
import { withLock } from '../workspace/lock.ts';
import { safeCreate, safeWrite } from '../workspace/safe-write.ts';
import { type ConfigFile, checkConfigText, failureOf, readConfigText } from './config-file.ts';
import { applyEdits, type Edit, type KeyPath } from './document.ts';
import { editsToRemove, editsToSet } from './json-edit.ts';
import { configFile, type Place, userSettingsFile } from './places.ts';
import { memberAt } from './schema.ts';

export const configPlace = (): Place => ({
  path: configFile(),
  format: 'config',
  dialect: 'oxagen',
  scope: 'user',
});

/** Our own settings file of a scope. */
export function ownPlace(scope: Scope, folder: string): Place {
  const own = { format: 'settings', dialect: 'oxagen', scope } as const;
  if (scope === 'user') return { ...own, path: userSettingsFile() };
  const name = scope === 'local' ? 'settings.local.json' : 'settings.json';
  return { ...own, path: join(folder, '.oxagen', name), folder };
}

const errorsOf = ({ findings }: ConfigFile): string[] =>
  findings.filter(({ severity }) => severity === 'error').map(({ message }) => message);

/** A file that doesn't parse is never written, and neither is a change that adds an error. */
export async function editSettings(
  place: Place,
  change: (file: ConfigFile) => Edit[],
): Promise<ConfigFile> {
  const { path, scope } = place;
  await mkdir(dirname(path), { recursive: true, mode: scope === 'user' ? 0o700 : undefined });
  return withLock(`${path}.lock`, async () => {
    const stored = await readConfigText(path);
    const { text, encode } = stored ?? utf8Text(Buffer.alloc(0));
    const before = await checkConfigText(path, place, text);
    if (before.value === undefined) throw failureOf(before);

    const after = await checkConfigText(path, place, applyEdits(text, change(before)));
    const bytes = encode(after.text);
    const added = errorsOf(after).find((message) => !errorsOf(before).includes(message));
    if (added || !bytes) {
      const message = added ?? 'The file’s encoding can’t hold that text.';
      throw new Failure({ code: 'usage', message, hint: `${path} was not changed.` });
    }
    const ignoreFile = join(dirname(path), '.gitignore');
    if (!stored && scope === 'local') await safeCreate(ignoreFile, `${basename(path)}\n`);
    // These are the files that hold keys.
    const isPrivate = place.format === 'config' || (!stored && scope !== 'project');
    await safeWrite(path, bytes, isPrivate ? 0o600 : undefined);
    return after;
  });
}

export function setValue(place: Place, path: KeyPath, value: unknown): Promise<ConfigFile> {
  return editSettings(place, ({ text }) => editsToSet(text, path, value));
}

export function unsetValue(place: Place, path: KeyPath): Promise<ConfigFile> {
  return editSettings(place, (file) =>
    memberAt(file.value, path) === undefined ? [] : editsToRemove(file, path),
  );
}

/** Adds to a list what it doesn't have yet. */
export function addToList(place: Place, path: KeyPath, item: string): Promise<ConfigFile> {
  return editSettings(place, ({ text, value }) => {
    const list = [memberAt(value, path) ?? []].flat();
    return list.includes(item) ? [] : editsToSet(text, [...path, list.length], item);
  });
}
