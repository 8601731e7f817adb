// The knowledge graph in the editor: its entities as read-only documents, and its pull.
import * as vscode from 'vscode';
import { describePull, type GraphHit } from '../../server/protocol/graph.ts';
import { notify, pickFolder, succeeded } from '../dialogs.ts';
import type { ServerLink } from '../server-link.ts';

const SCHEME = 'oxagen-entity';
const changes = new vscode.EventEmitter<vscode.Uri>();

export function serveEntities(server: ServerLink): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: changes.event,
    async provideTextDocumentContent({ query }) {
      const { text, problem } = await server.request('oxagen/graphEntity', JSON.parse(query));
      return text ?? problem?.message ?? 'This entity is no longer in the knowledge graph.\n';
    },
  });
}

export async function openEntity(folder: string, { name, path }: GraphHit): Promise<void> {
  // The ending keeps it plain text, whatever it is called.
  const title = `/${name.replace(/[\s/\\]+/g, ' ').slice(0, 80)}.txt`;
  const query = JSON.stringify({ folder, path });
  await vscode.window.showTextDocument(vscode.Uri.from({ scheme: SCHEME, path: title, query }));
}

export async function pullKnowledge(server: ServerLink): Promise<void> {
  const folder = await pickFolder();
  const title = 'Pulling the knowledge graph';
  const options = { location: vscode.ProgressLocation.Notification, cancellable: true, title };
  const outcome = await vscode.window.withProgress(options, (shown, token) => {
    const listening = server.onGraphWork(({ job, progress }) => {
      if (job !== 'pull' || !progress) return;
      shown.report({ message: `${progress.done}${progress.total ? ` of ${progress.total}` : ''}` });
    });
    token.onCancellationRequested(() => server.request('oxagen/cancelGraphPull', { folder }));
    return server.request('oxagen/pullGraph', { folder }).finally(() => listening.dispose());
  });
  for (const { uri } of vscode.workspace.textDocuments)
    if (uri.scheme === SCHEME) changes.fire(uri);
  if (outcome.problem?.remedy?.kind === 'trust')
    return notify(
      'error',
      'This folder’s apiUrl isn’t approved. Approve its settings in the chat.',
    );
  const { pulled } = succeeded(outcome);
  if (pulled) notify('info', describePull(pulled));
}
