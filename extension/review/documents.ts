// The editor knows a file by the path it was opened with, and the server by its real path.
import { realpathSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import * as vscode from 'vscode';

const realPaths = new WeakMap<vscode.TextDocument, string>();

export function realPathOf({ fsPath }: vscode.Uri): string {
  try {
    return realpathSync.native(fsPath);
  } catch {
    return fsPath;
  }
}

/** The real path of the name itself, which may be gone or be a link. */
export const entryPathOf = ({ fsPath }: vscode.Uri): string =>
  join(realPathOf(vscode.Uri.file(dirname(fsPath))), basename(fsPath));

/** Undefined for a document that is not a file. */
export function pathOf(document: vscode.TextDocument): string | undefined {
  if (document.uri.scheme !== 'file') return undefined;
  if (!realPaths.has(document)) realPaths.set(document, realPathOf(document.uri));
  return realPaths.get(document);
}

/** Of a file that is open under two names, the copy with unsaved changes. */
export function documentAt(path: string): vscode.TextDocument | undefined {
  const open = vscode.workspace.textDocuments.filter((document) => pathOf(document) === path);
  return open.find(({ isDirty }) => isDirty) ?? open[0];
}

/** The name under which the person would open the file, so that it doesn't open twice. */
export function uriOf(path: string): vscode.Uri {
  const open = documentAt(path);
  if (open) return open.uri;
  for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
    const root = realPathOf(uri) + sep;
    if (path.startsWith(root)) return vscode.Uri.file(join(uri.fsPath, path.slice(root.length)));
  }
  return vscode.Uri.file(path);
}

export const allTabs = (): vscode.Tab[] => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs);

/** The text that a tab shows; of a diff, the newer side. */
export function shownIn({ input }: vscode.Tab): vscode.Uri | undefined {
  if (input instanceof vscode.TabInputText) return input.uri;
  return input instanceof vscode.TabInputTextDiff ? input.modified : undefined;
}

export const withLf = (text: string): string => text.replaceAll('\r\n', '\n');
