import { homedir } from 'node:os';
import type * as vscode from 'vscode';
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  TransportKind,
} from 'vscode-languageclient/node';
import type { EditorState } from '../server/protocol/rpc.ts';
import { SETTINGS_SELECTOR } from './settings-files.ts';

export interface ClientOptions {
  serverModule: string;
  editorState: EditorState;
  log: vscode.LogOutputChannel;
  /** The process ended without being asked to. */
  onCrash: () => void;
}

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
        documentSelector: SETTINGS_SELECTOR,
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

  /** Logs without the library's notification, which would come once for every failed attempt. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
