// An MCP server becomes files under tools/servers/, and its key goes to the vault.
import { stringify } from 'smol-toml';
import type { ServerFile } from '../../config/generated/server.js';
import { isSecretName } from '../../config/keys.ts';
import { secretsOfServer } from '../../config/mcp-secrets.ts';
import { isRecord } from '../../core/text.ts';
import type { ImportItem } from '../../protocol/import.ts';
import { CREDENTIAL } from '../../workspace/key-vault.ts';
import { digestOf } from '../../workspace/places.ts';
import type { FoundKey, Output, SourceFile } from '../conversion.ts';
import { asciiSlugOf } from '../files/naming.ts';
import type { Reading } from './reading.ts';
import { mayHoldKey, scrubbed } from './secrets.ts';
import { type ServerEntry, serverEntry } from './server-entry.ts';

export interface ConvertedServer {
  item: ImportItem;
  outputs: Output[];
  keys: FoundKey[];
}

const ONLY_A_VARIABLE = /^(\w+ )?\$\{\w+(:-)?\}$/;
const NOT_HELD = 'Its key can’t be held in the vault';

/** A header is taken for a key unless it is plainly something else. */
const keyHeaders = ({ headers }: ServerEntry): [string, string][] =>
  Object.entries(headers).filter(
    ([name, value]) =>
      value !== '' &&
      !ONLY_A_VARIABLE.test(value) &&
      (isSecretName(name) || /auth|cookie|session|key|token/i.test(name) || mayHoldKey(value)),
  );

function hasKeyInAddress(url: string): boolean {
  const hasLogin = /^[^/]*\/\/[^/]*@/.test(url);
  return hasLogin || mayHoldKey(url) || secretsOfServer({ url }).length > 0;
}

