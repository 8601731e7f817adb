// Registers the language features. Their code loads with the first document or request.
import { fileURLToPath } from 'node:url';
import {
  CodeActionKind,
  type Connection,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  type ServerCapabilities,
  TextDocumentSyncKind,
  TextDocuments,
  WatchKind,
} from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { messageOf, problemOf } from '../../core/failure.ts';
import type { Host } from '../../runtime/setup.ts';
import type { LanguageService } from './service.ts';

export const LANGUAGE_CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  completionProvider: { triggerCharacters: ['"', ':', ' ', '[', '/'] },
  hoverProvider: true,
  definitionProvider: true,
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  codeLensProvider: { resolveProvider: true },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

const WATCHERS = [
  { globPattern: '**/.{oxagen,claude,neoism,oculus}/**' },
  { globPattern: '**/{.mcp.json,neoism.json,.gitignore,AGENTS.md,CLAUDE.md,OCULUS.md}' },
  // Includes and hook scripts matter only by being there.
  { globPattern: '**/*.{md,sh,py,js,mjs,cjs,ts,ps1}', kind: WatchKind.Create | WatchKind.Delete },
];

const pathsOf = (folders: { uri: string }[]): string[] =>
  folders.filter(({ uri }) => uri.startsWith('file:')).map(({ uri }) => fileURLToPath(uri));

/** Some editors name only a root. */
export const rootsOf = ({ workspaceFolders, rootUri }: InitializeParams): string[] =>
  pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));

/** Returns what to call when conversations have recorded more calls. */
export function serveLanguage(
  connection: Connection,
  params: InitializeParams,
  host: Host,
): () => void {
  const { workspace: supports, textDocument } = params.capabilities;
  const documents = new TextDocuments(TextDocument);
  let roots = rootsOf(params);
  let loaded: Promise<LanguageService> | undefined;

  const report = (error: unknown): void => connection.console.error(messageOf(error));
  const refreshLenses = (): void => {
    if (loaded && supports?.codeLens?.refreshSupport)
      connection.sendRequest('workspace/codeLens/refresh').catch(report);
  };
  const service = (): Promise<LanguageService> => {
    loaded ??= import('./service.ts').then(
      ({ LanguageService }) =>
        new LanguageService(connection, documents, host, roots, refreshLenses),
    );
    return loaded;
  };
  const ifLoaded = (act: (service: LanguageService) => unknown): void => {
    loaded?.then(act).catch(report);
  };

  documents.onDidChangeContent(({ document }) => {
    service()
      .then((ready) => ready.check(document.uri))
      .catch(report);
  });
  documents.onDidSave(({ document }) => ifLoaded((ready) => ready.changed([document.uri])));
  documents.onDidClose(({ document }) => ifLoaded((ready) => ready.close(document.uri)));
  documents.listen(connection);

  connection.onDidChangeWatchedFiles(({ changes }) =>
    ifLoaded((ready) => ready.changed(changes.map(({ uri }) => uri))),
  );
  connection.onInitialized(() => {
    if (supports?.didChangeWatchedFiles?.dynamicRegistration) {
      connection.client
        .register(DidChangeWatchedFilesNotification.type, { watchers: WATCHERS })
        .catch(report);
    }
    if (!supports?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      roots = [...roots.filter((root) => !pathsOf(removed).includes(root)), ...pathsOf(added)];
      ifLoaded((ready) => ready.setRoots(roots));
    });
  });

  connection.onCompletion(async (request) => (await service()).completion(request));
  connection.onHover(async (request) => (await service()).hover(request));
  connection.onDefinition(async (request) => {
    const links = await (await service()).definition(request);
    if (textDocument?.definition?.linkSupport) return links;
    return links.map(({ targetUri: uri, targetRange: range }) => ({ uri, range }));
  });
  connection.onCodeAction(async (request) => (await service()).codeActions(request));
  connection.onCodeLens(async (request) => (await service()).codeLenses(request.textDocument.uri));
  connection.onCodeLensResolve(async (lens) => (await service()).resolveLens(lens));
  connection.onRequest(
    'oxagen/validate',
    (request?: { folder?: string }): Promise<object> =>
      service()
        .then((ready) => ready.validate(request?.folder))
        .catch((error) => ({ problem: problemOf(error) })),
  );
  return refreshLenses;
}
