// The MCP Servers view's commands, and its servers' logs as documents.
import * as vscode from 'vscode';
import { pickScope } from '../configuration/scopes.ts';
import { input, onRow, pickFolder, runSteps, succeeded } from '../dialogs.ts';
import { openFile } from '../folders.ts';
import type { ServerLink } from '../server-link.ts';
import { type ServerItem, ServerTree } from './server-tree.ts';
import { signIn } from './sign-in.ts';

const VIEW_ID = 'oxagen.mcp';
const LOG_SCHEME = 'oxagen-mcp-log';

const setShown = (isShown: boolean): Thenable<unknown> =>
  vscode.commands.executeCommand('setContext', 'oxagen.showsMcp', isShown);

/** A log's address holds its folder and its server. */
function registerLogs(server: ServerLink): vscode.Disposable {
  const changes = new vscode.EventEmitter<vscode.Uri>();
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(LOG_SCHEME, {
      onDidChange: changes.event,
      async provideTextDocumentContent({ query }) {
        const { text, problem } = await server.request('oxagen/mcp/log', JSON.parse(query));
        return text ?? problem?.message;
      },
    }),
    server.onDidChangeMcp(() => {
      for (const { uri } of vscode.workspace.textDocuments)
        if (uri.scheme === LOG_SCHEME) changes.fire(uri);
    }),
  );
}

/** `causes` fire when the settings in effect may have changed. */
export function registerMcpView(
  server: ServerLink,
  causes: vscode.Event<unknown>[],
): vscode.Disposable {
  const tree = new ServerTree(server);
  const of = ({ summary }: ServerItem) => ({ folder: tree.folder, name: summary.name });

  async function show(folder: string | undefined): Promise<void> {
    tree.folder = folder;
    await setShown(true);
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
  }

  async function add(): Promise<void> {
    const folder = await pickFolder();
    const target = await input({
      prompt: 'The command that starts the MCP server, or its address',
      placeHolder: 'npx -y @modelcontextprotocol/server-memory',
    });
    const name = await input({ prompt: 'A name for it', placeHolder: 'memory' });
    const scope = await pickScope(folder, ['project', 'local', 'user']);
    succeeded(await server.request('oxagen/mcp/add', { folder, name, target, scope }));
    await show(folder);
  }

  const switching = (isOn: boolean) => async (item: ServerItem) =>
    succeeded(await server.request('oxagen/mcp/switch', { ...of(item), isOn }));
  const commands: Record<string, (argument: never) => Promise<unknown>> = {
    show: async (folder: unknown) => show(typeof folder === 'string' ? folder : await pickFolder()),
    hide: async () => setShown(false),
    add,
    enable: onRow(switching(true)),
    disable: onRow(switching(false)),
    signIn: onRow((item: ServerItem) => signIn(server, of(item))),
    signOut: onRow(async (item: ServerItem) =>
      succeeded(await server.request('oxagen/mcp/signOut', of(item))),
    ),
    restart: onRow(async (item: ServerItem) =>
      succeeded(await server.request('oxagen/mcp/restart', of(item))),
    ),
    edit: onRow(async ({ summary: { file, line } }: ServerItem) => file && openFile(file, line)),
    showLog: onRow(async (item: ServerItem) => {
      const [path, query] = [`/${item.summary.name}.log`, JSON.stringify(of(item))];
      await vscode.window.showTextDocument(vscode.Uri.from({ scheme: LOG_SCHEME, path, query }));
    }),
  };
  return vscode.Disposable.from(
    vscode.window.registerTreeDataProvider(VIEW_ID, tree),
    registerLogs(server),
    server.onDidChangeMcp(({ what }) => what === 'servers' && tree.refresh()),
    ...[...causes, server.onDidReset].map((cause) => cause(() => tree.refresh())),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`${VIEW_ID}.${name}`, (argument: never) =>
        runSteps(() => run(argument)).finally(() => tree.refresh()),
      ),
    ),
  );
}
