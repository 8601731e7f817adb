import * as vscode from 'vscode';
import type { TurnState } from '../webview/history/messages.ts';

const OPEN_CHAT = 'oxagen.openChat';
const MOST_URGENT_FIRST: TurnState[] = ['needs-you', 'done', 'running'];
const MARKS: Record<TurnState, { icon: string; words: string }> = {
  'needs-you': { icon: 'bell-dot', words: 'needs you' },
  done: { icon: 'check', words: 'is done' },
  running: { icon: 'loading~spin', words: 'is working' },
};

/** Tells the user what happens where they aren't looking. */
export class Attention implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    'oxagen.status',
    vscode.StatusBarAlignment.Right,
  );
  /** The states that were out of sight at the last update. */
  private unseen: Record<string, TurnState> = {};

  constructor() {
    this.item.name = 'Oxagen';
    this.item.command = OPEN_CHAT;
    this.item.tooltip = 'Open the Oxagen chat';
    this.draw(undefined);
    this.item.show();
  }

  /** `inSight` is the conversation that a visible panel shows. Returns the panel's badge. */
  update(turns: Record<string, TurnState>, openId: string, isVisible: boolean): vscode.ViewBadge {
    const { [openId]: open, ...others } = turns;
    const before = this.unseen;
    // The open conversation has no state once it ends, but in a hidden panel nobody saw that.
    const hidden = open ?? (before[openId] && 'done');
    this.unseen = isVisible || !hidden ? others : { ...others, [openId]: hidden };

    const states = Object.values(this.unseen);
    this.draw(MOST_URGENT_FIRST.find((state) => state === open || states.includes(state)));
    const startsWaiting = Object.keys(this.unseen).some(
      (id) => this.unseen[id] === 'needs-you' && before[id] === 'running',
    );
    if (startsWaiting && !isVisible) void this.notify();

    const countOf = (wanted: TurnState): number =>
      states.filter((state) => state === wanted).length;
    if (countOf('needs-you') > 0)
      return { value: countOf('needs-you'), tooltip: 'Waiting for you' };
    // VS Code leaves a webview's badge in place when it is set to undefined, but hides a zero.
    return { value: countOf('done'), tooltip: countOf('done') > 0 ? 'Done' : '' };
  }

  dispose(): void {
    this.item.dispose();
  }

  private draw(state: TurnState | undefined): void {
    const mark = state && MARKS[state];
    this.item.text = mark ? `$(${mark.icon}) Oxagen ${mark.words}` : '$(comment-discussion) Oxagen';
    this.item.backgroundColor =
      state === 'needs-you' ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
  }

  private async notify(): Promise<void> {
    if (await vscode.window.showInformationMessage('Oxagen is waiting for your answer.', 'Show'))
      await vscode.commands.executeCommand(OPEN_CHAT);
  }
}
