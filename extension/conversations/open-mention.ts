import { stat } from 'node:fs/promises';
import { basename, normalize, resolve, sep } from 'node:path';
import * as vscode from 'vscode';
import { globFor } from '../../server/protocol/configuration-globs.ts';
import type { IntentOutcome } from '../../webview/messages.ts';
import { openFile } from '../folders.ts';

const isFile = (path: string): Promise<boolean> =>
  stat(path).then(
    (found) => found.isFile(),
    () => false,
  );

/** The path with each number of the words before it, the longest first. */
function spellingsOf(path: string, lead: string): string[] {
  const starts = [...lead.matchAll(/(?<=^|[\s"'`“‘([])\S/g)].map(({ index }) => index);
  // Two slashes lead to another machine.
  return [...starts, lead.length]
    .map((start) => lead.slice(start) + path)
    .filter((spelling) => !/^[/\\]{2}/.test(spelling));
}

async function filesMeant(folder: string, path: string, lead: string): Promise<string[]> {
  const spellings = spellingsOf(path, lead);
  for (const spelling of spellings) {
    const exact = resolve(folder, spelling);
    if (await isFile(exact)) return [exact];
  }
  // Models often give only a file's name, or the end of its path.
  const pattern = new vscode.RelativePattern(folder, `**/*${globFor(basename(path))}`);
  const found = await vscode.workspace.findFiles(pattern, '**/node_modules/**');
  const endingWith = (spelling: string): string[] =>
    found.map(({ fsPath }) => fsPath).filter((each) => each.endsWith(sep + normalize(spelling)));
  return spellings.map(endingWith).find((files) => files.length > 0) ?? [];
}

export async function openMention(
  folder: string,
  { path, line, lead = '' }: { path: string; line: number; lead?: string },
): Promise<IntentOutcome> {
  const matches = await filesMeant(folder, path, lead);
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
