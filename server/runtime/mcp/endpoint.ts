// Reads one entry of `mcpServers`, in any dialect's shape, as a program or an address.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { McpServer as Entry } from '../../config/generated/settings.js';
import { folderOfServer, scriptsOfServer, withHome } from '../../config/mcp-entries.ts';
import { folderVariables } from '../../config/variables.ts';
import { splitWords } from '../../core/text.ts';
import type { Hindrance, OAuthSettings, Program, Remote } from '../../mcp/spec.ts';
import { proxyAgent } from '../../models/http.ts';
import type { Setup } from '../setup.ts';

const KINDS = new Map<string, Program['kind'] | Remote['kind']>([
  ['stdio', 'stdio'],
  ['local', 'stdio'],
  ['http', 'http'],
  ['streamablehttp', 'http'],
  ['sse', 'sse'],
  ['remote', 'either'],
  ['ws', 'websocket'],
  ['websocket', 'websocket'],
]);

export interface EntryPlace {
  /** What relative paths start from. */
  folder: string;
  /** It was approved together with the scripts that it names. */
  isApprovedByContent: boolean;
}

export const unusable = (reason: string): Hindrance => ({
  kind: 'hindered',
  status: 'failed',
  reason,
});

/** People write a port as a number. */
const asText = (record: Entry['env'] = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, String(value)]));

export const scriptDigests = (entry: Entry, folder: string): string =>
  JSON.stringify(scriptsOfServer(entry, folder).map(({ digest }) => digest));

function programOf(entry: Entry, place: EntryPlace, setup: Setup): Program | Hindrance {
  const { command = [], args = [] } = entry;
  const cwd = folderOfServer(entry, place.folder);
  // One string is a whole command line, unless it is the path of a program.
  const isLine = typeof command === 'string' && !existsSync(resolve(cwd, withHome(command)));
  const words = isLine ? splitWords(command) : [command].flat();
  if (!words[0]) return unusable('Its settings have neither a "command" nor a "url".');
  const argv = [...words, ...args].map(String).map(withHome);
  if (setup.trust.isRestricted) {
    const reason = 'It would run in this folder, which is in Restricted Mode.';
    return { kind: 'hindered', status: 'unapproved', reason };
  }
  const { passKeysToShell = [] } = setup.settings;
  const inherited = Object.entries(setup.shellEnv).filter(
    ([key]) => !passKeysToShell.includes(key),
  );
  const env = {
    ...Object.fromEntries(inherited),
    ...folderVariables(place.folder),
    PWD: cwd,
    ...asText({ ...entry.environment, ...entry.env }),
  };
  const approved = place.isApprovedByContent && scriptDigests(entry, place.folder);
  // Otherwise the agent could run code outside the sandbox by editing the script.
  const hasChanged = (): boolean =>
    approved !== false && scriptDigests(entry, place.folder) !== approved;
  return { kind: 'stdio', argv, cwd, env, hasChanged };
}

function oauthOf(entry: Entry, headers: Remote['headers']): OAuthSettings | undefined {
  const { auth, oauth, oauthServerUrl: serverUrl, scopes } = entry;
  const hasToken = Object.keys(headers).some((name) => /^authorization$/i.test(name));
  const isAskedFor = auth === 'oauth' || Boolean(oauth);
  if (!isAskedFor && (oauth === false || auth !== undefined || hasToken)) return undefined;
  const { callbackPort, ...own } = typeof oauth === 'object' ? oauth : {};
  const redirectUri = callbackPort ? `http://localhost:${callbackPort}/callback` : undefined;
  return { serverUrl, scope: scopes?.join(' '), redirectUri, ...own };
}

function remoteOf(entry: Entry, kind: Remote['kind'], setup: Setup): Remote | Hindrance {
  const { url = '', auth, envToken } = entry;
  const unset = /\$\{(?:env:|input:)?([\w-]+)\}/.exec(JSON.stringify([url, entry.headers]))?.[1];
  if (unset) return unusable(`The variable ${unset} is not set.`);
  const schemes = kind === 'websocket' ? /^(ws|http)s?:\/\//i : /^https?:\/\//i;
  if (!URL.canParse(url) || !schemes.test(url))
    return unusable(`Its "url" must start with ${kind === 'websocket' ? 'wss' : 'https'}://.`);

  const headers = asText(entry.headers);
  if (envToken !== undefined && auth !== 'none' && auth !== 'oauth') {
    const token = setup.env[envToken]?.trim();
    if (!token) return unusable(`The variable ${envToken} is not set.`);
    headers.Authorization = auth === 'header' ? token : `Bearer ${token}`;
  }
  if ((auth === 'bearer' || auth === 'header') && Object.keys(headers).length === 0)
    return unusable(`"auth": "${auth}" needs an "envToken" or "headers".`);
  if (kind === 'websocket' && (auth === 'oauth' || entry.oauth))
    return unusable('OAuth works only over HTTP.');

  const { network } = setup;
  return {
    kind,
    url: new URL(url),
    headers,
    oauth: kind === 'websocket' ? undefined : oauthOf(entry, headers),
    async routeTo(target) {
      const agent = await proxyAgent(target, network);
      const isLax = agent && network.proxy.strictSsl === false;
      return { agent, ...(isLax && { rejectUnauthorized: false }) };
    },
  };
}

export function endpointOf(
  entry: Entry,
  place: EntryPlace,
  setup: Setup,
): Program | Remote | Hindrance {
  const stated = entry.transport ?? entry.type;
  const usual = entry.command !== undefined || !entry.url ? 'stdio' : 'either';
  const kind =
    stated === undefined ? usual : KINDS.get(stated.toLowerCase().replace(/[-_\s]/g, ''));
  if (!kind) return unusable(`Its type "${stated}" is none of stdio, http, sse and ws.`);
  if (kind === 'stdio') return programOf(entry, place, setup);
  const isSocket = kind === 'either' && /^wss?:/i.test(entry.url ?? '');
  return remoteOf(entry, isSocket ? 'websocket' : kind, setup);
}
