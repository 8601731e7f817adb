// What the command and the editor's view do with servers.

import { masked } from '../../config/configuration.ts';
import { editSettings, ownPlace, setValue, unsetValue } from '../../config/edit.ts';
import type { McpServer as Entry } from '../../config/generated/settings.js';
import { editsToSet } from '../../config/json-edit.ts';
import { fileLayer } from '../../config/layers.ts';
import { isOnlySwitch, withoutSwitch } from '../../config/mcp-entries.ts';
import { secretsOfServer } from '../../config/mcp-secrets.ts';
import type { Place } from '../../config/places.ts';
import { memberAt } from '../../config/schema.ts';
import { misuse } from '../../core/failure.ts';
import { displayPath } from '../../core/paths.ts';
import { splitWords } from '../../core/text.ts';
import { promptNameOf, toolNameOf } from '../../mcp/names.ts';
import type { McpServer } from '../../mcp/server.ts';
import { signInKey } from '../../mcp/spec.ts';
import type { Scope } from '../../protocol/configuration.ts';
import type { McpServerSummary } from '../../protocol/mcp-requests.ts';
import { readSignIn } from '../../workspace/credentials.ts';
import { type Host, loadSetup, type Setup } from '../setup.ts';
import { serverNamed } from './servers.ts';

export function summaryOfServer(server: McpServer, setup: Setup): McpServerSummary {
  const { spec, status, error, catalog, canSignIn } = server;
  const { name, prefix, endpoint, file, line } = spec;
  const { url, command = [], args = [] } = setup.settings.mcpServers?.[name] ?? {};
  const target = masked(url ?? [command, args].flat().join(' '), 'target', setup);
  return {
    name,
    status,
    error,
    target: spec.secrets.mask(String(target)) || undefined,
    tools: (catalog?.tools ?? []).map((tool) => ({
      name: tool.name,
      id: toolNameOf(prefix, tool.name),
      description: tool.description,
    })),
    prompts: (catalog?.prompts ?? []).map((prompt) => promptNameOf(prefix, prompt.name)),
    canSignIn,
    isSignedIn: 'url' in endpoint && canSignIn && !!readSignIn(signInKey(endpoint)).tokens,
    file,
    line,
  };
}

/** `words` is an address, a command line, or a program and its arguments. */
export function entryFor(words: string[]): Entry {
  const [first = ''] = words;
  if (words.length === 1 && /^(http|ws)s?:\/\//i.test(first)) return { url: first };
  if (/^([\w.-]+:\d+(\/|$)|\w+:\/\/)/.test(first))
    throw misuse(
      `${first} is not a program or a whole address.`,
      'An address stands alone, and starts with https:// or http://.',
    );
  const [command, ...args] = words.length === 1 ? splitWords(first) : words;
  if (!command) throw misuse('The server has no command or address.', 'Give one.');
  return { command, ...(args.length > 0 && { args }) };
}

const placeIn = ({ folders: [project] }: Setup, scope: Scope): Place =>
  ownPlace(project === undefined ? 'user' : scope, project ?? '');

/** What a person has just typed needs no second approval. */
async function approveEntry(host: Host, name: string, { path }: Place): Promise<void> {
  const { trust } = await loadSetup({ ...host, trustAll: false });
  const own = trust.unapproved.filter(
    ({ server }) => server?.name === name && server.file === path,
  );
  if (own.length > 0) await trust.approve(false, own);
}

/** Returns the file. With no scope, an entry that holds a secret stays out of git. */
export async function addServer(
  host: Host,
  name: string,
  entry: Entry,
  scope?: Scope,
): Promise<string> {
  if (name.trim() === '') throw misuse('The server has no name.', 'Give one.');
  const holdsSecret = secretsOfServer(entry).length > 0;
  if (holdsSecret && scope === 'project') {
    const hint = `Write it as '\${VARIABLE}', or use the local or the user scope.`;
    throw misuse('That would put a secret into a file that is shared through git.', hint);
  }
  const place = placeIn(await loadSetup(host), scope ?? (holdsSecret ? 'local' : 'project'));
  await editSettings(place, ({ text, value }) => {
    if (memberAt(value, ['mcpServers', name]) === undefined)
      return editsToSet(text, ['mcpServers', name], entry);
    throw misuse(`${place.path} already has a server named "${name}".`, 'Remove that one first.');
  });
  await approveEntry(host, name, place);
  return place.path;
}

/** From our own files only. Returns those that had it. */
export async function removeServer(host: Host, name: string, scope?: Scope): Promise<string[]> {
  const setup = await loadSetup(host);
  await serverNamed(setup, name);
  const path = ['mcpServers', name];
  const entryIn = (file: Setup['files'][number]) => fileLayer(file).settings.mcpServers?.[name];
  const having = setup.files.filter(
    (file) => entryIn(file) && (!scope || file.place.scope === scope),
  );
  const theirs = having.find(({ place }) => place.dialect !== 'oxagen');
  // Taking away the switch that keeps another tool's server off would start it.
  const own = having.filter(
    (file) => file.place.dialect === 'oxagen' && !(theirs && isOnlySwitch(entryIn(file) ?? {})),
  );
  if (own.length === 0) {
    const disable = `oxagen mcp disable ${JSON.stringify(name)}`;
    if (!theirs && !scope)
      throw misuse(
        `"${name}" is the steering repository’s.`,
        `Remove it there, or run: ${disable}`,
      );
    if (!theirs) throw misuse(`The ${scope} scope has no server "${name}".`, 'Leave out --scope.');
    throw misuse(
      `"${name}" is in ${displayPath(host.root ?? '', theirs.path)}, which belongs to another tool.`,
      `Edit that file, or run: ${disable}`,
    );
  }
  for (const { place } of own) await unsetValue(place, path);
  return own.map((file) => file.path);
}

/** Writes the switch into our own file, so that another tool's stays as it is. Returns the file. */
export async function switchServer(
  host: Host,
  name: string,
  isOn: boolean,
  scope: Scope = 'local',
): Promise<string> {
  const setup = await loadSetup(host);
  await serverNamed(setup, name);
  const place = placeIn(setup, scope);
  const path = ['mcpServers', name];
  const written = setup.files.find((file) => file.path === place.path)?.value;
  const entry = memberAt(written, path) as Entry | undefined;
  const isSwitch = Object.keys(withoutSwitch(entry ?? {})).length === 0;
  const isAsWanted = async (): Promise<boolean> =>
    ((await serverNamed(await loadSetup(host), name)).status !== 'disabled') === isOn;

  if (entry && isSwitch) await unsetValue(place, path);
  else if (entry)
    for (const key of ['enabled', 'disabled']) await unsetValue(place, [...path, key]);
  if (await isAsWanted()) return place.path;
  await setValue(place, [...path, 'disabled'], !isOn);
  if (isOn && isSwitch) await approveEntry(host, name, place);
  if (await isAsWanted()) return place.path;
  throw misuse(`A higher scope keeps "${name}" as it was.`, 'Use the local scope.');
}
