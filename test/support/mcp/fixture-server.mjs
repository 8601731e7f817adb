// An MCP server on the SDK, which behaves as the JSON file in its first argument says. It is plain
// JavaScript so that it starts without a loader.
import { appendFileSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  UrlElicitationRequiredError,
} from '@modelcontextprotocol/sdk/types.js';

const say = (text) => ({ content: [{ type: 'text', text }] });

/**
 * `plan.tools` are names or whole definitions, listed `pageSize` at a time. A call answers with the
 * tool's name and arguments, unless it has one of the arguments below. `note` hears what happens.
 */
export function fixtureServer(plan, note = () => {}) {
  const define = (tool) => ({
    inputSchema: { type: 'object' },
    ...(typeof tool === 'string' ? { name: tool, description: `Does ${tool}.` } : tool),
  });
  let tools = (plan.tools ?? ['act']).map(define);
  let hasSentPage = false;
  const server = new Server(
    { name: 'fixture', version: '1' },
    { capabilities: { tools: { listChanged: true } } },
  );
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
    if (plan.repeatsCursor) return { tools, nextCursor: 'again' };
    // The protocol allows any text, the empty one too. Older servers end their lists with that.
    if (plan.emptyCursor && params?.cursor === undefined) return { tools, nextCursor: '' };
    if (plan.emptyCursor === 'ends') throw new Error('Invalid cursor');
    if (plan.emptyCursor) return { tools: [define('last')] };
    const start = Number(params?.cursor ?? 0);
    const end = start + (plan.pageSize ?? tools.length);
    return {
      tools: tools.slice(start, end),
      nextCursor: end < tools.length ? `${end}` : undefined,
    };
  });
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const { crash, hang, become, result, form, page } = params.arguments;
    note(`call ${params.name}`);
    if (crash) process.exit(3);
    if (hang) await new Promise(() => signal.addEventListener('abort', () => note('cancelled')));
    if (become) {
      tools = become.map(define);
      await server.sendToolListChanged();
    }
    if (page && !hasSentPage) {
      hasSentPage = true;
      throw new UrlElicitationRequiredError([page]);
    }
    hasSentPage = false;
    if (form) return say(JSON.stringify(await server.elicitInput(form)));
    return result ?? say(`${params.name} ${JSON.stringify(params.arguments)}`);
  });
  return server;
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const plan = JSON.parse(readFileSync(process.argv[2], 'utf8'));
  const note = (line) => appendFileSync(`${process.argv[2]}.notes`, `${line}\n`);
  note(`start ${process.pid} ${JSON.stringify(process.argv.slice(3))}`);
  if (plan.stderr) process.stderr.write(plan.stderr);
  if (plan.stdout) process.stdout.write(plan.stdout);
  if (plan.isStubborn) process.on('SIGTERM', () => {});
  if (plan.isStubborn || plan.isSilent) setInterval(() => {}, 1000);
  if (plan.exit) process.exitCode = plan.exit;
  else if (!plan.isSilent) await fixtureServer(plan, note).connect(new StdioServerTransport());
}
