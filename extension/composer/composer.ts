import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Attachment } from '../../server/protocol/attachments.ts';
import type {
  ChipSource,
  ComposerAction,
  PastPrompt,
  TrayView,
} from '../../webview/composer/messages.ts';
import type { IntentOutcome } from '../../webview/messages.ts';
import type { ChatView } from '../chat-view.ts';
import { workspaceFolders } from '../folders.ts';
import type { SavedSession } from '../saved-session.ts';
import type { ServerLink } from '../server-link.ts';
import { type Chip, chipOf, imageOf, viewOf } from './chips.ts';
import { Mentions } from './mentions.ts';
import { Outbox, type Turns } from './outbox.ts';
import { problemsChip } from './problems.ts';
import { AutomaticSelection } from './selection.ts';
import { TerminalRuns } from './terminal-runs.ts';
import { type Tray, Trays } from './trays.ts';
import { typedMentions } from './typed-mentions.ts';

interface Parts extends Turns {
  server: ServerLink;
  view: ChatView;
  session: SavedSession;
  /** A folder for what must outlast the window. */
  storage: string;
}

const holdsTheSame = (a: Chip, b: Chip): boolean => isDeepStrictEqual(a.attachments, b.attachments);

/** Keeps each conversation's chips, and makes messages of them. */
export class Composer {
  private readonly trays: Trays;
  private readonly selection = new AutomaticSelection();
  private readonly terminal = new TerminalRuns();
  private readonly mentions: Mentions;
  private readonly outbox: Outbox;
  private attaching?: Promise<void>;
  private shown?: TrayView;

  constructor(private readonly parts: Parts) {
    this.trays = new Trays(parts.storage);
    this.mentions = new Mentions(parts.server, this.terminal);
    this.outbox = new Outbox({
      ...parts,
      trays: this.trays,
      onChange: () => this.showChange(),
      onProblem: (conversationId, problem) => {
        if (conversationId === this.openId) parts.view.post({ type: 'problem', problem });
      },
    });
  }

  private get openId(): string {
    return this.parts.session.conversationId;
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from(
      this.mentions,
      this.terminal.watch(),
      this.selection.watch(() => this.showChange()),
      this.outbox.watch(),
      vscode.workspace.onDidChangeConfiguration(() => this.showChange()),
    );
  }

  async perform(action: ComposerAction): Promise<IntentOutcome> {
    const { openId } = this;
    switch (action.kind) {
      case 'submit':
        return this.submit(action.text);
      case 'attach':
        return this.inTurn(() => this.attachFrom(action.source, openId));
      case 'recall':
        return this.inTurn(() => this.recall(action.prompt, openId));
      case 'read-image': {
        const [attachment] = this.chipWith(action.id)?.attachments ?? [];
        return { image: attachment && (await imageOf(attachment)) };
      }
      case 'ask-about-images': {
        const { folder, picks } = this.parts.session;
        return this.parts.server.request('oxagen/imageSupport', {
          folder,
          ...picks,
          text: action.command,
        });
      }
      case 'remove-chip':
        this.remove(action.id);
        return {};
      case 'remove-queued':
        this.outbox.take(openId, action.id);
        return {};
      case 'edit-queued':
        return { takenBack: this.takeBack(action.id) };
      case 'send-queued':
        return this.outbox.sendQueued(openId, action.id);
      case 'resume-queue':
        await this.outbox.release(openId);
        return {};
      case 'find-mentions':
        return { mentions: await this.mentions.find(action.query, this.parts.session.folder) };
      case 'show-changes':
        await vscode.commands.executeCommand('oxagen.showChanges');
        return {};
      case 'import':
        await vscode.commands.executeCommand('oxagen.import');
        return {};
      case 'open-steering':
        await vscode.commands.executeCommand('oxagen.openSteering');
        return {};
      case 'show-agents':
        await vscode.commands.executeCommand('oxagen.agents.show');
        return {};
      case 'show-mcp':
        await vscode.commands.executeCommand('oxagen.mcp.show', this.parts.session.folder);
        return {};
      case 'open-settings':
        await vscode.commands.executeCommand('oxagen.openSettings');
        return {};
    }
  }

  attach(attachment: Attachment, conversationId = this.openId): void {
    this.add(conversationId, chipOf(attachment));
  }

  /** Sends a whole message past the draft. If it can't go now, it waits in the queue. */
  async ask(text: string, attachments: Attachment[]): Promise<void> {
    const { openId } = this;
    const message = { id: randomUUID(), text, chips: attachments.map((each) => chipOf(each)) };
    this.selection.dismiss();
    await this.parts.view.reveal('chat');
    await this.outbox.enqueue(openId, message);
  }

  /** A mention that is deleted and typed again gets its chip again. */
  saveDraft(conversationId: string, text: string): void {
    this.parts.session.saveDraft(conversationId, text);
    const { unwanted = [] } = this.trays.get(conversationId);
    const kept = unwanted.filter((label) => text.includes(label));
    if (kept.length < unwanted.length)
      this.trays.change(conversationId, () => ({ unwanted: kept }));
    this.showChange();
  }

  forget(conversationId: string): void {
    this.change(conversationId, () => ({ chips: [], queue: [], unwanted: [] }));
  }

