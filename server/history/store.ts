import { closeSync, existsSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure, undefinedIfMissing } from '../core/failure.ts';
import { LONGEST_TITLE } from '../protocol/conversation-requests.ts';
import type { ConversationSummary } from '../protocol/rpc.ts';
import { tryLock } from '../workspace/lock.ts';
import { dataFolder } from '../workspace/places.ts';
import { safeWrite } from '../workspace/safe-write.ts';
import { LogFile, parseLine } from './log-file.ts';

export const EXTENSION = '.jsonl';
const LONGEST_HEADER = 8192;

export const conversationsFolder = (root: string): string =>
  join(dataFolder(root), 'conversations');

export function logPath(root: string, id: string): string {
  if (/^[\w-]{1,64}$/.test(id)) return join(conversationsFolder(root), id + EXTENSION);
  throw new Failure({
    code: 'usage',
    message: `"${id}" is not a conversation id.`,
    hint: 'An id has only letters, digits, "-" and "_".',
  });
}

const CREW_PREFIX = 'crew-';

/** For a turn that runs on another's behalf. That one is what is listed, continued and rewound. */
export const crewConversationId = (): string => CREW_PREFIX + crypto.randomUUID();

/** The ids of the conversations that a person began in a workspace, newest first. */
export async function conversationsByAge(root: string): Promise<{ id: string; time: number }[]> {
  const folder = conversationsFolder(root);
  const names = (await readdir(folder).catch(undefinedIfMissing)) ?? [];
  const found = names
    .filter((name) => name.endsWith(EXTENSION) && !name.startsWith(CREW_PREFIX))
    .flatMap((name) => {
      const time = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs;
      return time === undefined ? [] : { id: name.slice(0, -EXTENSION.length), time };
    });
  return found.sort((a, b) => b.time - a.time);
}

/** Apart from the log, so that it can change while a turn holds that. */
const titlePath = (root: string, id: string): string => `${logPath(root, id)}.title`;

export const indexPath = (root: string): string => join(dataFolder(root), 'turns.json');

export const pagePath = (root: string, id: string): string => `${logPath(root, id)}.html`;

/** Synchronous, because for a list of them the promises cost several times what the reads do. */
export function titleOf(root: string, id: string): string {
  const given = existsSync(titlePath(root, id)) && readFileSync(titlePath(root, id), 'utf8');
  if (given) return given;
  const descriptor = openSync(logPath(root, id), 'r');
  try {
    const start = Buffer.allocUnsafe(LONGEST_HEADER);
    const [line = ''] = start.toString('utf8', 0, readSync(descriptor, start)).split('\n', 1);
    const header = parseLine(line);
    return header?.type === 'header' ? header.title : 'Untitled';
  } finally {
    closeSync(descriptor);
  }
}

export async function listConversations(root: string): Promise<ConversationSummary[]> {
  const conversations = await conversationsByAge(root);
  return conversations.map(({ id, time }) => ({ id, time, title: titleOf(root, id) }));
}

export async function readConversation(root: string, id: string): Promise<LogFile> {
  const file = new LogFile(logPath(root, id));
  await file.catchUp();
  return file;
}

export async function renameConversation(root: string, id: string, typed: string): Promise<void> {
  const title = typed.replaceAll(/\s+/g, ' ').trim();
  if (!title || title.length > LONGEST_TITLE) {
    const message = title ? 'That title is too long.' : 'The title is empty.';
    throw new Failure({ code: 'usage', message, hint: `Use 1 to ${LONGEST_TITLE} characters.` });
  }
  await safeWrite(titlePath(root, id), title, 0o600);
}

export async function deleteConversation(root: string, id: string): Promise<void> {
  const path = logPath(root, id);
  const unlock = tryLock(`${path}.lock`);
  if (!unlock) {
    const message = 'This conversation is running in another window or terminal.';
    throw new Failure({ code: 'busy', message, hint: 'Stop it there first.' });
  }
  try {
    await rm(path, { force: true });
    await rm(titlePath(root, id), { force: true });
    await rm(pagePath(root, id), { force: true });
    // It holds the start of each message.
    await rm(indexPath(root), { force: true });
  } finally {
    unlock();
  }
}
