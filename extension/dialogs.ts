// The steps that palette commands are made of. A step that doesn't go through ends its command.
import * as vscode from 'vscode';
import type { Problem } from '../server/protocol/problem.ts';
import type { Outcome } from '../server/protocol/rpc.ts';
import { activeFolder, openFile, workspaceFolders } from './folders.ts';

/** The person cancelled, or has been told what went wrong. */
class Abandoned extends Error {}

export async function runSteps(steps: () => Promise<unknown>): Promise<void> {
  try {
    await steps();
  } catch (error) {
    if (!(error instanceof Abandoned)) throw error;
  }
}

/** Unescaped, `$(name)` would be drawn as an icon. */
export const withoutIcons = (text: string): string =>
  text.replaceAll(/\$\([\w~-]+\)/g, '\\$&').replaceAll(/\s+/g, ' ');

/** Notifications and prompts turn `[text](command:…)` into a live link. */
export const withoutLinks = (text: string): string => text.replaceAll('](', '] (');

export const counted = (number: number, noun: string): string =>
  `${number} ${noun}${number === 1 ? '' : 's'}`;

const NOTIFIERS = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

interface FileButton {
  label: string;
  path: string;
  line?: number;
}

/** Doesn't wait for the notification, which may stay open for good. */
export function notify(level: keyof typeof NOTIFIERS, text: string, button?: FileButton): void {
  const labels = button ? [button.label] : [];
  void NOTIFIERS[level](withoutLinks(text), ...labels).then(async (pressed) => {
    if (pressed && button) await openFile(button.path, button.line);
  });
}

export function showProblem({ message, hint, remedy }: Problem): void {
  const button = remedy?.kind === 'open-file' ? { label: 'Open the File', ...remedy } : undefined;
  notify('error', `${message} ${hint}`, button);
}

export function succeeded<Result extends Outcome>(result: Result): Result {
  if (!result.problem) return result;
  showProblem(result.problem);
  throw new Abandoned();
}

/** For a button on a tree's row. While VS Code redraws the tree, it can't tell which row that was. */
export const onRow =
  <Row>(run: (row: Row) => Promise<unknown>) =>
  async (row: Row | undefined): Promise<unknown> =>
    row ? run(row) : notify('warning', 'The list changed as you clicked. Try again.');

export async function pick<Item extends vscode.QuickPickItem>(
  placeHolder: string,
  items: Item[],
): Promise<Item> {
  const options = { placeHolder, matchOnDescription: true };
  const picked = await vscode.window.showQuickPick(items, options);
  if (!picked) throw new Abandoned();
  return picked;
}

export async function input(options: vscode.InputBoxOptions): Promise<string> {
  // What is asked for is often copied from another window.
  const text = await vscode.window.showInputBox({ ignoreFocusOut: true, ...options });
  if (!text?.trim()) throw new Abandoned();
  return text.trim();
}

/** Asks only when there are several. Undefined when no folder is open. */
export async function pickFolder(): Promise<string | undefined> {
  const folders = workspaceFolders();
  if (folders.length < 2) return folders[0]?.path;
  const active = activeFolder();
  const items = folders
    .sort((a, b) => Number(b.path === active) - Number(a.path === active))
    .map(({ name, path }) => ({
      path,
      label: withoutIcons(name),
      description: withoutIcons(path),
    }));
  return (await pick('In which folder?', items)).path;
}
