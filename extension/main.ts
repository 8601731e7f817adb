import * as vscode from 'vscode';
import { Chat } from './chat.ts';
import { CHAT_VIEW_ID, ChatView } from './chat-view.ts';
import { registerCommands } from './commands.ts';
import { onDidChangeEditorState, readEditorState } from './editor-state.ts';
import { KeyStore } from './key-store.ts';
import { SavedSession } from './saved-session.ts';
import { ServerLink } from './server-link.ts';
import { isSettingsDocument, onDidChangeSettingsFile } from './settings-files.ts';

let runningServer: ServerLink | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const keys = new KeyStore(context.secrets);
  const server = new ServerLink(context.asAbsolutePath('dist/server.cjs'), () =>
    readEditorState(keys),
  );
  const view: ChatView = new ChatView(context.extensionUri, (intent) => chat.handle(intent));
  const chat = new Chat(server, view, keys, new SavedSession(context.workspaceState));
  runningServer = server;

  const startIfSettings = (document: vscode.TextDocument): void => {
    if (isSettingsDocument(document)) server.start();
  };
  vscode.workspace.textDocuments.forEach(startIfSettings);

  context.subscriptions.push(
    vscode.window.registerWebviewViewProvider(CHAT_VIEW_ID, view, {
      // Keeps the scroll position and whatever is expanded.
      webviewOptions: { retainContextWhenHidden: true },
    }),
    vscode.workspace.onDidOpenTextDocument(startIfSettings),
    onDidChangeEditorState(keys, () => chat.syncEditorState()),
    onDidChangeSettingsFile(() => chat.refreshStatus()),
    registerCommands({ chat, view, server, keys }),
  );
}

export async function deactivate(): Promise<void> {
  await runningServer?.stop();
}
