import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { TurnState } from '../webview/history/messages.ts';
import type { Intent, IntentOutcome, Screen, ToExtension, ToPanel } from '../webview/messages.ts';
import { Attention } from './attention.ts';
import { panelPage } from './panel-page.ts';

export const CHAT_VIEW_ID = 'oxagen.chat';

/** The side panel's frame: its page, its messages and its badge. */
export class ChatView implements vscode.WebviewViewProvider {
  private readonly attention = new Attention();
  private view?: vscode.WebviewView;
  private isListening = false;
  private requestedScreen?: Screen;
  private turns: Record<string, TurnState> = {};
  private openId = '';

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly handle: (intent: Intent) => Promise<IntentOutcome>,
  ) {}

  get isOpen(): boolean {
    return this.isListening;
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const assets = vscode.Uri.joinPath(this.extensionUri, 'dist', 'webview');
    this.view = view;
    view.webview.options = { enableScripts: true, localResourceRoots: [assets] };
    view.webview.html = panelPage(view.webview, assets);
    view.webview.onDidReceiveMessage((message: ToExtension) => this.receive(message));
    view.onDidChangeVisibility(() => this.updateBadge());
    view.onDidDispose(() => {
      this.view = undefined;
      this.isListening = false;
    });
  }

  post(message: ToPanel): void {
    if (this.isListening) void this.view?.webview.postMessage(message);
  }

  async reveal(screen: Screen): Promise<void> {
    await vscode.commands.executeCommand(`${CHAT_VIEW_ID}.focus`);
    this.requestedScreen = screen;
    this.showRequestedScreen();
  }

  /** For the shortcut that leads back to the editor: `focusedView` misses a webview. */
  async noteFocus(hasFocus: boolean): Promise<void> {
    await vscode.commands.executeCommand('setContext', 'oxagen.chatFocus', hasFocus);
  }

  showTurns(turns: Record<string, TurnState>, openId: string): void {
    if (openId === this.openId && isDeepStrictEqual(turns, this.turns)) return;
    this.turns = turns;
    this.openId = openId;
    this.post({ type: 'turns', turns });
    this.updateBadge();
  }

  dispose(): void {
    this.attention.dispose();
  }

  private async receive({ id, intent }: ToExtension): Promise<void> {
    if (intent.type === 'ready') {
      this.isListening = true;
      this.post({ type: 'turns', turns: this.turns });
      this.showRequestedScreen();
    }
    this.post({ type: 'outcome', id, outcome: await this.handle(intent) });
  }

  private showRequestedScreen(): void {
    if (!this.isListening || !this.requestedScreen) return;
    this.post({ type: 'show', screen: this.requestedScreen });
    this.requestedScreen = undefined;
  }

  private updateBadge(): void {
    const badge = this.attention.update(this.turns, this.openId, this.view?.visible ?? false);
    if (this.view) this.view.badge = badge;
  }
}
