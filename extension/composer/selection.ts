import * as vscode from 'vscode';
import type { Attachment } from '../../server/protocol/attachments.ts';
import { type Chip, chipOf, withLines } from './chips.ts';

const SETTLE_MS = 80;

/** The text as the editor has it, saved or not. */
export function excerptOf(document: vscode.TextDocument, range: vscode.Range): Attachment {
  const { start, end } = range;
  // A selection of whole lines ends at the start of the next one.
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  return {
    kind: 'text',
    label: withLines(vscode.workspace.asRelativePath(document.uri), start.line + 1, last),
    text: document.getText(range),
    path: document.isUntitled ? undefined : document.uri.fsPath,
  };
}

/** The editor's selection as a chip. Once removed or sent, it stays away until it changes. */
export class AutomaticSelection {
  private dismissed?: string;

  get chip(): Chip | undefined {
    const { editor, id } = activeSelection() ?? {};
    if (!editor || !id || id === this.dismissed) return undefined;
    return { ...chipOf(excerptOf(editor.document, editor.selection), 'selection'), id };
  }

  dismiss(id = activeSelection()?.id): void {
    this.dismissed = id;
  }

  watch(onChange: () => void): vscode.Disposable {
    let timer: NodeJS.Timeout | undefined;
    const changed = (): void => {
      const id = activeSelection()?.id;
      if (vscode.window.activeTextEditor && id !== this.dismissed) this.dismissed = undefined;
      clearTimeout(timer);
      timer = setTimeout(onChange, SETTLE_MS);
    };
    return vscode.Disposable.from(
      vscode.window.onDidChangeTextEditorSelection(changed),
      vscode.window.onDidChangeActiveTextEditor(changed),
      { dispose: () => clearTimeout(timer) },
    );
  }
}

function activeSelection(): { editor: vscode.TextEditor; id: string } | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor || editor.selection.isEmpty) return undefined;
  const { document, selection } = editor;
  if (document.uri.scheme !== 'file' && !document.isUntitled) return undefined;
  const offsets = [selection.start, selection.end].map((position) => document.offsetAt(position));
  return { editor, id: `${document.uri} ${offsets}` };
}
