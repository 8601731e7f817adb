import * as vscode from 'vscode';
import type { Attachment } from '../server/protocol/attachments.ts';
import type { LocalChoice } from '../server/protocol/local-servers.ts';
import type { ChosenMode } from '../server/protocol/modes.ts';
import type { ProviderId } from '../server/protocol/providers.ts';
import type { EventBatch, SendParams } from '../server/protocol/rpc.ts';
import type { Intent, IntentOutcome, Picks } from '../webview/messages.ts';
import type { ChatView } from './chat-view.ts';
import { Composer } from './composer/composer.ts';
import { performOnSettings } from './configuration/settings-intents.ts';
import { performOnConversation } from './conversations/intents.ts';
import { getWeights, listDeviceModels } from './device-models.ts';
import { activeFolder, openFile, workspaceFolders } from './folders.ts';
import type { KeyStore } from './key-store.ts';
import { performOnReplay } from './replay/intents.ts';
import type { SavedSession } from './saved-session.ts';
import { SERVER_DOWN, type ServerLink } from './server-link.ts';
import { TurnWatch } from './turn-watch.ts';

/** Carries the panel's intents to the server, and the open conversation's events back. */
export class Chat {
  private readonly turn = new TurnWatch();
  /** The conversations that were left while they ran. Their turns go on under these picks. */
  private readonly leftRunning = new Map<string, { folder?: string; picks: Picks }>();
  private readonly approvals = new vscode.EventEmitter<void>();
  readonly onDidApproveSettings = this.approvals.event;
  readonly composer: Composer;

  constructor(
    private readonly server: ServerLink,
    private readonly view: ChatView,
    private readonly keys: KeyStore,
    private readonly session: SavedSession,
    storage: string,
  ) {
    this.composer = new Composer({
      server,
      view,
      session,
      storage,
      isRunning: (id) => ['running', 'needs-you'].includes(this.turn.states[id] ?? ''),
      send: (id, text, attachments) => this.send({ text, attachments }, id),
    });
    server.onEvents((batch) => this.relay(batch));
    server.onDidReset(() => {
      this.turn.clear();
      this.showTurns();
      void this.load();
    });
    void this.followFolder();
  }

  get conversationId(): string {
    return this.session.conversationId;
  }

  async handle(intent: Exclude<Intent, { type: 'review' }>): Promise<IntentOutcome> {
    try {
      return (await this.perform(intent)) ?? {};
    } catch (error) {
      if (this.server.isDown) return { problem: SERVER_DOWN };
      return { problem: this.server.problemOf(intent.type, error) };
    }
  }

  /** Adds a chip to the open conversation's draft, and shows the panel. */
  attach(attachment: Attachment): Promise<void> {
    this.composer.attach(attachment);
    return this.view.reveal('chat');
  }

  startNew(): Promise<void> {
    return this.switchTo(this.likeliestFolder());
  }

  reopen(conversationId: string, folder: string | undefined): Promise<void> {
    const isOpen = conversationId === this.conversationId;
    return isOpen ? this.view.reveal('chat') : this.switchTo(folder, conversationId);
  }

  /** The conversation was deleted. */
  async forget(conversationId: string): Promise<void> {
    this.turn.forget(conversationId);
    this.session.saveDraft(conversationId, '');
    this.composer.forget(conversationId);
    if (conversationId === this.conversationId) this.session.switchTo(this.likeliestFolder());
    await this.showSession();
  }

  /** A new conversation is in the active editor's folder, and none is in one that was closed. */
  async followFolder(): Promise<void> {
    const { session } = this;
    const { folder, conversationId } = session;
    const isOpen = isOpenFolder(folder);
    for (const [id, left] of this.leftRunning) {
      if (isOpenFolder(left.folder)) continue;
      this.leftRunning.delete(id);
      void this.server.request('oxagen/stop', { conversationId: id });
    }
    if (!isOpen && !session.isUnused) {
      if (this.turn.isRunning) void this.server.request('oxagen/stop', { conversationId });
      session.switchTo(this.likeliestFolder());
    } else if (!isOpen || !session.isFolderFixed) {
      session.setFolder(this.likeliestFolder(), false);
    }
    if (session.folder === folder) this.showFolders();
    else await this.showSession();
  }

