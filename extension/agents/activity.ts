import * as vscode from 'vscode';
import { pickFolder, runSteps, succeeded } from '../dialogs.ts';
import type { ServerLink } from '../server-link.ts';

const ADDRESS = vscode.Uri.from({ scheme: 'oxagen-activity', path: '/Activity.md' });

/** Shows what `oxagen view` prints, in the Markdown preview. */
export function registerActivity(server: ServerLink): vscode.Disposable {
  const changes = new vscode.EventEmitter<vscode.Uri>();
  let markdown = 'Run “Oxagen: View Activity” to fill this page.';

  async function show(): Promise<void> {
    const folder = await pickFolder();
    markdown = succeeded(await server.request('oxagen/activity', { folder })).markdown ?? '';
    changes.fire(ADDRESS);
    await vscode.commands.executeCommand('markdown.showPreview', ADDRESS);
  }

  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(ADDRESS.scheme, {
      onDidChange: changes.event,
      provideTextDocumentContent: () => markdown,
    }),
    vscode.commands.registerCommand('oxagen.viewActivity', () => runSteps(show)),
  );
}
