import * as vscode from 'vscode';
import type { FileReview, ReviewHunk } from '../../server/protocol/review-requests.ts';
import type { Changes } from './changes.ts';
import { pathOf } from './documents.ts';
import { nearby, onDidTurnPage } from './nearby.ts';

const MANY_LENSES = 60;

/** What a review command acts on. Without one, it is what the cursor is at. */
export interface Target {
  path: string;
  hunk?: string;
}

type Action = [title: string, command: string];

function hunkActions({ isOutdated, removed }: ReviewHunk): Action[] {
  if (isOutdated) {
    return [
      ['$(warning) Out of date: compare', 'oxagen.compareFile'],
      ['Dismiss', 'oxagen.keepChange'],
    ];
  }
  const compare: Action = ['$(diff) Compare', 'oxagen.compareFile'];
  return [
    ['$(check) Keep', 'oxagen.keepChange'],
    ['$(discard) Undo', 'oxagen.undoChange'],
    ...(removed > 0 ? [compare] : []),
  ];
}

function lensesOf(
  { path, hunks, isOutdated }: FileReview,
  document: vscode.TextDocument,
): vscode.CodeLens[] {
  const at = (line: number, target: Target, actions: Action[]): vscode.CodeLens[] =>
    actions.map(([title, command]) => {
      const range = new vscode.Range(line, 0, line, 0);
      // A lens drops an ordinary space after an icon.
      return new vscode.CodeLens(range, {
        title: title.replace(') ', ')\u00a0'),
        command,
        arguments: [target],
      });
    });
  const editors = vscode.window.visibleTextEditors.filter((each) => each.document === document);
  return nearby(hunks, editors).flatMap((hunk) => {
    const line = Math.min(hunk.line, document.lineCount - 1);
    const wholeFile: Action[] = [['Keep file', 'oxagen.keepFile']];
    if (!isOutdated) wholeFile.push(['Undo file', 'oxagen.undoFile']);
    return [
      ...at(line, { path, hunk: hunk.id }, hunkActions(hunk)),
      ...at(line, { path }, hunk === hunks[0] && hunks.length > 1 ? wholeFile : []),
    ];
  });
}

export function offerLenses(changes: Changes): vscode.Disposable {
  const emitter = new vscode.EventEmitter<void>();
  const crowded = new WeakSet<vscode.TextDocument>();
  let registration: vscode.Disposable | undefined;
  const provider: vscode.CodeLensProvider = {
    onDidChangeCodeLenses: emitter.event,
    provideCodeLenses(document) {
      const review = changes.at(pathOf(document));
      const lenses = review ? lensesOf(review, document) : [];
      if (lenses.length > MANY_LENSES) crowded.add(document);
      else crowded.delete(document);
      return lenses;
    },
  };
  // VS Code holds a change event back for a while. It asks a new provider at once, but first
  // takes down and rebuilds every lens in sight, twice.
  const renew = (paths: string[]): void => {
    const shown = vscode.window.visibleTextEditors.map(({ document }) => document);
    const isUrgent =
      shown.some((document) => paths.includes(pathOf(document) ?? '')) &&
      !shown.some((document) => crowded.has(document));
    if (registration && !isUrgent) return void emitter.fire();
    registration?.dispose();
    registration = vscode.languages.registerCodeLensProvider({ scheme: 'file' }, provider);
  };
  return vscode.Disposable.from(
    emitter,
    changes.onDidChange(renew),
    onDidTurnPage(changes, () => emitter.fire()),
    { dispose: () => registration?.dispose() },
  );
}
