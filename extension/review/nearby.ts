// Thousands of lenses and decorations freeze an editor, so only the hunks around its view get them.
import * as vscode from 'vscode';
import type { ReviewHunk } from '../../server/protocol/review-requests.ts';
import type { Changes } from './changes.ts';
import { pathOf } from './documents.ts';

/** More than a screen can show. */
const HUNKS_PER_PAGE = 50;
/** Drawing lenses moves the view and moves it back. To answer that would start an endless round. */
const SCROLL_PAUSE_MS = 50;

function pageOf(hunks: ReviewHunk[], editor: vscode.TextEditor): number {
  const top = editor.visibleRanges[0]?.start.line ?? 0;
  const passed = hunks.findLastIndex(({ line }) => line < top) + 1;
  return Math.floor(passed / HUNKS_PER_PAGE);
}

/** The page of hunks at the top of any of those editors, and the page on each side of it. */
export function nearby(hunks: ReviewHunk[], editors: readonly vscode.TextEditor[]): ReviewHunk[] {
  const pages = editors.map((editor) => pageOf(hunks, editor));
  if (pages.length === 0) pages.push(0);
  return hunks.filter((_hunk, index) =>
    pages.some((page) => Math.abs(Math.floor(index / HUNKS_PER_PAGE) - page) <= 1),
  );
}

/** Calls back when other hunks have come near an editor's view. */
export function onDidTurnPage(
  changes: Changes,
  listener: (editor: vscode.TextEditor) => void,
): vscode.Disposable {
  const pages = new WeakMap<vscode.TextEditor, number>();
  const look = (editor: vscode.TextEditor): void => {
    const hunks = changes.at(pathOf(editor.document))?.hunks ?? [];
    if (hunks.length <= 2 * HUNKS_PER_PAGE) return;
    const page = pageOf(hunks, editor);
    if (page !== pages.get(editor)) listener(editor);
    pages.set(editor, page);
  };
  let timer: NodeJS.Timeout | undefined;
  const lookAtRest = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => vscode.window.visibleTextEditors.forEach(look), SCROLL_PAUSE_MS);
  };
  return vscode.Disposable.from(
    vscode.window.onDidChangeTextEditorVisibleRanges(lookAtRest),
    vscode.window.onDidChangeVisibleTextEditors(lookAtRest),
    { dispose: () => clearTimeout(timer) },
  );
}