/** Why it can't be imported at all. */
function lockOn(entry: ServerEntry): string | undefined {
  const { argv, url = '', transport, hasClientSecret, cwd = '' } = entry;
  if (JSON.stringify([argv, url, entry.headers]).includes('{file:'))
    return `${NOT_HELD}: it is read from a file.`;
  if (argv[0] === 'builtin') return 'It is built into its own tool.';
  if (argv.length > 0) {
    const hasKey =
      secretsOfServer({ command: argv }).length > 0 || mayHoldKey([...argv, cwd].join(' '));
    return hasKey ? `${NOT_HELD}: it is on the command line. Move it to "env".` : undefined;
  }
  if (!url) return 'It has neither a command nor a URL.';
  if (hasKeyInAddress(url)) return 'Its URL holds a key. Move the key to a header.';
  if (transport === 'other' || !/^(https?:\/\/|\$\{)/i.test(url))
    return 'A steering server is reached over HTTP, and this one is not.';
  if (hasClientSecret) return `${NOT_HELD}: it is an OAuth client’s secret.`;
  const [first, second] = keyHeaders(entry);
  if (second) return `${NOT_HELD}: there is more than one.`;
  const isMixed = first && `${first[1]}${url}`.includes('${');
  return isMixed ? `${NOT_HELD}: it, or its URL, is made from a variable.` : undefined;
}

/** Why it starts unticked, though it can be imported. */
function doubtAbout({ argv, url = '', transport, isOff }: ServerEntry): string | undefined {
  if (isOff) return 'It is switched off.';
  if (argv.length > 0) return undefined;
  if (transport === 'sse') return 'It uses the older HTTP and SSE transport.';
  return url.includes('?') ? 'Its URL holds a query string, which may be private.' : undefined;
}

interface Reach extends Pick<ServerFile, 'source' | 'auth'> {
  key?: FoundKey;
  detail: string;
}

function local({ argv: [command = '', ...args], cwd, env }: ServerEntry): Reach {
  const names = Object.keys(env);
  return {
    source: { type: 'local', command, args, cwd, env: names },
    detail:
      names.length > 0
        ? `Only the names of its variables are written. Set ${names.join(', ')} on each machine.`
        : 'It has no key.',
  };
}

function remote(name: string, entry: ServerEntry): Reach {
  const { url = '', transport, wantsOAuth } = entry;
  const [[header, written] = []] = keyHeaders(entry);
  const others = Object.entries(entry.headers).filter(([each]) => each !== header);
  const source: ServerFile['source'] = {
    type: 'remote',
    url,
    transport: transport === 'sse' ? 'sse' : 'http',
    headers: others.length > 0 ? Object.fromEntries(others) : undefined,
  };
  if (!header || !written) {
    const variables = JSON.stringify(source).match(/(?<=\$\{)\w+/g);
    return {
      source,
      auth: wantsOAuth ? { mode: 'operator-oauth', scheme: 'oauth' } : { mode: 'none' },
      detail: variables ? `Set ${variables.join(', ')} on each machine.` : 'It has no key.',
    };
  }
  const [, word, rest = written] =
    (/^authorization$/i.test(header) && /^(bearer|basic) +(.+)/i.exec(written)) || [];
  const scheme = (word?.toLowerCase() ?? 'header') as 'bearer' | 'basic' | 'header';
  const credential = CREDENTIAL + name;
  return {
    source,
    auth: { mode: 'service', scheme, header: word ? undefined : header, credential },
    key: { name, value: rest, url },
    detail: 'Its key goes to this machine’s vault, and is pending until the steering PR merges.',
  };
}

function convertServer(
  reading: Reading,
  path: string[],
  raw: Record<string, unknown>,
  file: SourceFile,
): ConvertedServer {
  const label = scrubbed(path.at(-1) ?? '');
  const entry = serverEntry(raw, file.harness);
  for (const key of entry.unread)
    reading.leave([...path, key], 'A steering server has no place for this field.');
  const base = { ...reading.take(path), id: path.join('.'), type: 'server' as const, label };
  const lock = lockOn(entry);
  if (lock) {
    // Whatever locked it may be in any part but the program's name or the host.
    const text = scrubbed(
      entry.argv[0] ?? /\/\/(?:[^/]*@)?([^/?#]*)/.exec(entry.url ?? '')?.[1] ?? '',
    );
    const item = { ...base, text, selected: false, isLocked: true, reason: lock };
    return { item, outputs: [], keys: [] };
  }
  // Rules and agents know a server by its name, so it changes only if no folder can have it.
  const isSafe = /^\w[\w-]{0,63}$/.test(label);
  const name = isSafe ? label : asciiSlugOf(label, 60) || `server-${digestOf(label).slice(0, 6)}`;
  const { source, auth, key, detail } = entry.argv.length > 0 ? local(entry) : remote(name, entry);
  const server: ServerFile = {
    schema: 'mcp-server/v1',
    name,
    label,
    description: `Imported from ${file.path}.`,
    repositories: file.repository ? [file.repository] : undefined,
    folder: file.folder || undefined,
    source,
    auth,
    exposure: { mode: 'direct' },
    sync: { schedule: 'on-change' },
  };
  const tools = { schema: 'mcp-tools/v1', include: entry.include, exclude: entry.exclude };
  const reason = doubtAbout(entry);
  const text = entry.argv.join(' ') || (entry.url ?? '');
  return {
    item: { ...base, text, selected: !reason, reason, detail },
    outputs: [
      { path: `tools/servers/${name}/server.toml`, content: stringify(server) },
      { path: `tools/servers/${name}/tools.toml`, content: stringify(tools) },
    ],
    keys: key ? [key] : [],
  };
}

/** `root` is where the agent's settings are in the file. */
export function serversIn(reading: Reading, file: SourceFile, root: string[]): ConvertedServer[] {
  // Gemini's `mcp` holds options, not servers.
  const names = [
    'mcpServers',
    'mcp_servers',
    'servers',
    ...(file.harness === 'gemini' ? [] : ['mcp']),
  ];
  const maps = names.map((name) => [...root, name]).filter((path) => isRecord(reading.at(path)));
  // A plugin's .mcp.json is the map itself.
  if (maps.length === 0 && file.role === 'mcp') maps.push([]);
  return maps.flatMap((map) =>
    reading.keysAt(map).flatMap((key) => {
      const path = [...map, String(key)];
      const raw = reading.at(path);
      return isRecord(raw) ? convertServer(reading, path, raw, file) : [];
    }),
  );
}
