// What git would share, but shouldn't.
import { basename, dirname, join } from 'node:path';
import { checkConfigText, failureOf } from '../../config/config-file.ts';
import { applyEdits, type KeyPath } from '../../config/document.ts';
import { ownPlace } from '../../config/edit.ts';
import { editsToRemove, editsToSet } from '../../config/json-edit.ts';
import { isSecretName } from '../../config/keys.ts';
import { settingsPlaces } from '../../config/places.ts';
import { memberAt } from '../../config/schema.ts';
import { PLACEHOLDER } from '../../config/variables.ts';
import { displayPath } from '../../core/paths.ts';
import {
  type FileChange,
  type LanguageFinding,
  type ReadText,
  type Repair,
  warning,
} from '../finding.ts';
import { type Member, settingPathOf } from '../members.ts';
import type { ConfigSubject } from '../subject.ts';

/** Keys that their issuer marks, and a password in an address. */
export const EVIDENT_SECRET =
  /\b(?:sk-|vck_|AIza|gh[pousr]_|github_pat_|glpat-|xox[abp]-|AKIA)(?=[\w-]{0,200}\d)[\w-]{16,}|(?<=:\/\/[^/:@\s]{0,200}:)(?=[^/@\s]{0,200}\d)[^/@\s]{8,200}(?=@)/g;

const STAND_IN = /your|example|placeholder|change.?me|x{4}|\.{3}|[<$/\\ ]/i;

function isSecret({ path, value }: Member): boolean {
  if (typeof value !== 'string') return false;
  const text = value.replace(PLACEHOLDER, '$2').replace(/^(Bearer|Basic|token) /i, '');
  if (text.match(EVIDENT_SECRET)?.some((key) => !/your|x{4}/i.test(key))) return true;
  const looksRandom = text.length >= 16 || (text.length >= 8 && /\d/.test(text));
  const isVariableName = /^[A-Z]+(_[A-Z\d]+)+$/.test(text);
  return (
    isSecretName(String(path.at(-1))) && looksRandom && !isVariableName && !STAND_IN.test(text)
  );
}

async function ignoring(path: string, read: ReadText): Promise<FileChange> {
  const ignoreFile = join(dirname(path), '.gitignore');
  const before = await read(ignoreFile);
  const end = before?.length ?? 0;
  const lineEnd = before?.includes('\r\n') ? '\r\n' : '\n';
  const text = `${before && !before.endsWith('\n') ? lineEnd : ''}${basename(path)}${lineEnd}`;
  return { path: ignoreFile, before, edits: [{ range: { start: end, end }, text }] };
}

async function moveToLocalFile(
  { file, project }: ConfigSubject,
  secretPath: KeyPath,
  read: ReadText,
): Promise<Repair | undefined> {
  // Lists replace each other, so a list moves as a whole. Those that add up can't be split.
  const firstIndex = secretPath.findIndex((key) => typeof key === 'number');
  const from = firstIndex < 0 ? secretPath : secretPath.slice(0, firstIndex);
  if (failureOf(file) || from[0] === 'hooks' || from[0] === 'permissions') return undefined;
  const { folder = '', format } = file.place;
  const sibling = settingsPlaces([folder], project.configuration.env).find(
    (place) => place.scope === 'local' && place.format === format,
  );
  const place = sibling ?? ownPlace('local', folder);
  const to = sibling ? from : settingPathOf(file, from);
  const before = await read(place.path);
  const local = await checkConfigText(place.path, place, before ?? '');
  if (!to || failureOf(local) || memberAt(local.value, to) !== undefined) return undefined;

  let text = local.text;
  const set = (path: KeyPath, value: unknown): void => {
    text = applyEdits(text, editsToSet(text, path, value));
  };
  // A provider's key is valid only beside the address that it is sent to.
  const address = [...to.slice(0, 2), 'baseUrl'];
  if (to[0] === 'providers' && memberAt(local.value, address) === undefined)
    set(address, memberAt(file.value, address));
  set(to, memberAt(file.value, from));
  const removal = editsToRemove(file, from);
  const rest = await checkConfigText(file.path, file.place, applyEdits(file.text, removal));
  if (failureOf(rest)) return undefined;
  const whole = { start: 0, end: local.text.length };
  return {
    title: `Move it to ${displayPath(folder, place.path)}`,
    changes: [
      ...((await project.isIgnored(place.path)) ? [] : [await ignoring(place.path, read)]),
      { path: place.path, before, edits: [{ range: whole, text }] },
      { path: file.path, before: file.text, edits: removal },
    ],
  };
}

export async function checkPrivacy(subject: ConfigSubject): Promise<LanguageFinding[]> {
  const { file, project, members, definition } = subject;
  if (file.place.scope === 'local') {
    if ((await project.isIgnored(file.path)) !== false) return [];
    const message = 'This file is for you alone, but git doesn’t ignore it.';
    const repair = async (read: ReadText): Promise<Repair> => ({
      title: 'Add it to .gitignore',
      changes: [await ignoring(file.path, read)],
    });
    const range = { start: 0, end: Math.min(1, file.text.length) };
    return [{ ...warning('not-ignored', range, message), repair }];
  }
  const secrets = file.place.scope === 'project' ? members.filter(isSecret) : [];
  if (secrets.length === 0 || (await project.isIgnored(file.path))) return [];
  const advice = definition ? 'Take it out.' : `Move it to the local file, or write \${NAME}.`;
  const message = `This looks like a secret, and the file is shared through git. ${advice}`;
  return secrets.map(({ path }) => ({
    ...warning('committed-secret', file.rangeOf(path, 'value'), message),
    repair: definition ? undefined : (read) => moveToLocalFile(subject, path, read),
  }));
}
