// The ways into the Steering and Import views. Nothing here starts the server by itself.
import * as vscode from 'vscode';
import type { Screen } from '../../webview/steering/messages.ts';
import { withoutLinks } from '../dialogs.ts';
import type { ServerLink } from '../server-link.ts';
import { serveSteeringDocuments } from './documents.ts';
import { inWindow } from './intents.ts';
import { SteeringPanel } from './panel.ts';

const OFFERED_KEY = 'hasOfferedImport';

async function githubToken(host: string, mayPrompt: boolean): Promise<string | undefined> {
  const isEnterprise = host !== 'github.com';
  // That sign-in is for one server, and its token must go to no other.
  const enterprise = vscode.workspace.getConfiguration('github-enterprise').get('uri', '');
  if (isEnterprise && URL.parse(enterprise)?.hostname !== URL.parse(`https://${host}`)?.hostname)
    return undefined;
  const session = await vscode.authentication
    .getSession(
      isEnterprise ? 'github-enterprise' : 'github',
      ['repo'],
      mayPrompt ? { createIfNone: true } : { silent: true },
    )
    // Declining to sign in rejects.
    .then(undefined, () => undefined);
  return session?.accessToken;
}

export class Steering {
  private panel?: SteeringPanel;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: ServerLink,
  ) {
    server.answer('oxagen/editor/githubToken', async ({ host, mayPrompt }) => ({
      token: await githubToken(host, mayPrompt),
    }));
  }

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.commands.registerCommand('oxagen.import', () => this.show('import')),
      vscode.commands.registerCommand('oxagen.openSteering', () => this.show('steering')),
      serveSteeringDocuments(),
      { dispose: () => this.panel?.dispose() },
    );
  }

  /** Once for each workspace. */
  async offerImport(): Promise<void> {
    const { workspaceState } = this.context;
    if (workspaceState.get(OFFERED_KEY) || this.panel) return;
    const { paths = [] } = await this.server.request('oxagen/steering/importable', inWindow());
    if (paths.length === 0) return;
    await workspaceState.update(OFFERED_KEY, true);
    const others = paths.length > 1 ? ` and ${paths.length - 1} more` : '';
    const text = `Oxagen found agent configuration that it reads only after an import: ${paths[0]}${others}.`;
    if (await vscode.window.showInformationMessage(withoutLinks(text), 'Review and Import'))
      this.show('import');
  }

  private show(screen: Screen): void {
    this.panel ??= new SteeringPanel(this.context.extensionUri, this.server, () => {
      this.panel = undefined;
    });
    this.panel.show(screen);
  }
}
