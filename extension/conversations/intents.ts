// What the panel asks of stored conversations, and of the messages in the open one.

import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Attachment } from '../../server/protocol/attachments.ts';
import type { ConversationIntent } from '../../webview/history/messages.ts';
import type { IntentOutcome } from '../../webview/messages.ts';
import type { Chat } from '../chat.ts';
import { notify } from '../dialogs.ts';
import type { SavedSession } from '../saved-session.ts';
import type { ServerLink } from '../server-link.ts';
import { listConversations } from './list.ts';
import { openMention } from './open-mention.ts';

interface Parts {
  chat: Chat;
  server: ServerLink;
  session: SavedSession;
}

async function savePage(html: string): Promise<void> {
  const target = await vscode.window.showSaveDialog({
    title: 'Save the conversation as a web page',
    // Outside the workspace, so that it isn't committed by accident.
    defaultUri: vscode.Uri.file(join(homedir(), 'conversation.html')),
  });
  if (!target) return;
  await vscode.workspace.fs.writeFile(target, Buffer.from(html));
  const text = `Saved ${target.fsPath}. Known secrets are masked, but read it before you pass it on.`;
  // In a remote window, "Show Local" saves on the other machine, where this path means nothing.
  const isHere = target.scheme === 'file';
  notify('info', text, isHere ? { label: 'Open the File', path: target.fsPath } : undefined);
}

export async function performOnConversation(
  intent: ConversationIntent,
  { chat, server, session }: Parts,
): Promise<IntentOutcome> {
  const { conversationId, folder } = 'folder' in intent ? intent : session;
  const about = { conversationId, folder };
  /** A message that returns to the composer brings its chips. */
  const giveBack = (attachments: Attachment[] | undefined, to: string): void => {
    for (const attachment of attachments ?? []) chat.composer.attach(attachment, to);
  };
  switch (intent.type) {
    case 'list-conversations':
      return listConversations(server, intent.query);
    case 'open-conversation':
      await chat.reopen(conversationId, intent.folder);
      return {};
    case 'open-crew':
      await chat.reopen(intent.crewId, folder);
      return {};
    case 'rename-conversation':
      return server.request('oxagen/renameConversation', { ...about, title: intent.title });
    case 'delete-conversation': {
      const outcome = await server.request('oxagen/deleteConversation', about);
      if (!outcome.problem) await chat.forget(conversationId);
      return outcome;
    }
    case 'export-conversation': {
      const { problem, markdown } = await server.request('oxagen/exportConversation', about);
      if (problem) return { problem };
      const options = { language: 'markdown', content: markdown };
      await vscode.window.showTextDocument(await vscode.workspace.openTextDocument(options));
      return {};
    }
    case 'share-conversation': {
      const { problem, html } = await server.request('oxagen/sharePage', about);
      if (html) await savePage(html);
      return { problem };
    }
    case 'fork': {
      const { messageId, text } = intent;
      const forkId = randomUUID();
      const outcome = await server.request('oxagen/fork', { ...about, messageId, forkId });
      if (outcome.problem) return outcome;
      session.saveDraft(forkId, text);
      giveBack(outcome.attachments, forkId);
      await chat.reopen(forkId, folder);
      return {};
    }
    case 'plan-rewind':
      return server.request('oxagen/planRewind', { ...about, goal: intent.goal });
    case 'rewind': {
      const { goal, overwrite, resend: text } = intent;
      const { picks } = session;
      const params = { ...about, goal, overwrite };
      const { problem, plan, attachments } = await server.request('oxagen/rewind', params);
      if (problem) return { problem, plan };
      const sent =
        text === undefined
          ? undefined
          : await server.request('oxagen/send', { ...about, ...picks, text, attachments });
      const isGivenBack = goal !== 'undo' && (sent ? sent.problem : goal.scope !== 'code');
      if (isGivenBack) giveBack(attachments, conversationId);
      return { ...sent, plan };
    }
    case 'open-mention':
      return openMention(folder ?? '', intent);
    case 'stop-command':
      return server.request('oxagen/stopCommand', { conversationId, callId: intent.callId });
  }
}
