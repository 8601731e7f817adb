// Lets the server read and edit the files that are open here.
import * as vscode from 'vscode';
import type { EditorRequests, Splice } from '../../server/protocol/review-requests.ts';
import type { ServerLink } from '../server-link.ts';
import { allTabs, documentAt, pathOf, shownIn, withLf } from './documents.ts';
import { ErrorWatch } from './errors.ts';

type Edit = EditorRequests['oxagen/editor/edit'];

/** Extensions also load documents out of sight. Editing one of those would give it a tab. */
function openFiles(): { path: string; isDirty: boolean }[] {
  const shown = new Set(allTabs().map((tab) => shownIn(tab)?.toString()));
  const files = new Map<string, boolean>();
  for (const document of vscode.workspace.textDocuments) {
    const path = pathOf(document);
    if (path && (document.isDirty || shown.has(document.uri.toString())))
      files.set(path, document.isDirty || files.get(path) === true);
  }
  return [...files].map(([path, isDirty]) => ({ path, isDirty }));
}

/** `splices` are in order, so the text is passed over once. */
function editsOf(text: string, splices: Splice[]): vscode.TextEdit[] {
  let [line, lineStart] = [0, 0];
  const positionAt = (offset: number): vscode.Position => {
    for (let end = text.indexOf('\n', lineStart); end >= 0 && end < offset; line++) {
      lineStart = end + 1;
      end = text.indexOf('\n', lineStart);
    }
    return new vscode.Position(line, offset - lineStart);
  };
  return splices.map(({ offset, length, text: replacement }) => {
    const range = new vscode.Range(positionAt(offset), positionAt(offset + length));
    return vscode.TextEdit.replace(range, replacement);
  });
}

async function edit({ path, before, splices, maySave }: Edit['params']): Promise<Edit['result']> {
  const document = documentAt(path);
  if (!document) return { outcome: 'declined' };
  const { isDirty: wasDirty, version } = document;
  const fits = withLf(document.getText()) === before;
  // In another encoding, the editor's save could lose characters that the disk would keep.
  if (!wasDirty && !(fits && maySave && document.encoding.startsWith('utf8')))
    return { outcome: 'declined' };
  if (!fits) return { outcome: 'conflict' };

  const change = new vscode.WorkspaceEdit();
  change.set(document.uri, editsOf(before, splices));
  // VS Code refuses the edit if a keystroke has got in first.
  if (!(await vscode.workspace.applyEdit(change)))
    return { outcome: document.isDirty ? 'conflict' : 'declined' };
  const holdsTyping = wasDirty || document.version > version + 1;
  return { outcome: !holdsTyping && (await document.save()) ? 'saved' : 'unsaved' };
}

export function shareBuffers(server: ServerLink): vscode.Disposable {
  const errors = new ErrorWatch();
  let sent = '';
  const announce = (): void => {
    if (!server.isStarted) return;
    const files = openFiles();
    if (JSON.stringify(files) === sent) return;
    sent = JSON.stringify(files);
    server.request('oxagen/openFiles', { files }).catch((error) => server.log.warn(`${error}`));
  };

  server.answer('oxagen/editor/read', async ({ path }) => {
    const document = documentAt(path);
    return { text: document?.isDirty ? document.getText() : undefined };
  });
  server.answer('oxagen/editor/edit', (params) => {
    errors.expect(documentAt(params.path));
    return edit(params);
  });
  server.answer('oxagen/editor/errors', async ({ settle }) => {
    if (settle) await errors.settled();
    return { errors: errors.current() };
  });
  return vscode.Disposable.from(
    errors,
    server.onDidStart(() => {
      sent = '';
      announce();
    }),
    vscode.workspace.onDidOpenTextDocument(announce),
    vscode.workspace.onDidCloseTextDocument(announce),
    vscode.workspace.onDidChangeTextDocument(({ contentChanges }) => {
      // A document that turns dirty or clean says so in an event of its own.
      if (contentChanges.length === 0) announce();
    }),
    vscode.workspace.onDidSaveTextDocument(announce),
    vscode.window.tabGroups.onDidChangeTabs(announce),
  );
}
