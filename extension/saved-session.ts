import { randomUUID } from 'node:crypto';
import type * as vscode from 'vscode';
import type { Picks } from '../webview/messages.ts';

const KEY = 'session';

interface Stored {
  conversationId: string;
  /** The conversation that has no message yet. It is kept so that its draft can be found again. */
  unusedId: string;
  picks: Picks;
  drafts: Record<string, string>;
}

/** Where the user left the panel in this workspace. */
export class SavedSession {
  private stored: Stored;

  constructor(private readonly memento: vscode.Memento) {
    const id = randomUUID();
    this.stored = memento.get(KEY, { conversationId: id, unusedId: id, picks: {}, drafts: {} });
  }

  get conversationId(): string {
    return this.stored.conversationId;
  }

  get unusedId(): string {
    return this.stored.unusedId;
  }

  get picks(): Picks {
    return this.stored.picks;
  }

  get draft(): string {
    return this.stored.drafts[this.conversationId] ?? '';
  }

  /** A mode is granted to one conversation, so it stays behind. The model comes along. */
  switchTo(conversationId: string): void {
    this.save({ conversationId, picks: { model: this.picks.model } });
  }

  markUsed(conversationId: string): void {
    if (conversationId === this.unusedId) this.save({ unusedId: randomUUID() });
  }

  pick(picks: Picks): void {
    this.save({ picks: { ...this.picks, ...picks } });
  }

  saveDraft(conversationId: string, text: string): void {
    const { [conversationId]: _replaced, ...others } = this.stored.drafts;
    this.save({ drafts: text ? { ...others, [conversationId]: text } : others });
  }

  private save(change: Partial<Stored>): void {
    this.stored = { ...this.stored, ...change };
    void this.memento.update(KEY, this.stored);
  }
}
