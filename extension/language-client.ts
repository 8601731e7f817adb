import { homedir } from 'node:os';
import type * as vscode from 'vscode';
import {
  CloseAction,
  CompletionRequest,
  DidChangeWatchedFilesNotification,
  ErrorAction,
  FileChangeType,
  LanguageClient,
  RevealOutputChannelOn,
  TransportKind,
} from 'vscode-languageclient/node';
import type { EditorState } from '../server/protocol/rpc.ts';
import { CONFIGURATION_SELECTOR, withoutRepeats } from './configuration/documents.ts';
import type { FileChange } from './server-link.ts';

export interface ClientOptions {
  serverModule: string;
  editorState: EditorState;
  log: vscode.LogOutputChannel;
  /** The process ended without being asked to. */
  onCrash: () => void;
}

const CHANGE_TYPES = {
  created: FileChangeType.Created,
  changed: FileChangeType.Changed,
  deleted: FileChangeType.Deleted,
} as const;

/** One server process, from its start to its end. Restarts and messages are ServerLink's job. */
export class OxagenClient extends LanguageClient {
  constructor({ serverModule, editorState, log, onCrash }: ClientOptions) {
    // Windows looks for programs in the working folder first, so that must not be the repository.
    const options = { cwd: homedir() };
    super(
      'oxagen',
      'Oxagen',
      { module: serverModule, transport: TransportKind.ipc, options },
      {
        documentSelector: CONFIGURATION_SELECTOR,
        middleware: {
          handleDiagnostics: (uri, diagnostics, next) =>
            next(uri, withoutRepeats(uri, diagnostics)),
        },
        initializationOptions: editorState,
        initializationFailedHandler: () => false,
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue }),
          closed: () => {
            onCrash();
            return { action: CloseAction.DoNotRestart, message: 'The server process ended.' };
          },
        },
      },
    );
  }

  sendFileChanges(changes: FileChange[]): Promise<void> {
    return this.sendNotification(DidChangeWatchedFilesNotification.type, {
      changes: changes.map(({ uri, kind }) => ({ uri: uri.toString(), type: CHANGE_TYPES[kind] })),
    });
  }

  async hasCompletions(uri: vscode.Uri, { line, character }: vscode.Position): Promise<boolean> {
    const answer = await this.sendRequest(CompletionRequest.type, {
      textDocument: { uri: uri.toString() },
      position: { line, character },
    });
    return (Array.isArray(answer) ? answer : (answer?.items ?? [])).length > 0;
  }

  /** Logs without the library's notification, which would come once for every failed attempt. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
