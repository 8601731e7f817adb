// The ways into the chat from a text editor.
import * as vscode from 'vscode';
import type { Attachment } from '../../server/protocol/attachments.ts';
import type { Chat } from '../chat.ts';
import { problemsAttachment } from './problems.ts';
import { excerptOf } from './selection.ts';

const LINES_AROUND = 10;

/** With nothing selected, the whole file. */
function selectedCode(): Attachment | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor) {
    void vscode.window.showInformationMessage('Open a file first, and select some of it.');
    return undefined;
  }
  const { document, selection } = editor;
  if (!selection.isEmpty) return excerptOf(document, selection);
  if (document.uri.scheme !== 'file')
    return excerptOf(
      document,
      document.validateRange(new vscode.Range(0, 0, document.lineCount, 0)),
    );
  const label = vscode.workspace.asRelativePath(document.uri);
  return { kind: 'file', label, path: document.uri.fsPath };
}

function fix(
  chat: Chat,
  document: vscode.TextDocument,
  problems: vscode.Diagnostic[],
): Promise<void> {
  const { start, end } = problems.map(({ range }) => range).reduce((a, b) => a.union(b));
  const first = Math.max(start.line - LINES_AROUND, 0);
  const around = document.validateRange(new vscode.Range(first, 0, end.line + LINES_AROUND + 1, 0));
  return chat.composer.ask(problems.length > 1 ? 'Fix these problems.' : 'Fix this problem.', [
    problemsAttachment(document.uri, problems),
    excerptOf(document, around),
  ]);
}

const quickFix: vscode.CodeActionProvider = {
  provideCodeActions(document, _range, { diagnostics }) {
    if (diagnostics.length === 0) return [];
    const action = new vscode.CodeAction('Fix with Oxagen', vscode.CodeActionKind.QuickFix);
    action.command = {
      command: 'oxagen.fix',
      title: action.title,
      arguments: [document, diagnostics],
    };
    return [action];
  },
};

export function registerEditorActions(chat: Chat): vscode.Disposable {
  const withCode = (use: (code: Attachment) => Promise<void>) => async (): Promise<void> => {
    const code = selectedCode();
    if (code) await use(code);
  };
  return vscode.Disposable.from(
    vscode.commands.registerCommand(
      'oxagen.addSelection',
      withCode((code) => chat.attach(code)),
    ),
    vscode.commands.registerCommand(
      'oxagen.explain',
      withCode((code) => chat.composer.ask('Explain this code.', [code])),
    ),
    vscode.commands.registerCommand('oxagen.fix', (document, problems) =>
      fix(chat, document, problems),
    ),
    vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, quickFix, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
  );
}
