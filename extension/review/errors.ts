// The errors that the editor's language servers report, once they have seen the latest edits.
import * as vscode from 'vscode';
import type { EditorError } from '../../server/protocol/review-requests.ts';
import { realPathOf } from './documents.ts';

/** A server that finds nothing may say nothing, so the wait needs an end. */
const LONGEST_WAIT_MS = 1000;
/** Syntax and type errors often come one after the other. */
const QUIET_MS = 150;
const UNCHECKED_LANGUAGES = ['plaintext', 'markdown', 'log', 'ignore'];

export class ErrorWatch {
  private readonly unheard = new Set<string>();
  private editedAt = 0;
  private heardAt = 0;
  private readonly subscription = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    this.heardAt = Date.now();
    for (const uri of uris) this.unheard.delete(uri.toString());
  });

  /** Call as a document is edited. */
  expect(document: vscode.TextDocument | undefined): void {
    if (!document || UNCHECKED_LANGUAGES.includes(document.languageId)) return;
    this.unheard.add(document.uri.toString());
    this.editedAt = Date.now();
  }

  /** The wait counts from the last edit, so a command that ran since has used it up. */
  settled(): Promise<void> {
    return new Promise((resolve) => {
      let timer: NodeJS.Timeout | undefined;
      const schedule = (): void => {
        const quietAt = this.unheard.size > 0 ? Infinity : this.heardAt + QUIET_MS;
        const left = Math.min(quietAt, this.editedAt + LONGEST_WAIT_MS) - Date.now();
        clearTimeout(timer);
        timer = setTimeout(finish, Math.max(left, 0));
      };
      const listener = vscode.languages.onDidChangeDiagnostics(schedule);
      const finish = (): void => {
        listener.dispose();
        this.unheard.clear();
        resolve();
      };
      schedule();
    });
  }

  current(): EditorError[] {
    return vscode.languages.getDiagnostics().flatMap(([uri, diagnostics]) => {
      const errors = diagnostics.filter(
        ({ severity }) => severity === vscode.DiagnosticSeverity.Error,
      );
      if (uri.scheme !== 'file' || errors.length === 0) return [];
      const path = realPathOf(uri);
      return errors.map(({ range, message }) => ({ path, line: range.start.line + 1, message }));
    });
  }

  dispose(): void {
    this.subscription.dispose();
  }
}
