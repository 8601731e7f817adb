import { writeFile } from 'node:fs/promises';
import { Failure } from '../core/failure.ts';
import { shorten } from '../core/text.ts';
import { LONGEST_TITLE } from '../protocol/conversation-requests.ts';
import { LOG_FORMAT, type LogHeader } from '../protocol/log.ts';
import { logPath, readConversation, titleOf } from './store.ts';

/** Starts the conversation `forkId` with what came before a message. The files stay as they are. */
export async function forkConversation(
  root: string,
  id: string,
  messageId: number,
  forkId: string,
): Promise<void> {
  const { entries, all } = await readConversation(root, id);
  if (!entries.some((entry) => entry.id === messageId && entry.type === 'user')) {
    const message = 'That message is no longer in the conversation.';
    throw new Failure({ code: 'usage', message, hint: 'Open the conversation again.' });
  }
  // What was allowed for one conversation doesn't pass to another.
  const kept = new Set(entries.filter(({ type }) => type !== 'rewind' && type !== 'grant'));
  const copies = all
    // Rewinding code needs every change, those of rewound turns too.
    .filter((entry) => entry.id < messageId && (entry.type === 'change' || kept.has(entry)))
    // The original has paid for these replies.
    .map((entry) => ({ ...entry, costUsd: undefined }));
  const header: LogHeader = {
    type: 'header',
    format: LOG_FORMAT,
    id: forkId,
    workspace: root,
    title: shorten(`Fork of ${await titleOf(root, id)}`, LONGEST_TITLE),
    time: Date.now(),
  };
  const lines = [header, ...copies].map((record) => `${JSON.stringify(record)}\n`);
  await writeFile(logPath(root, forkId), lines.join(''), { flag: 'wx', mode: 0o600 });
}