  show(): void {
    this.shown = undefined;
    this.showChange();
  }

  private showChange(): void {
    if (!this.parts.view.isOpen) return;
    const { chips } = this.trays.get(this.openId);
    const selected = this.selection.chip;
    const automatic = [...this.typedChips(), ...(selected ? [selected] : [])].map((chip) => ({
      ...viewOf(chip),
      isAutomatic: true,
    }));
    const tray: TrayView = {
      chips: [...chips.map(viewOf), ...automatic],
      queue: this.outbox.viewOf(this.openId),
      sendsOnShiftEnter:
        vscode.workspace.getConfiguration('oxagen').get('sendKey') === 'shift+enter',
    };
    if (!isDeepStrictEqual(tray, this.shown)) this.parts.view.post({ type: 'tray', tray });
    this.shown = tray;
  }

  private change(conversationId: string, change: (tray: Tray) => Partial<Tray>): void {
    this.trays.change(conversationId, change);
    this.showChange();
  }

  private async attachFrom(source: ChipSource, openId: string): Promise<void> {
    if (source.kind === 'problems') this.add(openId, problemsChip());
    else if (source.kind === 'terminal') this.add(openId, await this.terminal.chip(source.runId));
    else this.attach(source, openId);
  }

  private add(conversationId: string, chip: Chip): void {
    const isOther = (other: Chip): boolean => !holdsTheSame(chip, other);
    const selected = this.selection.chip;
    if (selected && !isOther(selected)) this.selection.dismiss();
    this.change(conversationId, ({ chips }) => ({ chips: [...chips.filter(isOther), chip] }));
  }

  /** The mentions in a text that have no chip yet, and never had one removed. */
  private typedChips(text = this.parts.session.draft): Chip[] {
    const { chips, unwanted = [] } = this.trays.get(this.openId);
    const known = [...unwanted, ...chips.map(({ label }) => label)];
    return typedMentions(text, workspaceFolders(), this.parts.session.folder)
      .filter(({ label }) => !known.includes(label))
      .map((attachment) => ({ ...chipOf(attachment), id: `@${attachment.label}` }));
  }

  private chipWith(id: string): Chip | undefined {
    const chips = [...this.trays.get(this.openId).chips, ...this.typedChips()];
    return chips.find((chip) => chip.id === id);
  }

  private remove(id: string): void {
    if (id === this.selection.chip?.id) this.selection.dismiss();
    const label = this.chipWith(id)?.label;
    this.change(this.openId, ({ chips, unwanted = [] }) => ({
      chips: chips.filter((chip) => chip.id !== id),
      unwanted: label ? [...unwanted, label] : unwanted,
    }));
  }

  private async recall(prompt: PastPrompt | undefined, openId: string): Promise<void> {
    const { attachments = [] } = prompt
      ? await this.parts.server.request('oxagen/sentWith', prompt)
      : {};
    this.change(openId, ({ chips }) => {
      const own = chips.filter(({ isRecalled }) => !isRecalled);
      const recalled = attachments
        .map(({ folder: _folder, ...attachment }) => ({ ...chipOf(attachment), isRecalled: true }))
        .filter((chip) => !own.some((other) => holdsTheSame(chip, other)));
      return { chips: [...own, ...recalled] };
    });
  }

  /** In the order asked, however long each takes. */
  private async inTurn(change: () => Promise<void>): Promise<IntentOutcome> {
    this.attaching = Promise.allSettled([this.attaching]).then(change);
    await this.attaching;
    return {};
  }

  /** The chips leave the composer only once the server or the queue has them. */
  private async submit(typed: string): Promise<IntentOutcome> {
    const { openId } = this;
    // Enter can come while a terminal's output is still being read.
    await Promise.allSettled([this.attaching]);
    // A compaction reads no attachments, so they wait for the next message.
    const takesChips = !/^\s*\/compact(\s|$)/.test(typed);
    const selected = takesChips ? this.selection.chip : undefined;
    const own = takesChips ? [...this.trays.get(openId).chips, ...this.typedChips(typed)] : [];
    const chips = selected ? [...own, selected] : own;
    const text = typed.trim() ? typed : `See ${chips.map(({ label }) => label).join(', ')}.`;
    const message = { id: randomUUID(), text, chips };

    if (this.outbox.isBusy(openId)) await this.outbox.enqueue(openId, message);
    else {
      const outcome = await this.outbox.deliver(openId, message);
      if (outcome.problem) return outcome;
    }
    if (selected) this.selection.dismiss(selected.id);
    // Until the panel has emptied the draft, its mentions must not come back as chips.
    this.change(openId, (tray) => ({
      chips: tray.chips.filter((chip) => !own.includes(chip)),
      unwanted: [...(tray.unwanted ?? []), ...own.map(({ label }) => label)],
    }));
    return {};
  }

  private takeBack(id: string): string | undefined {
    const message = this.outbox.take(this.openId, id);
    if (!message) return undefined;
    const returned = message.chips.map((chip) => ({
      ...chip,
      id: randomUUID(),
      isRecalled: false,
    }));
    this.change(this.openId, ({ chips }) => ({ chips: [...returned, ...chips] }));
    return message.text;
  }
}
