import * as vscode from 'vscode';
import type { Folder } from '../webview/messages.ts';

export function workspaceFolders(): Folder[] {
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === 'file')
    .map(({ name, uri }) => ({ name, path: uri.fsPath }));
}

/** The workspace folder of the file that is being edited. */
export function activeFolder(): string | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  const folder = uri && vscode.workspace.getWorkspaceFolder(uri)?.uri;
  // A virtual folder has an `fsPath` too, which names some other place on the disk.
  return folder?.scheme === 'file' ? folder.fsPath : undefined;
}

/** `line` counts from 1. */
export async function openFile(path: string, line = 1): Promise<void> {
  const start = new vscode.Position(Math.max(line - 1, 0), 0);
  const selection = new vscode.Range(start, start);
  // Unlike `showTextDocument`, this opens an image too.
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(path), { selection });
}
