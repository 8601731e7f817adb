import * as vscode from 'vscode';
import type { ServerLink } from '../server-link.ts';
import { isConfiguration, isJson } from './documents.ts';

/**
 * VS Code suggests nothing while Markdown is typed, and changing that would affect everyone's
 * prose. So the list is opened here, at the start of a word for which the server has something.
 */
export function suggestWhileTyping(server: ServerLink): vscode.Disposable {
  return vscode.workspace.onDidChangeTextDocument(async ({ document, contentChanges, reason }) => {
    const [change] = contentChanges;
    const isActive = (): boolean => vscode.window.activeTextEditor?.document === document;
    if (!change || reason || !/^\w$/.test(change.text) || !isActive()) return;
    if (isJson(document) || !isConfiguration(document)) return;

    const { start } = change.range;
    if (/\w/.test(document.lineAt(start).text.charAt(start.character - 1))) return;
    const hasCompletions = await server.hasCompletions(document.uri, start.translate(0, 1));
    if (hasCompletions && isActive()) {
      await vscode.commands.executeCommand('editor.action.triggerSuggest', { auto: true });
    }
  });
}
