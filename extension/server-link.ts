import * as vscode from 'vscode';
import { AGENTS_NOTIFICATION, type Agents } from '../server/protocol/agents.ts';
import { DOWNLOAD_NOTIFICATION, type DownloadProgress } from '../server/protocol/device.ts';
import { GRAPH_NOTIFICATION, type GraphWork } from '../server/protocol/graph.ts';
import { MCP_NOTIFICATION, type McpChange } from '../server/protocol/mcp-requests.ts';
import type { Problem } from '../server/protocol/problem.ts';
import { DEBUG_NOTIFICATION } from '../server/protocol/replay.ts';
import {
  type EditorRequests,
  REVIEW_NOTIFICATION,
  type ReviewUpdate,
} from '../server/protocol/review-requests.ts';
import {
  type EditorState,
  EVENTS_NOTIFICATION,
  type EventBatch,
  type ServerRequests,
} from '../server/protocol/rpc.ts';
import type { PanelProblem } from '../webview/messages.ts';
import type { OxagenClient } from './language-client.ts';

const MAX_RESTARTS = 3;
const CRASH_MEMORY_MS = 3 * 60_000;

export const SERVER_DOWN: PanelProblem = {
  code: 'server-down',
  message: 'The Oxagen server keeps stopping.',
  hint: 'Your conversation is saved. The Oxagen channel of the Output view has the details.',
  remedy: { kind: 'restart-server' },
};

export interface FileChange {
  uri: vscode.Uri;
  kind: 'created' | 'changed' | 'deleted';
}

/** The server process: started on first use, and again after a crash. */
export class ServerLink {
  readonly log = vscode.window.createOutputChannel('Oxagen', { log: true });

  private readonly events = new vscode.EventEmitter<EventBatch>();
  private readonly resets = new vscode.EventEmitter<void>();
  private readonly starts = new vscode.EventEmitter<void>();
  private readonly reviews = new vscode.EventEmitter<ReviewUpdate>();
  private readonly answers = new Map<string, (params: never) => Promise<unknown>>();
  readonly onDidReview = this.reviews.event;
  private readonly mcpChanges = new vscode.EventEmitter<McpChange>();
  readonly onDidChangeMcp = this.mcpChanges.event;
  private readonly debugLines = new vscode.EventEmitter<string>();
  readonly onDebugLine = this.debugLines.event;
  private readonly downloads = new vscode.EventEmitter<DownloadProgress & { name: string }>();
  readonly onDownload = this.downloads.event;
  private readonly graphWork = new vscode.EventEmitter<GraphWork>();
  readonly onGraphWork = this.graphWork.event;
  private readonly agents = new vscode.EventEmitter<Agents>();
  readonly onAgents = this.agents.event;
  readonly onDidStart = this.starts.event;
  readonly onEvents = this.events.event;
  /** The process is gone, with every turn that it ran. `isDown` tells whether another follows. */
  readonly onDidReset = this.resets.event;

  private client?: Promise<OxagenClient>;
  private crashTimes: number[] = [];

  constructor(
    private readonly serverModule: string,
    private readonly readEditorState: () => Promise<EditorState>,
  ) {}

  get isDown(): boolean {
    return this.crashTimes.length > MAX_RESTARTS;
  }

  get isStarted(): boolean {
    return this.client !== undefined;
  }

  /** Sets how a request from the server is answered, by this process and those after it. */
  answer<Method extends keyof EditorRequests>(
    method: Method,
    handle: (params: EditorRequests[Method]['params']) => Promise<EditorRequests[Method]['result']>,
  ): void {
    this.answers.set(method, handle);
  }

  start(): void {
    if (this.client || this.isDown) return;
    const onCrash = (): void => {
      // A failed start is reported twice, and a process that was told to stop is no crash.
      if (this.client === client) this.recover();
    };
    const client = this.launch(onCrash);
    this.client = client;
    client.catch((error: Error) => {
      this.log.error(error);
      onCrash();
    });
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A process that doesn't answer is killed by the language client.
    await client?.then((running) => running.dispose()).catch((error) => this.log.warn(`${error}`));
  }

  async restart(): Promise<void> {
    await this.stop();
    this.crashTimes = [];
    this.start();
    this.resets.fire();
  }

  async request<Method extends keyof ServerRequests>(
    method: Method,
    params: ServerRequests[Method]['params'],
  ): Promise<ServerRequests[Method]['result']> {
    this.start();
    if (!this.client) throw new Error(SERVER_DOWN.message);
    return (await this.client).sendRequest(method, params);
  }

  /** Logs an error that no one expected, and words it for a page. */
  problemOf(action: string, error: unknown): Problem {
    const message = error instanceof Error ? error.message : String(error);
    this.log.error(`${action} failed: ${message}`);
    const hint = 'Try again. The Oxagen channel of the Output view has the details.';
    return { code: 'request-failed', message, hint };
  }

  /** A server that isn't running needs nothing: it gets the state when it starts. */
  async sendEditorState(): Promise<void> {
    if (this.client) await this.request('oxagen/setEditorState', await this.readEditorState());
  }

  async sendFileChanges(changes: FileChange[]): Promise<void> {
    await (await this.client)?.sendFileChanges(changes);
  }

  async hasCompletions(uri: vscode.Uri, position: vscode.Position): Promise<boolean> {
    return (await (await this.client)?.hasCompletions(uri, position)) ?? false;
  }

  private async launch(onCrash: () => void): Promise<OxagenClient> {
    const [editorState, { OxagenClient }] = await Promise.all([
      this.readEditorState(),
      import('./language-client.ts'),
    ]);
    const { serverModule, log } = this;
    const client = new OxagenClient({ serverModule, editorState, log, onCrash });
    client.onNotification(EVENTS_NOTIFICATION, (batch: EventBatch) => this.events.fire(batch));
    client.onNotification(REVIEW_NOTIFICATION, (update: ReviewUpdate) => this.reviews.fire(update));
    client.onNotification(MCP_NOTIFICATION, (change: McpChange) => this.mcpChanges.fire(change));
    client.onNotification(DOWNLOAD_NOTIFICATION, (progress) => this.downloads.fire(progress));
    client.onNotification(GRAPH_NOTIFICATION, (work: GraphWork) => this.graphWork.fire(work));
    client.onNotification(AGENTS_NOTIFICATION, (agents: Agents) => this.agents.fire(agents));
    client.onNotification(DEBUG_NOTIFICATION, (line: string) => this.debugLines.fire(line));
    for (const [method, handle] of this.answers)
      client.onRequest(method, (params: never) => handle(params));
    await client.start();
    this.starts.fire();
    return client;
  }

  private recover(): void {
    const now = Date.now();
    this.client = undefined;
    this.crashTimes = [...this.crashTimes.filter((time) => now - time < CRASH_MEMORY_MS), now];
    if (this.isDown) void this.offerRestart();
    else this.start();
    this.resets.fire();
  }

  private async offerRestart(): Promise<void> {
    const [restart, showLog] = ['Restart Server', 'Show Log'];
    const choice = await vscode.window.showErrorMessage(SERVER_DOWN.message, restart, showLog);
    if (choice === restart && this.isDown) await this.restart();
    if (choice === showLog) this.log.show();
  }
}
