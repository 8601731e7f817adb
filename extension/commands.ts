import * as vscode from 'vscode';
import { PROVIDER_IDS, PROVIDERS } from '../server/protocol/providers.ts';
import type { Chat } from './chat.ts';
import type { ChatView } from './chat-view.ts';
import type { KeyStore } from './key-store.ts';
import type { ServerLink } from './server-link.ts';

interface Parts {
  chat: Chat;
  view: ChatView;
  server: ServerLink;
  keys: KeyStore;
}

export function registerCommands(parts: Parts): vscode.Disposable {
  const { chat, view, server, keys } = parts;
  const commands: Record<string, () => Promise<unknown>> = {
    'oxagen.openChat': () => view.reveal('chat'),
    'oxagen.newConversation': () => chat.switchTo(),
    'oxagen.openConversation': () => openPastConversation(parts),
    'oxagen.stop': () => chat.handle({ type: 'stop' }),
    'oxagen.setKey': () => view.reveal('keys'),
    'oxagen.removeKey': () => removeKey(keys),
    'oxagen.restartServer': () => server.restart(),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([id, run]) => vscode.commands.registerCommand(id, run)),
  );
}

async function openPastConversation({ chat, view, server }: Parts): Promise<void> {
  const { problem, conversations = [] } = await server.request('oxagen/conversations', {});
  if (problem) {
    // A notification would turn Markdown links in the text into live ones; the panel doesn't.
    await view.reveal('chat');
    view.post({ type: 'problem', problem });
    return;
  }
  if (conversations.length === 0) {
    void vscode.window.showInformationMessage('This folder has no Oxagen conversations yet.');
    return;
  }
  const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  const items = conversations.map(({ id, title, time }) => ({
    id,
    // Unescaped, `$(name)` would be drawn as an icon.
    label: title.replaceAll(/\$\([\w~-]+\)/g, '\\$&'),
    description: dates.format(time) + (id === chat.conversationId ? ' · open now' : ''),
  }));
  const picked = await vscode.window.showQuickPick(items, { placeHolder: 'Open a conversation' });
  if (!picked) return;
  await (picked.id === chat.conversationId ? view.reveal('chat') : chat.switchTo(picked.id));
}

async function removeKey(keys: KeyStore): Promise<void> {
  const stored = await keys.read();
  const items = PROVIDER_IDS.filter((provider) => stored[provider]).map((provider) => ({
    provider,
    label: PROVIDERS[provider].label,
  }));
  if (items.length === 0) {
    void vscode.window.showInformationMessage("Oxagen has no key in VS Code's secret storage.");
    return;
  }
  const placeHolder = "Remove a key from VS Code's secret storage";
  const picked = await vscode.window.showQuickPick(items, { placeHolder });
  if (picked) await keys.remove(picked.provider);
}
