import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { SettingsListing } from '../../server/protocol/configuration-requests.ts';
import { pickFolder } from '../dialogs.ts';
import { workspaceFolders } from '../folders.ts';
import type { ServerLink } from '../server-link.ts';
import type { ConfigurationWatch } from './watch.ts';

const SCHEME = 'oxagen-settings';

/** A read-only document for each folder, whose path is the query of the document's address. */
export class EffectiveSettings
  implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider
{
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;
  private readonly links = new Map<string, SettingsListing['links']>();

  constructor(private readonly server: ServerLink) {}

  register(watch: ConfigurationWatch): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.languages.registerDocumentLinkProvider({ scheme: SCHEME }, this),
      watch.onDidChange(() => this.refresh()),
      // What is approved in a terminal changes the settings in effect, but none of their files.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.refresh()),
    );
  }

  async show(): Promise<void> {
    const folder = await pickFolder();
    const name = workspaceFolders().find(({ path }) => path === folder)?.name ?? 'User';
    // A folder's name may start with a slash, and an address's path can't start with two.
    const path = posix.join('/', name, 'Effective Settings.jsonc');
    await vscode.window.showTextDocument(vscode.Uri.from({ scheme: SCHEME, path, query: folder }), {
      preview: false,
    });
  }

  refresh(): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === SCHEME) this.changes.fire(uri);
    }
  }

  async provideTextDocumentContent({ query }: vscode.Uri): Promise<string> {
    const listing = await this.server.request('oxagen/effectiveSettings', {
      folder: query || undefined,
    });
    this.links.set(query, listing.links ?? []);
    return listing.text ?? `// ${listing.problem?.message}`;
  }

  provideDocumentLinks({ uri }: vscode.TextDocument): vscode.DocumentLink[] {
    return (this.links.get(uri.query) ?? []).map(({ row, start, end, file, line }) => ({
      range: new vscode.Range(row, start, row, end),
      target: vscode.Uri.file(file).with({ fragment: `L${line}` }),
      tooltip: 'Go to where it is set',
    }));
  }
}
