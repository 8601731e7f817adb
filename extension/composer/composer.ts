import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Attachment } from '../../server/protocol/attachments.ts';
import type { EventBatch } from '../../server/protocol/rpc.ts';
import type { ChipSource, ComposerAction, TrayView } from '../../webview/composer/messages.ts';
import type { IntentOutcome } from '../../webview/messages.ts';
import type { ChatView } from '../chat-view.ts';
import type { SavedSession } from '../saved-session.ts';
import type { ServerLink } from '../server-link.ts';
import { type Chip, chipOf, viewOf } from './chips.ts';
import { Mentions } from './mentions.ts';
import { problemsChip } from './problems.ts';
import { AutomaticSelection } from './selection.ts';
import { TerminalRuns } from './terminal-runs.ts';
import { type Queued, type Tray, Trays } from './trays.ts';

interface Parts {
  server: ServerLink;
  view: ChatView;
  session: SavedSession;
  /** A folder for what must outlast the window. */
  storage: string;
  isRunning(conversationId: string): boolean;
  send(conversationId: string, text: string, attachments: Attachment[]): Promise<IntentOutcome>;
}

const without = <Item extends { id: string }>(items: Item[], id: string): Item[] =>
  items.filter((item) => item.id !== id);

/** Keeps each conversation's chips and queued messages, and sends them. */
export class Composer {
  private readonly trays: Trays;
  private readonly selection = new AutomaticSelection();
  private readonly terminal = new TerminalRuns();
  private readonly mentions: Mentions;
  /** The conversations with a message on its way to the server. */
  private readonly sending = new Set<string>();
  private attaching?: Promise<void>;
  private shown?: TrayView;

  constructor(private readonly parts: Parts) {
    this.trays = new Trays(parts.storage);
    this.mentions = new Mentions(parts.server, this.terminal);
  }

  private get openId(): string {
    return this.parts.session.conversationId;
  }

  watch(): vscode.Disposable {
    return vscode.Disposable.from(
      this.mentions,
      this.terminal.watch(),
      this.selection.watch(() => this.showChange()),
      this.parts.server.onEvents((batch) => this.sendNextAfter(batch)),
      vscode.workspace.onDidChangeConfiguration(() => this.showChange()),
    );
  }