  /** Only a running turn could mistake the save for its own doing. */
  noteSave({ uri }: vscode.TextDocument): void {
    if (this.turn.isRunning && uri.scheme === 'file')
      void this.server.request('oxagen/saved', { path: uri.fsPath });
  }

  async syncEditorState(): Promise<void> {
    await this.server.sendEditorState();
    await this.refreshStatus();
  }

  async refreshStatus(): Promise<void> {
    if (!this.view.isOpen || this.server.isDown) return;
    const { folder } = this.session;
    const status = await this.server.request('oxagen/status', { folder });
    if (folder === this.session.folder) this.view.post({ type: 'status', status });
  }

  private likeliestFolder(): string | undefined {
    const open = workspaceFolders().map(({ path }) => path);
    return [activeFolder(), this.session.folder, ...open].find(
      (path) => path && open.includes(path),
    );
  }

  private async switchTo(folder: string | undefined, conversationId?: string): Promise<void> {
    this.leaveRunningTurn();
    this.session.switchTo(folder, conversationId);
    this.session.pick(this.leftRunning.get(this.conversationId)?.picks ?? {});
    this.leftRunning.delete(this.conversationId);
    await Promise.all([this.showSession(), this.view.reveal('chat')]);
  }

  private perform(
    intent: Exclude<Intent, { type: 'review' }>,
  ): Promise<IntentOutcome> | Promise<void> | void {
    const { conversationId, folder } = this.session;
    switch (intent.type) {
      case 'ready':
        return this.showSession();
      case 'focus':
        return this.view.noteFocus(intent.hasFocus);
      case 'refresh-status':
        return this.refreshStatus();
      case 'save-draft':
        return this.composer.saveDraft(intent.conversationId, intent.text);
      case 'send':
        return this.send(intent);
      case 'compose':
        return this.composer.perform(intent.action);
      case 'stop':
        return this.server.request('oxagen/stop', { conversationId });
      case 'answer': {
        const { type: _type, ...answer } = intent;
        return this.server.request('oxagen/answer', { conversationId, ...answer });
      }
      case 'pick-mode':
        return this.pickMode(intent.mode);
      case 'pick-model':
        return this.pick({ model: intent.model });
      case 'pick-effort':
        return this.pick({ effort: intent.effort });
      case 'pick-agent':
        return this.pick({ agent: intent.agent });
      case 'pick-folder':
        return this.pickFolder(intent.folder);
      case 'list-settings':
      case 'memory-status':
      case 'set-setting':
      case 'setting-command':
        return performOnSettings(intent, this.server, folder, () => this.refreshStatus());
      case 'save-key':
        return this.saveKey(intent.provider, intent.key);
      case 'test-key':
        return this.server.request('oxagen/testKey', { folder, provider: intent.provider });
      case 'share-key':
        return this.server.request('oxagen/shareKey', { provider: intent.provider });
      case 'find-local-servers':
        return this.server.request('oxagen/localServers', { folder });
      case 'use-local-model':
        return this.adoptLocalModel(intent.choice);
      case 'list-device-models':
        return listDeviceModels(this.server, folder);
      case 'get-weights':
        return getWeights(this.server, folder, intent).finally(() => this.noteModels());
      case 'manage-models':
        return void vscode.commands.executeCommand('oxagen.manageModels');
      case 'trust':
        return this.trust(intent.digest);
      case 'new-conversation':
        return this.startNew();
      case 'restart-server':
        return this.server.restart();
      case 'open-folder':
        return openFolder();
      case 'replay':
        return performOnReplay(intent.action, {
          chat: this,
          server: this.server,
          session: this.session,
          view: this.view,
        });
      case 'open-file':
        return openFile(intent.path, intent.line);
      default:
        return performOnConversation(intent, {
          chat: this,
          server: this.server,
          session: this.session,
        });
    }
  }

  private async showSession(): Promise<void> {
    const { conversationId, draft, picks } = this.session;
    this.view.post({ type: 'conversation', conversationId, draft });
    this.view.post({ type: 'picks', picks });
    this.composer.show();
    this.showFolders();
    this.showTurns();
    await this.load();
  }

