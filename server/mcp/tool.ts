// A server's tools, as the executor knows tools.
import { messageOf } from '../core/failure.ts';
import type { Action } from '../core/policy.ts';
import type { Secrets } from '../core/secrets.ts';
import { shorten } from '../core/text.ts';
import { type CallContext, type Tool, ToolError } from '../core/tool.ts';
import type { Workspace } from '../core/workspace.ts';
import type { ToolResult } from '../protocol/log.ts';
import { storedSecrets } from '../workspace/credentials.ts';
import type { ListedTool } from './catalog.ts';
import { toolResultOf } from './content.ts';
import { spellingsOf, toolNameOf } from './names.ts';
import { fileActionsOf } from './path-arguments.ts';
import { adaptParameters } from './schema/adapt.ts';
import { UnusableSchema } from './schema/standard.ts';
import type { McpServer } from './server.ts';

const LONGEST_DESCRIPTION = 4000;

export type McpAction = Required<Omit<Extract<Action, { kind: 'mcp' }>, 'input'>>;

export interface McpTool extends Tool {
  action: McpAction;
}

export interface Caller {
  isGemini: boolean;
  /** The run's own, which must learn of a token that is renewed during a call. */
  secrets: Secrets;
  workspace: Workspace & { watching(work: () => Promise<ToolResult>): Promise<ToolResult> };
}

function toolOf(server: McpServer, listed: ListedTool, action: McpAction, caller: Caller): McpTool {
  const { schema, restore } = adaptParameters(listed.inputSchema, caller.isGemini);
  async function call(input: Record<string, unknown>, context: CallContext): Promise<ToolResult> {
    try {
      const result = await server.use(
        (connection) => connection.callTool(listed, input, context),
        context.signal,
      );
      return toolResultOf(result);
    } catch (error) {
      context.signal.throwIfAborted();
      throw new ToolError(messageOf(error));
    } finally {
      if (server.canSignIn) caller.secrets.add(storedSecrets());
    }
  }
  return {
    name: action.name,
    description: shorten(listed.description || listed.name, LONGEST_DESCRIPTION),
    inputSchema: schema,
    readOnly: listed.claimsToOnlyRead,
    action,
    async plan(given) {
      const input = restore(given);
      const preview = { kind: 'mcp', ...action.source, input } as const;
      const isLocal = server.spec.endpoint.kind === 'stdio';
      const { workspace } = caller;
      const files = isLocal ? await fileActionsOf(input, listed.claimsToOnlyRead, workspace) : [];
      // A checkpoint costs several times what a call does, so only these get one.
      const mayEdit = files.some((file) => file.kind === 'write' && !file.onlyRulesApply);
      const run = (context: CallContext): Promise<ToolResult> =>
        mayEdit ? workspace.watching(() => call(input, context)) : call(input, context);
      return { actions: [{ ...action, input }, ...files], prepare: async () => ({ preview, run }) };
    },
  };
}

/** The tools that pass `isWanted`, and a warning for each that no provider could be given. */
export function toolsOf(
  server: McpServer,
  caller: Caller,
  isWanted: (action: McpAction) => boolean,
  catalog = server.catalog,
): { tools: McpTool[]; warnings: string[] } {
  const { spec } = server;
  const siblings = new Set(catalog?.tools.map(({ name }) => name));
  const warnings: string[] = [];
  const tools = (catalog?.tools ?? []).flatMap((listed) => {
    const action: McpAction = {
      kind: 'mcp',
      name: toolNameOf(spec.prefix, listed.name),
      spellings: spellingsOf(spec, listed.name, siblings),
      source: { server: spec.name, tool: listed.name },
      claimsToOnlyRead: listed.claimsToOnlyRead,
    };
    try {
      return isWanted(action) ? toolOf(server, listed, action, caller) : [];
    } catch (error) {
      if (!(error instanceof UnusableSchema)) throw error;
      warnings.push(
        `The tool "${listed.name}" of the MCP server "${spec.name}" is left out: ${error.message}.`,
      );
      return [];
    }
  });
  return { tools, warnings };
}
