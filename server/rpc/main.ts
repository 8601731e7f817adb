// The language server's process, and the only code that holds the LSP connection.
import { createConnection, type InitializeParams } from 'vscode-languageserver/node';
import { favourMemory } from '../core/thrift.ts';
import { AGENTS_NOTIFICATION } from '../protocol/agents.ts';
import { DOWNLOAD_NOTIFICATION } from '../protocol/device.ts';
import { GRAPH_NOTIFICATION } from '../protocol/graph.ts';
import { MCP_NOTIFICATION } from '../protocol/mcp-requests.ts';
import { DEBUG_NOTIFICATION } from '../protocol/replay.ts';
import { type EditorState, EVENTS_NOTIFICATION } from '../protocol/rpc.ts';
import type { Host } from '../runtime/setup.ts';
import { realPath } from '../workspace/real-path.ts';
import { Roster } from './agents/roster.ts';
import { EditorBridge } from './editor/bridge.ts';
import { createHandlers } from './handlers.ts';
import { LANGUAGE_CAPABILITIES, rootsOf, serveLanguage } from './language/language.ts';
import { onMcpChange } from './mcp-handlers.ts';

const connection = createConnection();

async function hostOf(params: InitializeParams): Promise<Host> {
  const {
    keys = {},
    proxy = {},
    folderTrusted = false,
  }: Partial<EditorState> = params.initializationOptions ?? {};
  const [folder] = rootsOf(params);
  // These made VS Code start us as Node, and would do the same to any Electron app in a command.
  const { ELECTRON_RUN_AS_NODE: _asNode, ELECTRON_NO_ASAR: _noAsar, ...env } = process.env;
  const root = folder && (await realPath(folder));
  // Other editors say nothing of trust, and have no Restricted Mode.
  const isRestricted = params.initializationOptions?.folderTrusted === false;
  const onDebug = (line: string): void =>
    void connection.sendNotification(DEBUG_NOTIFICATION, line);
  return { root, env, keys, proxy, folderTrusted, isRestricted, onDebug };
}

connection.onInitialize(async (params) => {
  const host = await hostOf(params);
  const onCallsRecorded = serveLanguage(connection, params, host);
  const bridge = new EditorBridge(connection);
  const { handlers, stopAll } = createHandlers(
    host,
    (batch) => {
      void connection.sendNotification(EVENTS_NOTIFICATION, batch);
      if (batch.events.some(({ type }) => type === 'end')) {
        onCallsRecorded();
        favourMemory();
      }
      bridge.observe(batch);
    },
    bridge,
    (progress) => void connection.sendNotification(DOWNLOAD_NOTIFICATION, progress),
    (work) => void connection.sendNotification(GRAPH_NOTIFICATION, work),
    new Roster((agents) => void connection.sendNotification(AGENTS_NOTIFICATION, agents)),
  );
  for (const [name, handle] of Object.entries(handlers)) connection.onRequest(name, handle);
  onMcpChange((change) => void connection.sendNotification(MCP_NOTIFICATION, change));
  connection.onShutdown(stopAll);
  return {
    capabilities: LANGUAGE_CAPABILITIES,
    serverInfo: { name: 'oxagen' },
  };
});

connection.listen();
