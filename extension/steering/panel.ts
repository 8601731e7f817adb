// The editor tab that holds the Steering and Import views: its page, and its messages.
import * as vscode from 'vscode';
import type { Screen, ToExtension, ToPage } from '../../webview/steering/messages.ts';
import { workspaceFolders } from '../folders.ts';
import { panelPage } from '../panel-page.ts';
import type { ServerLink } from '../server-link.ts';
import { SteeringIntents } from './intents.ts';
import { RefWatch } from './ref-watch.ts';

export class SteeringPanel {
  private readonly panel: vscode.WebviewPanel;
  private readonly intents: SteeringIntents;
  private isListening = false;
  private requestedScreen?: Screen;

  constructor(extensionUri: vscode.Uri, server: ServerLink, onClose: () => void) {
    const assets = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
    const panel = vscode.window.createWebviewPanel(
      'oxagen.steering',
      'Steering',
      vscode.ViewColumn.Active,
      // Hidden, it keeps the choices of an import that is half reviewed.
      { enableScripts: true, localResourceRoots: [assets], retainContextWhenHidden: true },
    );
    this.panel = panel;
    panel.iconPath = vscode.Uri.joinPath(extensionUri, 'extension', 'icon.png');
    panel.webview.html = panelPage(panel.webview, assets, 'steering');

    const refresh = (cause: 'shown' | 'moved'): void => {
      if (panel.visible) this.post({ type: 'refresh', cause });
    };
    const refs = new RefWatch(() => refresh('moved'));
    this.intents = new SteeringIntents(server, (gitFolders) => refs.watch(gitFolders));
    let wasVisible = true;
    const parts = vscode.Disposable.from(
      refs,
      panel.webview.onDidReceiveMessage((message: ToExtension) => this.receive(message)),
      panel.onDidChangeViewState(() => {
        if (!wasVisible) refresh('shown');
        wasVisible = panel.visible;
      }),
      vscode.workspace.onDidChangeWorkspaceFolders(() => {
        this.post({ type: 'folders', folders: workspaceFolders() });
        refresh('moved');
      }),
    );
    panel.onDidDispose(() => {
      this.isListening = false;
      parts.dispose();
      onClose();
    });
  }

  show(screen: Screen): void {
    this.panel.reveal();
    if (this.isListening) this.post({ type: 'show', screen });
    else this.requestedScreen = screen;
  }

  dispose(): void {
    this.panel.dispose();
  }

  private post(message: ToPage): void {
    if (this.isListening) void this.panel.webview.postMessage(message);
  }

  private async receive({ id, name, params }: ToExtension): Promise<void> {
    if (name === 'ready') {
      this.isListening = true;
      this.post({ type: 'folders', folders: workspaceFolders() });
      this.post({ type: 'show', screen: this.requestedScreen ?? 'steering' });
      this.requestedScreen = undefined;
    }
    this.post({ type: 'outcome', id, outcome: await this.intents.handle(name, params) });
  }
}
