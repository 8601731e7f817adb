import { stat } from 'node:fs/promises';
import { basename, normalize, resolve, sep } from 'node:path';
import * as vscode from 'vscode';
import type { IntentOutcome } from '../../webview/messages.ts';
import { openFile } from '../folders.ts';

const isFile = (path: string): Promise<boolean> =>
  stat(path).then(
    (found) => found.isFile(),
    () => false,
  );

/** Models often give only a file's name, or the end of its path. */
async function endingWith(folder: string, path: string): Promise<string[]> {
  const pattern = new vscode.RelativePattern(folder, `**/${basename(path)}`);
  const found = await vscode.workspace.findFiles(pattern, '**/node_modules/**');
  return found.map(({ fsPath }) => fsPath).filter((each) => each.endsWith(sep + normalize(path)));
}

export async function openMention(
  folder: string,
  path: string,
  line: number,
): Promise<IntentOutcome> {
  const exact = resolve(folder, path);
  const matches = (await isFile(exact)) ? [exact] : await endingWith(folder, path);
  if (matches.length === 0) {
    const hint = 'It may have been moved or deleted.';
    return { problem: { code: 'no-file', message: `There is no file ${path} here.`, hint } };
  }
  const chosen =
    matches.length === 1
      ? matches[0]
      : await vscode.window.showQuickPick(matches, { placeHolder: `Which ${basename(path)}?` });
  if (chosen) await openFile(chosen, line);
  return {};
}
