import { existsSync } from 'node:fs';
import { failureOf } from '../../config/config-file.ts';
import { effectiveSettings, loadConfiguration } from '../../config/configuration.ts';
import { settingsPlaces } from '../../config/places.ts';
import { setSetting } from '../../config/set.ts';
import { initSettings } from '../../config/templates.ts';
import { idleVariableNotes } from '../../config/variables.ts';
import { displayPath } from '../../core/paths.ts';
import { describeOrigin, settingRows } from '../../protocol/configuration.ts';
import { projectFolders } from '../../workspace/places.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { choicesOf, commandHost } from '../host.ts';
import { printJson, printLines, printTable } from '../output.ts';
import { tell } from '../terminal.ts';
import type { Verb } from '../verbs.ts';

async function show(args: Arguments): Promise<void> {
  const host = await commandHost(args);
  const configuration = await loadConfiguration(host, await choicesOf(args));
  const failure = configuration.files.map(failureOf).find(Boolean);
  if (failure) throw failure;
  const layers = configuration.layers.filter(({ scope }) => !args.scope || scope === args.scope);
  const effective = effectiveSettings(configuration, layers);
  for (const origin of Object.values(effective.origins))
    origin.file &&= displayPath(host.root, origin.file);
  for (const note of idleVariableNotes(configuration.env, configuration.variablesUsed)) tell(note);
  if (args.json) return printJson(effective);
  printTable(
    settingRows(effective).map(({ key, value, origin }) => [
      key,
      JSON.stringify(value),
      describeOrigin(origin),
    ]),
  );
  printLines(effective.unapproved.map((item) => `Waiting for "oxagen trust": ${item}`));
}

async function showPaths(args: Arguments): Promise<void> {
  const { root, env } = await commandHost(args);
  const files = settingsPlaces(projectFolders(root), env)
    .map(({ path, scope, dialect }) => ({
      scope,
      dialect,
      path: displayPath(root, path),
      exists: existsSync(path),
    }))
    .filter(
      ({ scope, dialect, exists }) =>
        (exists || dialect === 'oxagen') && (!args.scope || scope === args.scope),
    );
  if (args.json) printJson(files);
  else
    printTable(
      files.map(({ scope, path, exists }) => [scope, exists ? 'present' : 'absent', path]),
    );
}

export const settingsVerb: Verb = async (args) => {
  const [action = 'show', ...rest] = args.words;
  const [key, text] = rest;
  if (action === 'validate' && !key)
    return (await import('./validate.ts')).validate(args, 'settings');
  const host = await commandHost(args);
  const wrote = (path: string): void => {
    const file = displayPath(host.root, path);
    if (args.json) printJson({ file });
    else printLines([`Wrote ${file}`]);
  };
  if (action === 'set' && key && text !== undefined && rest.length === 2)
    wrote(await setSetting(host, key, text, args.scope));
  else if (action === 'init' && !key)
    wrote(await initSettings(args.scope ?? 'project', projectFolders(host.root)[0] ?? host.root));
  else if (action === 'show' && !key) await show(args);
  else if (action === 'path' && !key) await showPaths(args);
  else throw usageFailure('Use: oxagen settings init | show | path | validate | set KEY VALUE');
  return 0;
};
