import type { Chat } from './chat.ts';
import { listConversations } from './conversations/list.ts';
import { counted, notify, pick, succeeded, withoutIcons } from './dialogs.ts';
import { workspaceFolders } from './folders.ts';
import type { ServerLink } from './server-link.ts';

/** What a rule's code lens passes to its command. */
export interface RuleCalls {
  rule: string;
  calls: { conversationId: string; time: number; verb: string; subject: string }[];
}

const dateFormat = (): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export async function openPastConversation(server: ServerLink, chat: Chat): Promise<void> {
  const { conversations } = succeeded(await listConversations(server));
  if (conversations.length === 0)
    return notify('info', 'There are no Oxagen conversations here yet.');
  const dates = dateFormat();
  const namesFolder = workspaceFolders().length > 1;
  const items = conversations.map(({ id, title, time, folder }) => {
    const facts = [
      namesFolder && withoutIcons(folder.name),
      dates.format(time),
      id === chat.conversationId && 'open now',
    ];
    return {
      id,
      folder,
      label: withoutIcons(title),
      description: facts.filter(Boolean).join(' · '),
    };
  });
  const { id, folder } = await pick('Open a conversation', items);
  await chat.reopen(id, folder.path);
}

export async function showRuleCalls(
  server: ServerLink,
  chat: Chat,
  { rule, calls }: RuleCalls,
): Promise<void> {
  if (calls.length === 0) return notify('info', `No recorded call matches ${rule}.`);
  const dates = dateFormat();
  const items = calls.map(({ conversationId, time, verb, subject }) => ({
    conversationId,
    label: withoutIcons(`${verb} ${subject}`),
    description: dates.format(time),
  }));
  const title = `${rule}: ${counted(calls.length, 'call')}. Pick one to open its conversation`;
  const { conversationId } = await pick(title, items);
  const { conversations } = succeeded(await listConversations(server));
  const found = conversations.find(({ id }) => id === conversationId);
  if (found) await chat.reopen(found.id, found.folder.path);
  else notify('info', 'That conversation is not one of this window’s folders.');
}
