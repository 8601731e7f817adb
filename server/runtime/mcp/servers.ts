// The MCP servers of a workspace, as its settings have them now.
import { homedir } from 'node:os';
import { isSecretName, looksRandom } from '../../config/keys.ts';
import { layersSetting } from '../../config/layers.ts';
import { definesServer, isSwitchedOff } from '../../config/mcp-entries.ts';
import { secretsOfServer } from '../../config/mcp-secrets.ts';
import { likeliest } from '../../config/schema-check.ts';
import { Failure } from '../../core/failure.ts';
import { telltaleOf } from '../../core/secrets.ts';
import { prefixOf } from '../../mcp/names.ts';
import { serversFor } from '../../mcp/pool.ts';
import type { McpServer } from '../../mcp/server.ts';
import type { Hindrance, ServerSpec } from '../../mcp/spec.ts';
import { digestOf } from '../../workspace/places.ts';
import { RuleBook } from '../access/rules.ts';
import type { Setup } from '../setup.ts';
import { endpointOf, scriptDigests, unusable } from './endpoint.ts';

const START_TIMEOUT_MS = 30_000;
const CALL_TIMEOUT_MS = 300_000;
const DISABLED: Hindrance = { kind: 'hindered', status: 'disabled' };
const UNAPPROVED: Hindrance = {
  kind: 'hindered',
  status: 'unapproved',
  reason: 'Its settings wait for your approval, in the panel or with "oxagen trust".',
};

function specOf(
  name: string,
  names: string[],
  roots: ServerSpec['roots'],
  setup: Setup,
): ServerSpec {
  const { settings, layers, secrets, trust, env } = setup;
  const path = ['mcpServers', name];
  const setters = layersSetting(layers, path);
  const layer = setters.find((each) => definesServer(each.settings.mcpServers?.[name]));
  const entry = settings.mcpServers?.[name] ?? {};
  const waiting = trust.unapproved.find(({ server }) => server?.name === name)?.server;
  const { file, line } = (layer ?? setters[0])?.originOf(path) ?? waiting ?? {};
  const place = {
    folder: layer?.file?.place.folder ?? roots[0],
    isApprovedByContent: layer?.scope !== 'user',
  };
  const token = entry.envToken && env[entry.envToken];
  const written = JSON.stringify(entry);
  const filledIn = [...setup.variablesUsed].flatMap(([variable, value]) =>
    value && isSecretName(variable) && looksRandom(value) && written.includes(value) ? value : [],
  );
  secrets.add([...secretsOfServer(entry), ...filledIn, ...(token ? [token] : [])].map(telltaleOf));

  const isWaiting = waiting && (!layer || isSwitchedOff(entry));
  const hindrance = isWaiting ? UNAPPROVED : isSwitchedOff(entry) && DISABLED;
  const endpoint =
    hindrance || (layer?.obstacle ? unusable(layer.obstacle) : endpointOf(entry, place, setup));
  const prefix = prefixOf(name, names);
  const standing = endpoint.kind === 'hindered' ? endpoint : scriptDigests(entry, place.folder);
  const content = [name, prefix, entry, token, place, standing, roots, settings.env];
  return {
    name,
    prefix,
    roots,
    identity: digestOf(JSON.stringify(content)),
    endpoint,
    startTimeoutMs: entry.startTimeout ?? START_TIMEOUT_MS,
    callTimeoutMs: entry.timeout || CALL_TIMEOUT_MS,
    secrets,
    file,
    line,
  };
}

/** Every one, also those that are off or wait for approval. None is started by this. */
export async function serversOf(setup: Setup): Promise<McpServer[]> {
  const waiting = setup.trust.unapproved.flatMap(({ server }) => server?.name ?? []);
  const names = [...new Set([...Object.keys(setup.settings.mcpServers ?? {}), ...waiting])];
  const root = setup.folders.at(-1) ?? homedir();
  const { additional } = (await RuleBook.open(setup)).bounds;
  return serversFor(
    root,
    names.map((name) => specOf(name, names, [root, ...additional], setup)),
  );
}

export async function serverNamed(setup: Setup, name: string): Promise<McpServer> {
  const servers = await serversOf(setup);
  const found = servers.find(({ spec }) => spec.name === name);
  if (found) return found;
  const likely = likeliest(
    name,
    servers.map(({ spec }) => spec.name),
  );
  throw new Failure({
    code: 'usage',
    message: `There is no MCP server named "${name}".`,
    hint: likely ? `Did you mean "${likely}"?` : '"oxagen mcp list" shows the servers.',
  });
}
