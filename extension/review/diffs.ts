// Files as they were before the changes that await review, and the views that show them.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { FileReview } from '../../server/protocol/review-requests.ts';
import type { ServerLink } from '../server-link.ts';
import type { Changes } from './changes.ts';
import { pathOf, uriOf } from './documents.ts';

const SCHEME = 'oxagen-original';
const TITLE = 'Oxagen’s changes';

const originalOf = (path: string): vscode.Uri =>
  vscode.Uri.file(path).with({ scheme: SCHEME, query: path });

/** The newer side of a diff. It is the real file, if that has text to show. */
const presentOf = ({ path, summary }: FileReview): vscode.Uri =>
  summary ? originalOf(path).with({ fragment: 'now' }) : uriOf(path);

/** The file that a document is, or that it shows a version of. */
export const subjectOf = (document: vscode.TextDocument): string | undefined =>
  document.uri.scheme === SCHEME ? document.uri.query : pathOf(document);

/** Whether the active editor is the diff of one file that `compare` opens. */
export function isComparing(): boolean {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof vscode.TabInputTextDiff && input.original.scheme === SCHEME;
}

export function serveOriginals(server: ServerLink, changes: Changes): vscode.Disposable {
  const emitter = new vscode.EventEmitter<vscode.Uri>();
  return vscode.Disposable.from(
    changes.onDidChange((paths) => {
      for (const { uri } of vscode.workspace.textDocuments)
        if (uri.scheme === SCHEME && paths.includes(uri.query)) emitter.fire(uri);
    }),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: emitter.event,
      async provideTextDocumentContent({ query: path, fragment }) {
        const summary = changes.at(path)?.summary;
        if (summary) return fragment ? summary.now : summary.before;
        const { text } = await server.request('oxagen/original', { path });
        // With nothing left to review, the file is its own original.
        return text ?? (await presentText(path));
      },
    }),
  );
}

/** Empty when there is no such file. */
export async function presentText(path: string): Promise<string> {
  return vscode.workspace.openTextDocument(uriOf(path)).then(
    (document) => document.getText(),
    () => '',
  );
}

export async function showAll(files: FileReview[]): Promise<void> {
  const { tabGroups } = vscode.window;
  const earlier = tabGroups.all.flatMap(({ tabs }) =>
    tabs.filter(({ label, isDirty }) => label.startsWith(TITLE) && !isDirty),
  );
  await tabGroups.close(earlier, true);
  const rows = files.map((file) => [
    uriOf(file.path),
    file.kind === 'created' ? undefined : originalOf(file.path),
    file.kind === 'deleted' ? undefined : presentOf(file),
  ]);
  await vscode.commands.executeCommand('vscode.changes', TITLE, rows);
}

export async function compare(file: FileReview, line?: number): Promise<void> {
  const { path, kind } = file;
  const selection = line === undefined ? undefined : new vscode.Range(line, 0, line, 0);
  const name = basename(path);
  const [command, ...shown] =
    kind === 'deleted'
      ? ['vscode.open', originalOf(path), { preview: true }, `${name} (deleted)`]
      : [
          'vscode.diff',
          originalOf(path),
          presentOf(file),
          `${name} (${TITLE})`,
          { preview: true, selection },
        ];
  await vscode.commands.executeCommand(command, ...shown);
}
