// The Agents view's commands. It asks the server for news only while it is in sight.
import * as vscode from 'vscode';
import type { AgentNode, Agents, WaitingApproval } from '../../server/protocol/agents.ts';
import type { Chat } from '../chat.ts';
import { counted, input, notify, onRow, runSteps, succeeded, withoutLinks } from '../dialogs.ts';
import { workspaceFolders } from '../folders.ts';
import { realPathOf } from '../review/documents.ts';
import type { ServerLink } from '../server-link.ts';
import { ApprovalPages } from './approvals.ts';
import { AgentTree, type Row } from './tree.ts';

const VIEW_ID = 'oxagen.agents';
/** A redraw replaces a row's buttons, and loses a click that is under way. */
const TICK_MS = 5000;
const NOTHING: Agents = { agents: [], approvals: [] };

const setShown = (isShown: boolean): Thenable<unknown> =>
  vscode.commands.executeCommand('setContext', 'oxagen.showsAgents', isShown);

/** The server knows a folder by its real path, and the panel by the one that was opened. */
const openedAs = (folder: string): string | undefined =>
  workspaceFolders().find(
    ({ path }) => path === folder || realPathOf(vscode.Uri.file(path)) === folder,
  )?.path;

function commandsOf(
  server: ServerLink,
  chat: Chat,
  pages: ApprovalPages,
): Record<string, (row: never) => Promise<unknown>> {
  async function open({ conversationId, folder }: Row): Promise<void> {
    if (conversationId) await chat.reopen(conversationId, openedAs(folder));
  }

  async function send(text: string): Promise<void> {
    const { problem } = await chat.handle({ type: 'send', text });
    if (problem) notify('error', `${problem.message} ${problem.hint}`);
  }

  const answering =
    (allow: boolean) =>
    async ({ conversationId, callId }: WaitingApproval) =>
      succeeded(await server.request('oxagen/answer', { conversationId, callId, allow }));

  return {
    async runFleet() {
      const goal = await input({
        prompt: 'What should the fleet do? You see its plan before it starts.',
        placeHolder: 'Add validation to every route',
      });
      await chat.startNew();
      await send(`/fleet ${goal}`);
    },
    async 'agents.show'() {
      await setShown(true);
      await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
    },
    'agents.hide': async () => setShown(false),
    'agents.open': onRow(open),
    'agents.review': onRow(
      async (approval: WaitingApproval) => (await pages.show(approval)) || open(approval),
    ),
    'agents.allow': onRow(answering(true)),
    'agents.deny': onRow(answering(false)),
    'agents.message': onRow(async ({ id, name, title }: AgentNode) => {
      const text = await input({
        prompt: withoutLinks(`To ${name ?? `“${title}”`}, before its next step`),
        placeHolder: 'Your message',
      });
      succeeded(await server.request('oxagen/agents/message', { id, text }));
    }),
    'agents.stop': onRow(async ({ id }: AgentNode) =>
      succeeded(await server.request('oxagen/agents/stop', { id })),
    ),
    'agents.resume': onRow(async (fleet: AgentNode) => {
      await open(fleet);
      await send(`/fleet resume ${fleet.fleetId}`);
    }),
  };
}

export function registerAgentsView(server: ServerLink, chat: Chat): vscode.Disposable {
  const pages = new ApprovalPages();
  const tree = new AgentTree(pages);
  const view = vscode.window.createTreeView(VIEW_ID, { treeDataProvider: tree });
  let clock: NodeJS.Timeout | undefined;

  function show(news: Agents): void {
    const waiting = news.approvals.length;
    view.description = waiting > 0 ? `${counted(waiting, 'approval')} waiting` : undefined;
    pages.closeAllBut(news.approvals);
    tree.draw(news);
    clearInterval(clock);
    if (view.visible && tree.running.length > 0) clock = setInterval(() => tree.tick(), TICK_MS);
  }

  function follow(): void {
    clearInterval(clock);
    if (server.isDown || !(view.visible || server.isStarted)) return;
    const folders = view.visible ? workspaceFolders().map(({ path }) => path) : undefined;
    server
      .request('oxagen/agents/watch', { folders })
      .catch((error) => server.log.warn(`${error}`));
  }

  return vscode.Disposable.from(
    view,
    pages.register(),
    { dispose: () => clearInterval(clock) },
    server.onAgents(show),
    server.onDidReset(() => {
      show(NOTHING);
      follow();
    }),
    view.onDidChangeVisibility(follow),
    vscode.workspace.onDidChangeWorkspaceFolders(follow),
    vscode.window.onDidChangeVisibleTextEditors(() => view.visible && tree.draw()),
    ...Object.entries(commandsOf(server, chat, pages)).map(([name, run]) =>
      vscode.commands.registerCommand(`oxagen.${name}`, (row: never) => runSteps(() => run(row))),
    ),
  );
}
