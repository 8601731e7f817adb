import type { McpServer as Entry } from '../../config/generated/settings.js';
import { Failure } from '../../core/failure.ts';
import { displayPath } from '../../core/paths.ts';
import { count, oneLine } from '../../core/text.ts';
import { closeServers } from '../../mcp/pool.ts';
import type { McpServerSummary } from '../../protocol/mcp-requests.ts';
import {
  addServer,
  entryFor,
  removeServer,
  summaryOfServer,
  switchServer,
} from '../../runtime/mcp/manage.ts';
import { serverNamed, serversOf } from '../../runtime/mcp/servers.ts';
import { type Host, loadSetup } from '../../runtime/setup.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { printJson, printLines, printTable } from '../output.ts';
import { tell } from '../terminal.ts';
import type { Verb } from '../verbs.ts';

const USAGE =
  'Use: oxagen mcp list [NAME] | add NAME URL | add NAME -- COMMAND… | ' +
  'remove|enable|disable|restart|login|logout|log NAME';
const TRANSPORTS = ['stdio', 'http', 'streamable-http', 'sse', 'websocket'] as const;

type Place = Host & { root: string };
type Action = (name: string, host: Place, args: Arguments) => Promise<void>;

function stateOf({ name, status, error, tools, prompts }: McpServerSummary): string {
  if (status === 'needs_auth') return `Run: oxagen mcp login ${JSON.stringify(name)}`;
  if (status !== 'connected') return oneLine(error ?? '', 300);
  return `${count(tools.length, 'tool')}, ${count(prompts.length, 'prompt')}`;
}

/** Starts each server, so it also brings the cached lists up to date. */
async function list(name: string | undefined, host: Place, args: Arguments): Promise<void> {
  const setup = await loadSetup(host);
  const servers = name === undefined ? await serversOf(setup) : [await serverNamed(setup, name)];
  await Promise.all(servers.map((server) => server.start()));
  const summaries = servers
    .map((server) => summaryOfServer(server, setup))
    .map((summary) => ({ ...summary, file: summary.file && displayPath(host.root, summary.file) }));
  if (args.json) {
    const withNames = ({ tools, ...rest }: McpServerSummary): object => ({
      ...rest,
      tools: tools.map((tool) => tool.name),
      toolIds: tools.map((tool) => tool.id),
    });
    return printJson(summaries.map(withNames));
  }
  if (summaries.length === 0) tell('There are no MCP servers here. "oxagen mcp add" adds one.');
  printTable(summaries.map((each) => [each.name, each.status, each.file ?? '', stateOf(each)]));
  if (name === undefined) return;
  const { tools = [], prompts = [] } = summaries[0] ?? {};
  printTable(tools.map(({ id, description }) => [`  ${id}`, oneLine(description, 100)]));
  printLines(prompts.map((prompt) => `  /${prompt}`));
}

function pairsOf(texts: string[], separator: string, flag: string): Record<string, string> {
  const pairs = texts.map((text) => {
    const at = text.indexOf(separator);
    if (at < 1) throw usageFailure(`${flag} takes NAME${separator}VALUE.`);
    return [text.slice(0, at).trim(), text.slice(at + 1).trim()];
  });
  return Object.fromEntries(pairs);
}

function entryOf({ words, env, header, transport: given }: Arguments): Entry {
  const entry = entryFor(words.slice(2));
  const transport = TRANSPORTS.find((known) => known === given);
  if (given && !transport) throw usageFailure(`--transport is one of: ${TRANSPORTS.join(', ')}.`);
  if (entry.url && (env || transport === 'stdio'))
    throw usageFailure('--env and --transport stdio are for a command, not an address.');
  if (!entry.url && (header || (transport ?? 'stdio') !== 'stdio'))
    throw usageFailure('--header and that --transport need an address, such as https://….');
  return {
    ...(transport && { transport }),
    ...entry,
    ...(env && { env: pairsOf(env, '=', '--env') }),
    ...(header && { headers: pairsOf(header, ':', '--header') }),
  };
}

function report(did: string, name: string, paths: string[], host: Place, args: Arguments): void {
  const files = paths.map((path) => displayPath(host.root, path));
  if (args.json) printJson({ name, file: files[0], files });
  else printLines(files.map((file) => `${did} ${name} in ${file}`));
}

const switching =
  (isOn: boolean): Action =>
  async (name, host, args) => {
    const file = await switchServer(host, name, isOn, args.scope);
    report(isOn ? 'Enabled' : 'Disabled', name, [file], host, args);
  };

const ACTIONS: Record<string, Action> = {
  list,
  async add(name, host, args) {
    report('Added', name, [await addServer(host, name, entryOf(args), args.scope)], host, args);
  },
  async remove(name, host, args) {
    report('Removed', name, await removeServer(host, name, args.scope), host, args);
  },
  enable: switching(true),
  disable: switching(false),
  /** The command keeps no server running, so this is a fresh start that says whether it worked. */
  async restart(name, host, args) {
    const server = await serverNamed(await loadSetup(host), name);
    await server.restart();
    if (server.status !== 'connected') {
      const hint = `To see what it printed, run: oxagen mcp log ${JSON.stringify(name)}`;
      throw new Failure({ code: 'mcp', message: server.trouble, hint });
    }
    await list(name, host, args);
  },
  async log(name, host, args) {
    const server = await serverNamed(await loadSetup(host), name);
    await server.start();
    if (args.json) printJson({ name, status: server.status, log: server.log });
    else printLines([server.log.trimEnd()]);
  },
  async login(name, host, args) {
    const server = await serverNamed(await loadSetup(host), name);
    await (await import('./mcp-login.ts')).signInFromTerminal(server, host.env);
    const { status, error = '' } = server;
    if (status !== 'connected') {
      const message = `You are signed in, but "${name}" did not connect. ${error}`;
      throw new Failure({ code: 'mcp', message, hint: 'If it wants more access, sign in again.' });
    }
    if (args.json) printJson({ name, status });
    else printLines([`Signed in to ${name}`]);
  },
  async logout(name, host, args) {
    const { signOut } = await import('../../mcp/oauth/sign-in.ts');
    await signOut(await serverNamed(await loadSetup(host), name));
    if (args.json) printJson({ name });
    else printLines([`Signed out of ${name}`]);
  },
};

export const mcpVerb: Verb = async (args) => {
  const [word = 'list', name, ...rest] = args.words;
  const action = Object.hasOwn(ACTIONS, word) ? ACTIONS[word] : undefined;
  const host = await commandHost(args);
  try {
    if (word === 'list' && name === undefined) await list(name, host, args);
    else if (action && name !== undefined && rest.length > 0 === (word === 'add'))
      await action(name, host, args);
    else throw usageFailure(USAGE);
  } finally {
    await closeServers();
  }
  return 0;
};
