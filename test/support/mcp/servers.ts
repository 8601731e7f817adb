// Real MCP servers for the tests, as entries of `mcpServers`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, watch } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { afterTest } from '../oxagen.ts';
import { scratchFolder, writeFiles } from '../project.ts';
import { fixtureServer } from './fixture-server.mjs';

const programOf = (name) => resolve(`node_modules/@modelcontextprotocol/${name}/dist/index.js`);

export const FIXTURE = resolve('test/support/mcp/fixture-server.mjs');
export const EVERYTHING = { command: process.execPath, args: [programOf('server-everything')] };
export const FILESYSTEM = {
  command: process.execPath,
  args: [programOf('server-filesystem'), '.'],
};

/** See fixture-server.mjs for what a plan can say. */
export function fixture(plan = {}) {
  const folder = scratchFolder({ plan, 'plan.notes': '' });
  const path = join(folder, 'plan');
  const notes = (kind) =>
    readFileSync(`${path}.notes`, 'utf8')
      .split('\n')
      .filter((line) => line.startsWith(kind));
  return {
    entry: { command: process.execPath, args: [FIXTURE, path] },
    notes,
    pids: () => notes('start').map((line) => Number(line.split(' ')[1])),
    /** For its next start. */
    replan: (next) => writeFiles(folder, { plan: next }),
    async noted(kind, count = 1) {
      const watcher = watch(`${path}.notes`);
      while (notes(kind).length < count) await once(watcher, 'change');
      watcher.close();
    },
  };
}

/** Resolves with the address of a server that ends with the test. */
export async function serve(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** The fixture in this process, over HTTP. `guard` can answer a request in its place. */
export async function remoteFixture(plan = {}, guard = () => false) {
  const sessions = new Map();
  const notes = [];
  const server = createServer(async (request, response) => {
    if (await guard(request, response)) return;
    const id = request.headers['mcp-session-id'];
    if (id && !sessions.has(id)) return response.writeHead(404).end('No such session');
    let transport = sessions.get(id);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: () => crypto.randomUUID(),
        onsessioninitialized: (own) => sessions.set(own, transport),
      });
      await fixtureServer(plan, (line) => notes.push(line)).connect(transport);
    }
    await transport.handleRequest(request, response);
  });
  const origin = await serve(server);
  return { entry: { type: 'http', url: `${origin}/mcp` }, origin, server, sessions, notes };
}

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** `transport` is `streamableHttp` or `sse`. */
export async function everythingOver(transport, chosenPort) {
  const port = chosenPort ?? (await freePort());
  const child = spawn(process.execPath, [...EVERYTHING.args, transport], {
    env: { PORT: String(port) },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  afterTest(() => child.kill('SIGKILL'));
  let printed = '';
  child.stderr.on('data', (text) => {
    printed += text;
  });
  while (!printed.includes(`port ${port}`)) await once(child.stderr, 'data');
  return { child, port, url: `http://127.0.0.1:${port}/${transport === 'sse' ? 'sse' : 'mcp'}` };
}

export const mcpNames = (request) => request.tools.filter((name) => name.startsWith('mcp__'));

/** Lists the servers once, so that no later turn depends on how soon they start. */
export async function listed({ run }, args = []) {
  const { stdout, stderr } = await run(['mcp', 'list', '--json', ...args]);
  if (!stdout.startsWith('[')) throw new Error(stderr);
  return Object.fromEntries(JSON.parse(stdout).map((server) => [server.name, server]));
}
