// Published MCP servers, as settings below everyone's own.
import { homedir } from 'node:os';
import { join, posix } from 'node:path';
import { isInside } from '../../core/paths.ts';
import { activeKey, CREDENTIAL } from '../../workspace/key-vault.ts';
import { type ConfigFile, describeFinding, failureOf, fileOf } from '../config-file.ts';
import type { Configuration } from '../configuration.ts';
import type { ServerFile } from '../generated/server.js';
import type { ServerToolsFile } from '../generated/server-tools.js';
import type { McpServer } from '../generated/settings.js';
import { type Layer, mergeLayers, type ResolvedSettings } from '../layers.ts';
import { definesServer } from '../mcp-entries.ts';
import type { Format } from '../schema.ts';
import { expandSettings, folderVariables } from '../variables.ts';
import { steeringFormatOf } from './layout.ts';
import { readPublished, type Steering } from './published.ts';
import { checkToml } from './toml-files.ts';

interface Reach {
  entry: McpServer;
  /** The header with the vault's key. It is added last, so that no approval shows it. */
  keyHeader?: Record<string, string>;
  /** Why it can't start on this machine. */
  obstacle?: string;
}

const placeholder = (name: string): string => `\${${name}}`;

function local({ source }: ServerFile, { env }: Configuration): Reach {
  const { command, args, cwd, env: names = [] } = source;
  const unset = names.filter((name) => env[name] === undefined);
  const passed = Object.fromEntries(names.map((name) => [name, placeholder(name)]));
  return {
    entry: { type: 'stdio', command: [command ?? []].flat(), args, cwd, env: passed },
    obstacle: unset.length > 0 ? `Set ${unset.join(', ')} on this machine.` : undefined,
  };
}

async function remote(server: ServerFile, { env }: Configuration, folder: string): Promise<Reach> {
  const { url = '', transport = 'http', headers } = server.source;
  const { mode, scheme = 'bearer', header = 'Authorization', credential } = server.auth ?? {};
  const entry: McpServer = { transport, url, headers };
  if (mode === 'operator-oauth') return { entry: { ...entry, auth: 'oauth' } };
  if (mode !== 'service') return { entry };
  const name = credential?.slice(CREDENTIAL.length) ?? server.name;
  // The vault is one machine's, so everyone else gives the key as a variable.
  const variable = `OXAGEN_KEY_${name.replace(/\W/g, '_').toUpperCase()}`;
  const published = await readPublished({ folder });
  const key = env[variable]
    ? placeholder(variable)
    : published && activeKey({ name, url }, published);
  if (!key)
    return {
      entry,
      obstacle: `This machine’s vault has no key for that address. Set ${variable}.`,
    };
  const word = { bearer: 'Bearer ', oauth: 'Bearer ', basic: 'Basic ', header: '' }[scheme];
  const keyHeader = { [header]: word + key };
  return env[variable]
    ? { entry: { ...entry, oauth: false, headers: { ...headers, ...keyHeader } } }
    : { entry: { ...entry, oauth: false }, keyHeader };
}

/** A program, and an address that gets this machine's variables, are approved by content. */
function admitted(layer: Layer, folder: string, configuration: Configuration): Layer {
  const known = { ...configuration.env, ...folderVariables(folder), workspaceFolder: folder };
  const used = new Map<string, string | undefined>();
  const settings = expandSettings(layer.settings, known, (name, value) => used.set(name, value));
  const [entry] = Object.values(settings.mcpServers ?? {});
  if (entry?.command || [...used.values()].some(Boolean)) {
    const screened = configuration.trust.screen(
      layer,
      undefined,
      configuration.settings.mcpServers,
    );
    if (!Object.values(screened.settings.mcpServers ?? {}).some(definesServer)) return screened;
  }
  for (const [name, value] of used) if (value) configuration.variablesUsed.set(name, value);
  return { ...layer, settings };
}

async function read(steering: Steering, path: string, format: Format): Promise<ConfigFile> {
  const text = steering.texts.get(path) ?? '';
  const file = join(steering.folder, path);
  const place = { path: file, format, dialect: 'oxagen', scope: 'project' } as const;
  return fileOf(file, place, text, await checkToml(format, text));
}

async function layersOf(
  path: string,
  steering: Steering,
  configuration: Configuration,
  notices: string[],
): Promise<Layer[]> {
  const { folders, settings, trust } = configuration;
  const file = await read(steering, path, 'server');
  const tools = await read(steering, posix.join(path, '../tools.toml'), 'server-tools');
  const server = (file.value ?? {}) as ServerFile;
  const { name, label, repositories } = server;
  if (Array.isArray(repositories) && !repositories.some((id) => steering.ids.includes(id)))
    return [];
  const broken = failureOf(file) ?? failureOf(tools);
  if (broken) {
    notices.push(`A steering server is left out. ${broken.message}`);
    return [];
  }
  const folder = join(folders[0] ?? homedir(), server.folder ?? '');
  const isOwn = (own?: string): boolean =>
    own !== undefined &&
    (definesServer(settings.mcpServers?.[own]) ||
      trust.unapproved.some((item) => item.server?.name === own));
  if (isOwn(name) || isOwn(label) || !isInside(folder, folders.at(-1) ?? folder)) return [];
  notices.push(...file.findings.map((finding) => describeFinding(file, finding)));

  const { entry, obstacle, keyHeader } =
    server.source.type === 'local'
      ? local(server, configuration)
      : await remote(server, configuration, steering.folder);
  const { include, exclude } = tools.value as ServerToolsFile;
  const layer: Layer = {
    scope: 'project',
    dialect: 'oxagen',
    file: { ...file, place: { ...file.place, folder } },
    settings: { mcpServers: { [name]: entry }, toolVisibility: { [name]: { include, exclude } } },
    originOf: () => ({ scope: 'project', file: file.path, line: file.lineOf(['source']) }),
    obstacle,
  };
  const usable = obstacle ? layer : admitted(layer, folder, configuration);
  const own = usable.settings.mcpServers?.[name];
  if (keyHeader && own?.url) own.headers = { ...own.headers, ...keyHeader };
  return [usable];
}

/** `notices` takes what the person should know. */
export async function withSteeringServers(
  configuration: Configuration,
  steering: Steering,
  notices: string[],
): Promise<Pick<Configuration, 'layers' | 'settings'>> {
  const lowest: Layer[] = [];
  for (const path of steering.texts.keys()) {
    if (steeringFormatOf(path) === 'server')
      lowest.push(...(await layersOf(path, steering, configuration, notices)));
  }
  const layers = [...lowest, ...configuration.layers];
  return { layers, settings: mergeLayers(layers) as ResolvedSettings };
}
