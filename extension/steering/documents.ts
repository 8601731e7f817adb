// Files of the steering repository, as read-only documents.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { ProposedFile } from '../../server/protocol/steering.ts';

const SCHEME = 'oxagen-steering';
const NOT_TEXT = 'This file is not text.\n';
/** The texts of this many views are kept. An editor holds on to a text that it has loaded. */
const MOST_VIEWS = 20;

/** By the authority of an address, and then by its query and path. */
const views = new Map<string, Map<string, string>>();

export function serveSteeringDocuments(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ authority, query, path }) =>
      views.get(authority)?.get(query + path) ?? 'Open this again from the Steering view.\n',
  });
}

function newView(): (side: string, path: string, text: string) => vscode.Uri {
  const authority = randomUUID();
  const texts = new Map<string, string>();
  views.set(authority, texts);
  for (const old of [...views.keys()].slice(0, -MOST_VIEWS)) views.delete(old);
  return (side, path, text) => {
    texts.set(`${side}/${path}`, text);
    return vscode.Uri.from({ scheme: SCHEME, authority, path: `/${path}`, query: side });
  };
}

export async function showText(path: string, text: string): Promise<void> {
  await vscode.window.showTextDocument(newView()('published', path, text));
}

export async function showProposedFiles(title: string, files: ProposedFile[]): Promise<void> {
  const add = newView();
  // An import's own bookkeeping is the least worth reading.
  const rank = ({ path }: ProposedFile): number => Number(path.startsWith('imports/'));
  const rows = files
    .toSorted((a, b) => rank(a) - rank(b))
    .map(({ path, before, after = before === undefined ? NOT_TEXT : undefined }) => {
      const original = before === undefined ? undefined : add('before', path, before);
      const modified = after === undefined ? undefined : add('after', path, after);
      return [modified ?? original, original, modified];
    });
  await vscode.commands.executeCommand('vscode.changes', title, rows);
}
