// One language server that we started, and the errors that it finds in the files that we show it.
import { EventEmitter, once } from 'node:events';
import { basename } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  type ConfigurationParams,
  createMessageConnection,
  type Diagnostic,
  DiagnosticSeverity,
  type FullDocumentDiagnosticReport,
  type InitializeResult,
  type MessageConnection,
  type PublishDiagnosticsParams,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver-protocol/node';
import { isRecord } from '../../core/text.ts';
import type { EditorError } from '../../protocol/review-requests.ts';
import { within } from '../waiting.ts';
import { Service, type ServiceLaunch } from './service.ts';

/** A server reads the project before its first answer. */
const FIRST_ANSWER_MS = 20_000;
/** Some servers say nothing when nothing has changed. */
const LATER_ANSWER_MS = 3000;
/** Some send syntax errors first, and type errors after them. */
const QUIET_MS = 200;

export interface Launch extends ServiceLaunch {
  initializationOptions?: unknown;
  settings?: unknown;
}

const uriOf = (path: string): string => pathToFileURL(path).href;

export class LanguageServer extends Service {
  private readonly connection: MessageConnection;
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly ready: Promise<InitializeResult | undefined>;
  private readonly versions = new Map<string, number>();
  private readonly published = new Map<string, Diagnostic[]>();
  private closing: Promise<unknown> = Promise.resolve();
  private hasAnswered = false;

  constructor(private readonly launch: Launch) {
    super(launch);
    // The library lets a failed write escape as an unhandled rejection; `ended` reports the cause.
    const writer = new StreamMessageWriter(this.stdin);
    const write = writer.write.bind(writer);
    writer.write = (message) => write(message).catch(() => {});
    this.connection = createMessageConnection(new StreamMessageReader(this.stdout), writer);
    this.listen();
    this.ready = this.initialize();
  }

  private listen(): void {
    const { connection, launch } = this;
    connection.onRequest((method, params) => {
      if (method !== 'workspace/configuration') return null;
      return (params as ConfigurationParams).items.map(
        ({ section }) =>
          (section?.split('.') ?? []).reduce(
            (value, key) => (isRecord(value) ? value[key] : undefined),
            launch.settings,
          ) ?? null,
      );
    });
    connection.onNotification(
      'textDocument/publishDiagnostics',
      (params: PublishDiagnosticsParams) => {
        if (!params.uri.startsWith('file:')) return;
        const path = fileURLToPath(params.uri);
        const version = this.versions.get(path);
        if (version === undefined || (params.version ?? version) !== version) return;
        this.published.set(path, params.diagnostics);
        this.changes.emit(path);
      },
    );
    connection.listen();
  }

  /** Undefined when it doesn't answer in time, or ends. */
  private waitFor<Answer>(answer: Promise<Answer>, ms?: number): Promise<Answer | undefined> {
    const patience = ms ?? (this.hasAnswered ? LATER_ANSWER_MS : FIRST_ANSWER_MS);
    return within(patience, Promise.race([answer.catch(() => undefined), this.ended]), undefined);
  }

  private async send<Answer>(method: string, params: object): Promise<Answer> {
    return this.connection.sendRequest<Answer>(method, params);
  }

  private async tell(method: string, params: object): Promise<void> {
    try {
      await this.connection.sendNotification(method, params);
    } catch {
      // It has ended, which `failure` says.
    }
  }

  private async initialize(): Promise<InitializeResult | undefined> {
    const { root, initializationOptions, settings } = this.launch;
    const result = await this.waitFor(
      this.send<InitializeResult>('initialize', {
        processId: process.pid,
        rootUri: uriOf(root),
        workspaceFolders: [{ uri: uriOf(root), name: basename(root) }],
        initializationOptions,
        capabilities: {
          workspace: { configuration: true },
          textDocument: { publishDiagnostics: { versionSupport: true }, diagnostic: {} },
        },
      }),
    );
    if (!result) {
      this.giveUp('It did not answer when it was started.');
      return undefined;
    }
    await this.tell('initialized', {});
    await this.tell('workspace/didChangeConfiguration', { settings: settings ?? {} });
    return result;
  }

  private async pushed(path: string, first: Promise<unknown>): Promise<Diagnostic[] | undefined> {
    if (await this.waitFor(first)) await this.waitFor(once(this.changes, path), QUIET_MS);
    this.changes.removeAllListeners(path);
    return this.published.get(path);
  }

  /** The errors of a file if it held `text`. Undefined when the server gives no answer. */
  async errorsIn(
    path: string,
    languageId: string,
    text: string,
  ): Promise<EditorError[] | undefined> {
    const { capabilities } = (await this.ready) ?? {};
    if (!capabilities || this.failure) return undefined;
    if (!capabilities.diagnosticProvider) await this.closing;
    const [uri, version] = [uriOf(path), (this.versions.get(path) ?? 0) + 1];
    this.versions.set(path, version);
    const first = capabilities.diagnosticProvider ? undefined : once(this.changes, path);
    await (version === 1
      ? this.tell('textDocument/didOpen', { textDocument: { uri, languageId, version, text } })
      : this.tell('textDocument/didChange', {
          textDocument: { uri, version },
          contentChanges: [{ text }],
        }));
    const diagnostics = first
      ? await this.pushed(path, first)
      : (
          await this.waitFor(
            this.send<FullDocumentDiagnosticReport>('textDocument/diagnostic', {
              textDocument: { uri },
            }),
          )
        )?.items;
    this.hasAnswered = true;
    return diagnostics
      ?.filter(({ severity = DiagnosticSeverity.Error }) => severity === DiagnosticSeverity.Error)
      .map(({ range, message }) => ({
        path,
        line: range.start.line + 1,
        message: typeof message === 'string' ? message : message.value,
      }));
  }

  /** From then on the server reads the file from the disk. */
  async forget(path: string): Promise<void> {
    this.published.delete(path);
    // Closing makes a server clear the file's errors, which must not pass for its next answer.
    this.closing = delay(QUIET_MS);
    if (this.versions.delete(path))
      await this.tell('textDocument/didClose', { textDocument: { uri: uriOf(path) } });
  }
}
