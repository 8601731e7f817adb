import { Failure } from '../core/failure.ts';
import { shorten } from '../core/text.ts';
import { LONGEST_TITLE } from '../protocol/conversation-requests.ts';
import { type Entry, type EntryBody, LOG_FORMAT, type LogHeader } from '../protocol/log.ts';
import { safeCreate } from '../workspace/safe-write.ts';
import type { LogFile } from './log-file.ts';
import { logPath, readConversation, titleOf } from './store.ts';

/** Starts the conversation `forkId` with what led up to `cut`, and then `closing`. */
export async function copyConversation(
  root: string,
  id: string,
  { file, cut, closing = [] }: { file: LogFile; cut: Entry; closing?: EntryBody[] },
  forkId: string,
): Promise<void> {
  // What was allowed for one conversation doesn't pass to another.
  const kept = new Set(
    file.upTo(cut.id).filter(({ type }) => type !== 'rewind' && type !== 'grant'),
  );
  const copies = file.all
    // Rewinding code needs every change, those of rewound turns too.
    .filter((entry) => entry.id < cut.id && (entry.type === 'change' || kept.has(entry)))
    // The original has paid for these replies.
    .map((entry) => ({ ...entry, costUsd: undefined }));
  const time = Date.now();
  const header: LogHeader = {
    type: 'header',
    format: LOG_FORMAT,
    id: forkId,
    workspace: root,
    title: shorten(`Fork of ${titleOf(root, id)}`, LONGEST_TITLE),
    time,
    copiedUpTo: copies.at(-1)?.id,
  };
  const added = closing.map((body, index) => ({ id: cut.id + index, time, ...body }));
  const lines = [header, ...copies, ...added].map((record) => `${JSON.stringify(record)}\n`);
  if (await safeCreate(logPath(root, forkId), lines.join(''), 0o600)) return;
  const message = `There is a conversation ${forkId} already.`;
  throw new Failure({ code: 'usage', message, hint: 'Fork it again.' });
}

/** Starts the conversation `forkId` with what came before a message. The files stay as they are. */
export async function forkConversation(
  root: string,
  id: string,
  messageId: number,
  forkId: string,
): Promise<void> {
  const file = await readConversation(root, id);
  const cut = file.entries.find((entry) => entry.id === messageId && entry.type === 'user');
  if (cut) return copyConversation(root, id, { file, cut }, forkId);
  const message = 'That message is no longer in the conversation.';
  throw new Failure({ code: 'usage', message, hint: 'Open the conversation again.' });
}
