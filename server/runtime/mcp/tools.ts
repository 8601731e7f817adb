// The MCP tools of one run: which are offered now, and how that changes while it goes on.
import type { Definition } from '../../config/definitions/definition.ts';
import type { Policy } from '../../core/policy.ts';
import { type Tool, ToolError } from '../../core/tool.ts';
import type { Catalog } from '../../mcp/catalog.ts';
import { findTools } from '../../mcp/find-tools.ts';
import type { McpServer } from '../../mcp/server.ts';
import { type McpTool, toolsOf } from '../../mcp/tool.ts';
import type { Rule } from '../../policy/rule.ts';
import type { ToolSpec } from '../../protocol/log.ts';
import { storedSecrets } from '../../workspace/credentials.ts';
import { unlessAborted } from '../../workspace/waiting.ts';
import type { RecordingWorkspace } from '../checkpoints.ts';
import type { ChangingTools } from '../offered-tools.ts';
import type { Setup } from '../setup.ts';
import { mayUseServer, toolChooser, unknownServerNotices } from './choice.ts';
import { serversOf } from './servers.ts';

/** Past either, the model gets `find_tools` instead. */
const MOST_OFFERED = 40;
const MOST_OFFERED_BYTES = 32_000;
/** Found tools stay on offer, up to this many. OpenAI takes 128 tools in all. */
const MOST_FOUND = 64;
/** Loading the SDK blocks, so servers with cached lists start once the first request is out. */
const WARM_UP_MS = 200;

export interface McpRun {
  /** The run's tools, to which these are added. */
  tools: Tool[];
  policy: Policy;
  workspace: RecordingWorkspace;
  /** The agents and the command that the run is under. */
  owners: Definition[];
  /** What the `tools` setting switches off. */
  off: Rule[];
  /** The slugs of the model and its fallbacks. All are offered the same schemas. */
  models: string[];
}

class McpTools implements ChangingTools {
  private catalogs: (Catalog | undefined)[] = [];
  /** Also those that a rule forbids, so that a call of one is told which rule it was. */
  private callable = new Map<string, McpTool>();
  private usable: McpTool[] = [];
  private offered: Tool[] = [];
  private finder: Tool | undefined;
  /** By name, the oldest first. */
  private readonly found = new Set<string>();
  private isOfferStale = false;
  private discovery: Promise<unknown> | undefined;

  constructor(
    private readonly setup: Setup,
    private readonly run: McpRun,
    private readonly servers: McpServer[],
    private readonly warnings: string[],
  ) {
    this.discovery = Promise.all(servers.map((server) => server.discover()));
  }

  offer(earlier: ToolSpec[] = []): void {
    for (const { name } of earlier) if (name.startsWith('mcp__')) this.found.add(name);
    const usable = new Map(this.usable.map((tool) => [tool.name, tool]));
    const found = [...this.found].flatMap((name) => usable.get(name) ?? []).slice(-MOST_FOUND);
    const { tools } = this.run;
    const others = tools.filter(({ name }) => !/^(mcp__|find_tools$)/.test(name));
    this.offered = this.finder ? [this.finder, ...found] : this.usable;
    tools.splice(0, tools.length, ...others, ...this.offered);
    this.isOfferStale = false;
  }

  async refresh(notify: (text: string) => void, signal: AbortSignal): Promise<boolean> {
    if (this.discovery) {
      await unlessAborted(this.discovery, signal);
      this.discovery = undefined;
      setTimeout(() => this.warmUp(), WARM_UP_MS).unref();
    }
    if (this.servers.some(({ canSignIn }) => canSignIn)) this.setup.secrets.add(storedSecrets());
    await this.readCatalogs();
    for (const { catalog, status, trouble } of this.servers)
      if (!catalog && status !== 'disabled') notify(trouble);
    this.warnings.splice(0).forEach(notify);
    const isChanged = this.isOfferStale;
    if (isChanged) this.offer();
    return isChanged;
  }

  names(): string[] {
    return this.usable.map(({ name }) => name);
  }

  async find(name: string, signal: AbortSignal): Promise<Tool | undefined> {
    const server = this.servers.find(({ spec }) => name.startsWith(spec.prefix));
    if (server && !this.callable.has(name)) {
      await unlessAborted(server.start(), signal);
      if (!server.catalog) throw new ToolError(server.trouble);
      await this.readCatalogs();
    }
    if (name === 'find_tools') return this.finder ?? findTools(this.usable, () => {});
    const tool = this.callable.get(name);
    if (tool && this.finder) this.load([tool]);
    return tool;
  }

  async readCatalogs(): Promise<void> {
    const { setup, servers } = this;
    const { policy, owners, off, models, workspace } = this.run;
    const catalogs = servers.map(({ catalog }) => catalog);
    if (catalogs.every((catalog, index) => catalog === this.catalogs[index])) return;
    this.catalogs = catalogs;
    const isGemini = models.some((model) => /^google\/|gemini/i.test(model));
    const caller = { isGemini, secrets: setup.secrets, workspace };
    const isWanted = toolChooser(setup, owners, off);
    const lists = servers.map((server) => toolsOf(server, caller, isWanted));
    this.warnings.push(...lists.flatMap(({ warnings }) => warnings));
    this.callable = new Map(lists.flatMap(({ tools }) => tools).map((tool) => [tool.name, tool]));

    const all = [...this.callable.values()];
    const rulings = await Promise.all(all.map(({ name, action }) => policy.decide(name, [action])));
    this.usable = all.filter((_tool, index) => rulings[index]?.verdict !== 'deny');
    const isMany =
      this.usable.length > MOST_OFFERED ||
      JSON.stringify(this.usable.map(({ description, inputSchema }) => [description, inputSchema]))
        .length > MOST_OFFERED_BYTES;
    this.finder = isMany ? findTools(this.usable, (found) => this.load(found)) : undefined;
    this.isOfferStale = true;
  }

  private load(tools: McpTool[]): void {
    for (const { name } of tools) {
      if (this.offered.some((tool) => tool.name === name)) continue;
      this.found.delete(name);
      this.found.add(name);
      this.isOfferStale = true;
    }
  }

  private warmUp(): void {
    for (const server of this.servers) if (server.status === 'idle') void server.start();
  }
}

/** Servers whose lists aren't known start now, and the first `refresh` waits for them. */
export async function mcpTools(setup: Setup, run: McpRun): Promise<ChangingTools> {
  const all = await serversOf(setup);
  const servers = all.filter(({ spec }) => mayUseServer(run.owners, spec.name));
  const names = all.map(({ spec }) => spec.name);
  const tools = new McpTools(setup, run, servers, unknownServerNotices(run.owners, names));
  await tools.readCatalogs();
  tools.offer();
  return tools;
}
