import { randomUUID } from 'node:crypto';
import type * as vscode from 'vscode';
import type { Picks } from '../webview/messages.ts';

const KEY = 'session';

interface Stored {
  conversationId: string;
  /** The conversation that has no message yet. It is kept so that its draft can be found again. */
  unusedId: string;
  /** The workspace folder that the conversation belongs to. */
  folder?: string;
  /** The person chose the folder or sent a message in it, so it doesn't follow the editor. */
  isFolderFixed?: boolean;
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

  get isUnused(): boolean {
    return this.conversationId === this.stored.unusedId;
  }

  get folder(): string | undefined {
    return this.stored.folder;
  }

  get isFolderFixed(): boolean {
    return !this.isUnused || this.stored.isFolderFixed === true;
  }

  get picks(): Picks {
    return this.stored.picks;
  }

  get draft(): string {
    return this.stored.drafts[this.conversationId] ?? '';
  }

  /** A mode and an agent are chosen for one conversation, and stay behind. The model comes along. */
  switchTo(folder: string | undefined, conversationId = this.stored.unusedId): void {
    this.save({ conversationId, folder, isFolderFixed: false, picks: { model: this.picks.model } });
  }

  /** Another folder has other agents. */
  setFolder(folder: string | undefined, isFolderFixed: boolean): void {
    if (folder !== this.folder) this.pick({ agent: undefined });
    else if (isFolderFixed === this.stored.isFolderFixed) return;
    this.save({ folder, isFolderFixed });
  }

  markUsed(conversationId: string): void {
    if (conversationId === this.stored.unusedId) this.save({ unusedId: randomUUID() });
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
