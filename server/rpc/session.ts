import { unwatchFile, watchFile } from 'node:fs';
import type { Approver } from '../agent/executor.ts';
import { Failure } from '../core/failure.ts';
import type { Overseer } from '../core/overseer.ts';
import { Secrets } from '../core/secrets.ts';
import { LogFile } from '../history/log-file.ts';
import { closingEntries } from '../history/repair.ts';
import { logPath } from '../history/store.ts';
import type { ApprovalAnswer } from '../protocol/events.ts';
import type { Mode } from '../protocol/modes.ts';
import type { EventBatch, SendParams } from '../protocol/rpc.ts';
import type { Setup } from '../runtime/setup.ts';
import type { TurnRequest } from '../runtime/turn.ts';
import { usualWorkflow } from '../workflows/choose.ts';
import type { Roster } from './agents/roster.ts';
import { EventStream } from './event-stream.ts';

const FOLLOW_MS = 500;

/** One conversation as a panel sees it: its events, its running turn and its open questions. */
export class Session {
  /** What the person chose. Without it, the settings' default applies. */
  mode: Mode | undefined;
  /** The way to stop each command that was left running, by its call. */
  readonly commands = new Map<string, () => void>();
  private readonly file: LogFile;
  private readonly events: EventStream;
  private readonly questions = new Map<string, (answer: ApprovalAnswer) => void>();
  private turn: AbortController | undefined;
  private overseer: Overseer | undefined;
  private isStarting = false;
  private ended: Promise<unknown> = Promise.resolve();
  private endSession: (() => Promise<unknown>) | undefined;
  private loading: Promise<unknown> = Promise.resolve();
  private followTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly root: string,
    private readonly id: string,
    send: (batch: EventBatch) => void,
    private readonly roster: Roster,
  ) {
    this.file = new LogFile(logPath(root, id));
    this.events = new EventStream(root, id, send);
    watchFile(this.file.path, { interval: FOLLOW_MS, persistent: false }, this.follow);
  }

  /** A terminal or another window can rewind the conversation, or go on with it. */
  private readonly follow = (): void => {
    if (!this.isStarting) this.load().catch(() => {});
  };

  get isRunning(): boolean {
    return this.turn !== undefined;
  }

  /** Nothing more will come of it: no turn runs, here or elsewhere, and no command. */
  get isAtRest(): boolean {
    const isBusy = this.isStarting || this.isRunning || this.commands.size > 0;
    return !isBusy && closingEntries(this.file.entries).length === 0;
  }

  async open(): Promise<void> {
    await this.load();
    this.events.reset(this.file);
  }

  /** Reads what others have written. Loads take turns, because one may hold the log's lock. */
  load(): Promise<void> {
    const loaded = this.loading.then(() => (this.turn ? undefined : this.catchUp()));
    this.loading = loaded.catch(() => {});
    return loaded;
  }

  private async catchUp(): Promise<void> {
    clearTimeout(this.followTimer);
    const known = this.file.all.length;
    const [first] = this.file.all;
    await this.file.catchUp();
    if (closingEntries(this.file.entries).length > 0) {
      // Either a crash left the turn open, and locking closes it, or it is running elsewhere.
      const writer = await this.file.lock(undefined, new Secrets([]));
      writer?.close();
      // A crash elsewhere frees the lock without changing the log.
      if (!writer) this.followTimer = setTimeout(this.follow, FOLLOW_MS).unref();
    }
    const added = this.file.all.slice(known);
    const wasDeleted = known > 0 && this.file.all[0] !== first;
    if (wasDeleted || added.some(({ type }) => type === 'rewind')) this.events.reset(this.file);
    else for (const entry of added) this.events.add(entry);
  }

  /** Calls `prepare` only once the turn is claimed, so that an early Stop is not lost. */
  async send(
    { text, attachments, mode, agent, allowsMore }: SendParams,
    surroundings: Pick<TurnRequest, 'savedSince' | 'skipsUnapproved' | 'editor'>,
    prepare: () => Promise<Setup>,
  ): Promise<void> {
    this.isStarting = true;
    await this.load().finally(() => {
      this.isStarting = false;
    });
    if (this.turn) {
      const hint = 'Wait for it to finish, or stop it.';
      throw new Failure({ code: 'busy', message: 'A turn is already running.', hint });
    }
    const turn = new AbortController();
    this.turn = turn;
    this.mode = mode;
    const inbox: string[] = [];
    const { overseer, release } = this.roster.oversee(
      { folder: this.root, conversationId: this.id },
      { inbox, stop: () => turn.abort() },
      this.commands,
    );
    this.overseer = overseer;
    try {
      const [setup, { startTurn }] = await Promise.all([prepare(), import('../runtime/turn.ts')]);
      const { ended, endSession } = await startTurn({
        root: this.root,
        conversationId: this.id,
        file: this.file,
        setup,
        text,
        attachments,
        agent,
        allowsMore,
        workflow: usualWorkflow,
        ...surroundings,
        running: this.commands,
        inbox,
        overseer,
        startsSession: !this.endSession,
        currentMode: () => this.mode ?? setup.defaultMode,
        approve: this.approve,
        onEvent: (event) => {
          setup.debug?.event(event);
          this.events.add(event);
          overseer.hear(event);
        },
        signal: turn.signal,
      });
      this.endSession = endSession;
      this.events.flush();
      this.ended = ended.then(() => {
        this.turn = undefined;
        this.events.flush();
      });
    } catch (error) {
      this.turn = undefined;
      release();
      throw error;
    }
  }

  private readonly approve: Approver = (request, signal) =>
    new Promise((resolve) => {
      const onAbort = (): void => this.answer(request.callId, { allow: false });
      signal.addEventListener('abort', onAbort);
      this.questions.set(request.callId, (answer) => {
        signal.removeEventListener('abort', onAbort);
        resolve(answer);
      });
      this.events.add({ type: 'approval', ...request });
      this.overseer?.hear({ type: 'approval', ...request });
    });

  answer(callId: string, answer: ApprovalAnswer): void {
    this.questions.get(callId)?.(answer);
    this.questions.delete(callId);
  }

  async close(): Promise<void> {
    unwatchFile(this.file.path, this.follow);
    clearTimeout(this.followTimer);
    this.turn?.abort();
    await this.ended;
    await this.endSession?.();
  }

  async stop(): Promise<void> {
    if (!this.turn && closingEntries(this.file.entries).length > 0) {
      const message = 'This turn is running in another window or terminal.';
      throw new Failure({ code: 'busy', message, hint: 'Stop it there.' });
    }
    this.turn?.abort();
    await this.ended;
  }
}