  private showFolders(): void {
    this.view.post({ type: 'folders', folders: workspaceFolders(), folder: this.session.folder });
  }

  /** Fills the panel from the server. The draft is left alone: the user may be typing. */
  private async load(): Promise<void> {
    if (!this.view.isOpen) return;
    this.view.post({ type: 'outage', problem: this.server.isDown ? SERVER_DOWN : undefined });
    if (this.server.isDown) return;
    const { conversationId, folder } = this.session;
    const [{ problem }] = await Promise.all([
      this.server.request('oxagen/open', { conversationId, folder }),
      this.refreshStatus(),
    ]);
    if (conversationId === this.conversationId) this.view.post({ type: 'problem', problem });
  }

  private relay(batch: EventBatch): void {
    if (batch.events.length > 0) this.session.markUsed(batch.conversationId);
    const isOpen = batch.conversationId === this.conversationId;
    this.turn.observe(batch, isOpen);
    this.showTurns();
    if (!isOpen) return;
    this.view.post({ type: 'events', batch, now: Date.now() });
  }

  private async send(
    { text, attachments, allowsMore }: Pick<SendParams, 'text' | 'attachments' | 'allowsMore'>,
    conversationId = this.conversationId,
  ): Promise<IntentOutcome> {
    const isOpen = conversationId === this.conversationId;
    const place = isOpen ? this.session : this.leftRunning.get(conversationId);
    if (!place) throw new Error('The conversation is no longer open.');
    const { folder, picks } = place;
    if (isOpen) this.session.setFolder(folder, true);
    const outcome = await this.server.request('oxagen/send', {
      conversationId,
      folder,
      text,
      attachments,
      allowsMore,
      ...picks,
    });
    if (outcome.problem) await this.refreshStatus();
    return outcome;
  }

  private pick(picks: Picks): void {
    this.session.pick(picks);
    this.view.post({ type: 'picks', picks: this.session.picks });
  }

  private async pickMode(mode: ChosenMode): Promise<IntentOutcome> {
    this.pick({ mode });
    return this.server.request('oxagen/setMode', { conversationId: this.conversationId, mode });
  }

  private async pickFolder(folder: string): Promise<void> {
    if (!this.session.isUnused) return;
    this.session.setFolder(folder, true);
    await this.showSession();
  }

  private async saveKey(provider: ProviderId, key: string): Promise<IntentOutcome> {
    const { folder } = this.session;
    const outcome = await this.server.request('oxagen/testKey', { folder, provider, key });
    if (outcome.problem) return outcome;
    await this.keys.store(provider, key);
    await this.syncEditorState();
    return outcome;
  }

  /** The models on this device have changed. */
  async noteModels(model?: string): Promise<void> {
    if (model) this.pick({ model });
    await this.refreshStatus();
  }

  private async adoptLocalModel(choice: LocalChoice): Promise<IntentOutcome> {
    const { folder } = this.session;
    const { problem, slug } = await this.server.request('oxagen/useLocalModel', {
      folder,
      ...choice,
    });
    if (problem) return { problem };
    // A project's own model wins over the user's, so then it takes a pick as well.
    const status = await this.server.request('oxagen/status', { folder });
    this.pick({ model: status.defaultModel === slug ? undefined : slug });
    await this.refreshStatus();
    return {};
  }

  private async trust(digest: string): Promise<IntentOutcome> {
    const outcome = await this.server.request('oxagen/trust', {
      folder: this.session.folder,
      digest,
    });
    this.approvals.fire();
    await this.refreshStatus();
    return outcome;
  }

  private leaveRunningTurn(): void {
    const { conversationId, folder, picks } = this.session;
    if (this.turn.states[conversationId]) this.leftRunning.set(conversationId, { folder, picks });
  }

  private showTurns(): void {
    this.view.showTurns(this.turn.states, this.conversationId);
  }
}

const isOpenFolder = (folder?: string): boolean =>
  workspaceFolders().some(({ path }) => path === folder);

async function openFolder(): Promise<void> {
  await vscode.commands.executeCommand('vscode.openFolder');
}
