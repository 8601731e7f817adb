import * as vscode from 'vscode';

const PATTERN = '**/.oxagen/{settings,settings.local}.json';

/** The documents that the server checks. */
export const SETTINGS_SELECTOR = [{ scheme: 'file', pattern: PATTERN }];

export function isSettingsDocument(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SETTINGS_SELECTOR, document) > 0;
}

export function onDidChangeSettingsFile(listener: () => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(PATTERN);
  watcher.onDidCreate(listener);
  watcher.onDidChange(listener);
  watcher.onDidDelete(listener);
  // The watcher sees only the workspace, and the user's own settings lie outside it.
  const saves = vscode.workspace.onDidSaveTextDocument((document) => {
    if (isSettingsDocument(document)) listener();
  });
  return vscode.Disposable.from(watcher, saves);
}
