// The language server's process, and the only code that holds the LSP connection.
import { fileURLToPath } from 'node:url';
import {
  createConnection,
  type InitializeParams,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { problemOf } from '../core/failure.ts';
import { diagnose } from '../language/diagnostics.ts';
import { type EditorState, EVENTS_NOTIFICATION } from '../protocol/rpc.ts';
import type { Host } from '../runtime/setup.ts';
import { realPath } from '../workspace/real-path.ts';
import { createHandlers } from './handlers.ts';

const connection = createConnection();
const documents = new TextDocuments(TextDocument);

async function hostOf({
  workspaceFolders,
  initializationOptions,
}: InitializeParams): Promise<Host> {
  const {
    keys = {},
    proxy = {},
    folderTrusted = false,
  }: Partial<EditorState> = initializationOptions ?? {};
  const folder = workspaceFolders?.find(({ uri }) => uri.startsWith('file:'));
  // These made VS Code start us as Node, and would do the same to any Electron app in a command.
  const { ELECTRON_RUN_AS_NODE: _asNode, ELECTRON_NO_ASAR: _noAsar, ...env } = process.env;
  const root = folder && (await realPath(fileURLToPath(folder.uri)));
  return { root, env, keys, proxy, folderTrusted };
}

connection.onInitialize(async (params) => {
  const { handlers, stopAll } = createHandlers(await hostOf(params), (batch) => {
    void connection.sendNotification(EVENTS_NOTIFICATION, batch);
  });
  for (const [name, handle] of Object.entries(handlers)) {
    connection.onRequest(name, (request: unknown) =>
      handle(request as never).then(
        (result) => result ?? {},
        (error) => ({ problem: problemOf(error) }),
      ),
    );
  }
  connection.onShutdown(stopAll);
  return {
    capabilities: { textDocumentSync: TextDocumentSyncKind.Incremental },
    serverInfo: { name: 'oxagen' },
  };
});

documents.onDidChangeContent(async ({ document }) => {
  const { uri, version } = document;
  const diagnostics = await diagnose(document);
  if (diagnostics) void connection.sendDiagnostics({ uri, version, diagnostics });
});
documents.onDidClose(({ document: { uri } }) => {
  void connection.sendDiagnostics({ uri, diagnostics: [] });
});

documents.listen(connection);
connection.listen();
