import * as vscode from 'vscode';
import { registerActivity } from './agents/activity.ts';
import { registerAgentsView } from './agents/view.ts';
import { Chat } from './chat.ts';
import { CHAT_VIEW_ID, ChatView } from './chat-view.ts';
import { registerCommands } from './commands.ts';
import { registerEditorActions } from './composer/editor-actions.ts';
import { isConfiguration } from './configuration/documents.ts';
import { EffectiveSettings } from './configuration/effective-settings.ts';
import { suggestWhileTyping } from './configuration/suggest-while-typing.ts';
import { ConfigurationWatch } from './configuration/watch.ts';
import { onDidChangeEditorState, readEditorState } from './editor-state.ts';
import { serveEntities } from './graph/entities.ts';
import { Indexing } from './graph/indexing.ts';
import { KeyStore } from './key-store.ts';
import { registerMcpView } from './mcp/view.ts';
import { registerDebugChannel } from './replay/debug-channel.ts';
import { registerRequestDocuments } from './replay/request-documents.ts';
import { Review } from './review/review.ts';
import { SavedSession } from './saved-session.ts';
import { ServerLink } from './server-link.ts';
import { Steering } from './steering/steering.ts';

let runningServer: ServerLink | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const keys = new KeyStore(context.secrets);
  const server = new ServerLink(context.asAbsolutePath('dist/server.cjs'), () =>
    readEditorState(keys),
  );
  const view: ChatView = new ChatView(context.extensionUri, async (intent) => {
    const outcome = await (intent.type === 'review' ? review.handle(intent) : chat.handle(intent));
    if (intent.type === 'ready')
      steering.offerImport().catch((error) => server.log.warn(`${error}`));
    if (intent.type === 'ready') indexing.start();
    return outcome;
  });
  const indexing = new Indexing(server);
  const steering = new Steering(context, server);
  const review = new Review(server, context.workspaceState, (update) => view.post(update));
  const unsent = vscode.Uri.joinPath(context.storageUri ?? context.globalStorageUri, 'unsent');
  const chat = new Chat(
    server,
    view,
    keys,
    new SavedSession(context.workspaceState),
    unsent.fsPath,
  );
  const watch = new ConfigurationWatch(server);
  const effectiveSettings = new EffectiveSettings(server);
  runningServer = server;

  const startIfConfiguration = (document: vscode.TextDocument): void => {
    if (isConfiguration(document)) server.start();
  };
  vscode.workspace.textDocuments.forEach(startIfConfiguration);

  context.subscriptions.push(
    vscode.window.registerWebviewViewProvider(CHAT_VIEW_ID, view, {
      // Keeps the scroll position and whatever is expanded.
      webviewOptions: { retainContextWhenHidden: true },
    }),
    vscode.workspace.onDidOpenTextDocument(startIfConfiguration),
    onDidChangeEditorState(keys, () => chat.syncEditorState()),
    vscode.window.onDidChangeActiveTextEditor(() => chat.followFolder()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => chat.followFolder()),
    vscode.workspace.onDidSaveTextDocument((document) => chat.noteSave(document)),
    view,
    review.register(),
    steering.register(),
    indexing,
    serveEntities(server),
    watch,
    watch.onDidChange(() => chat.refreshStatus()),
    server.onDidChangeMcp(({ what }) => what === 'servers' && chat.refreshStatus()),
    chat.onDidApproveSettings(() => effectiveSettings.refresh()),
    effectiveSettings.register(watch),
    chat.composer.watch(),
    registerEditorActions(chat),
    registerMcpView(server, [watch.onDidChange, chat.onDidApproveSettings]),
    registerAgentsView(server, chat),
    registerActivity(server),
    suggestWhileTyping(server),
    registerRequestDocuments(server),
    registerDebugChannel(server),
    registerCommands({ chat, view, server, keys, watch, effectiveSettings }),
  );
}

export async function deactivate(): Promise<void> {
  await runningServer?.stop();
}