  async perform(action: ComposerAction): Promise<IntentOutcome> {
    const { openId } = this;
    switch (action.kind) {
      case 'submit':
        return this.submit(action.text);
      case 'attach':
        this.attaching = this.attachFrom(action.source);
        await this.attaching;
        return {};
      case 'remove-chip':
        if (action.id === this.selection.chip?.id) this.selection.dismiss();
        this.change(openId, ({ chips }) => ({ chips: without(chips, action.id) }));
        return {};
      case 'remove-queued':
        this.change(openId, ({ queue }) => ({ queue: without(queue, action.id) }));
        return {};
      case 'edit-queued':
        return { takenBack: this.takeBack(action.id) };
      case 'send-queued':
        return this.sendQueued(openId, action.id);
      case 'find-mentions':
        return { mentions: await this.mentions.find(action.query) };
      case 'show-changes':
        await vscode.commands.executeCommand('oxagen.showChanges');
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
    this.change(openId, ({ queue }) => ({ queue: [...queue, message] }));
    await this.parts.view.reveal('chat');
    if (!this.isBusy(openId)) await this.sendUnasked(openId, message.id);
  }

  forget(conversationId: string): void {
    this.change(conversationId, () => ({ chips: [], queue: [] }));
  }

  show(): void {
    this.shown = undefined;
    this.showChange();
  }

  private showChange(): void {
    if (!this.parts.view.isOpen) return;
    const { chips, queue } = this.trays.get(this.openId);
    const selected = this.selection.chip;
    const automatic = selected ? [{ ...viewOf(selected), isAutomatic: true }] : [];
    const tray: TrayView = {
      chips: [...chips.map(viewOf), ...automatic],
      queue: queue.map(({ id, text, chips: own }) => ({
        id,
        text,
        labels: own.map(({ label }) => label),
      })),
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

  private async attachFrom(source: ChipSource): Promise<void> {
    const { openId } = this;
    if (source.kind === 'problems') this.add(openId, problemsChip());
    else if (source.kind === 'terminal') this.add(openId, await this.terminal.chip(source.runId));
    else this.attach(source);
  }

  private add(conversationId: string, chip: Chip): void {
    const isOther = ({ attachments }: Chip): boolean =>
      !isDeepStrictEqual(attachments, chip.attachments);
    const selected = this.selection.chip;
    if (selected && !isOther(selected)) this.selection.dismiss();
    this.change(conversationId, ({ chips }) => ({ chips: [...chips.filter(isOther), chip] }));
  }

  private isBusy(conversationId: string): boolean {
    return this.parts.isRunning(conversationId) || this.sending.has(conversationId);
  }

  /** The chips leave the composer only once the server or the queue has them. */
  private async submit(typed: string): Promise<IntentOutcome> {
    const { openId } = this;
    // Enter can come while a terminal's output is still being read.
    await Promise.allSettled([this.attaching]);
    // A compaction reads no attachments, so they wait for the next message.
    const takesChips = !/^\s*\/compact(\s|$)/.test(typed);
    const selected = takesChips ? this.selection.chip : undefined;
    const own = takesChips ? this.trays.get(openId).chips : [];
    const chips = selected ? [...own, selected] : own;
    const text = typed.trim() ? typed : `See ${chips.map(({ label }) => label).join(', ')}.`;
    const message = { id: randomUUID(), text, chips };

    const waits = this.isBusy(openId);
    const outcome = waits ? {} : await this.deliver(openId, message);
    if (outcome.problem) return outcome;
    if (selected) this.selection.dismiss(selected.id);
    this.change(openId, (tray) => ({
      chips: tray.chips.filter((chip) => !own.includes(chip)),
      queue: waits ? [...tray.queue, message] : tray.queue,
    }));
    return outcome;
  }

  private takeBack(id: string): string | undefined {
    const message = this.trays.get(this.openId).queue.find((each) => each.id === id);
    if (!message) return undefined;
    const returned = message.chips.map((chip) => ({ ...chip, id: randomUUID() }));
    this.change(this.openId, ({ chips, queue }) => ({
      chips: [...returned, ...chips],
      queue: without(queue, id),
    }));
    return message.text;
  }

  /** After Stop or a failure the queue waits: its messages counted on that turn's result. */
  private sendNextAfter({ conversationId, reset, events }: EventBatch): void {
    const last = events.findLast(({ type }) => type === 'end' || type === 'turn');
    if (reset || last?.type !== 'end' || last.status !== 'complete') return;
    const [next] = this.trays.get(conversationId).queue;
    if (next) void this.sendUnasked(conversationId, next.id);
  }

  private async sendUnasked(conversationId: string, id: string): Promise<void> {
    const { server, view } = this.parts;
    try {
      const { problem } = await this.sendQueued(conversationId, id);
      if (problem && conversationId === this.openId) view.post({ type: 'problem', problem });
    } catch (error) {
      server.log.error(`A queued message was not sent: ${error}`);
    }
  }

  private async sendQueued(conversationId: string, id: string): Promise<IntentOutcome> {
    const message = this.trays.get(conversationId).queue.find((each) => each.id === id);
    if (!message || this.sending.has(conversationId)) return {};
    const outcome = await this.deliver(conversationId, message);
    if (!outcome.problem)
      this.change(conversationId, ({ queue }) => ({ queue: without(queue, id) }));
    return outcome;
  }

  /** A running turn makes way. */
  private async deliver(conversationId: string, { text, chips }: Queued): Promise<IntentOutcome> {
    this.sending.add(conversationId);
    try {
      if (this.parts.isRunning(conversationId))
        await this.parts.server.request('oxagen/stop', { conversationId });
      const attachments = chips.flatMap((chip) => chip.attachments);
      return await this.parts.send(conversationId, text, attachments);
    } finally {
      this.sending.delete(conversationId);
    }
  }
}
