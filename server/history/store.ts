import { open, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure, undefinedIfMissing } from '../core/failure.ts';
import type { ConversationSummary } from '../protocol/rpc.ts';
import { dataFolder } from '../workspace/places.ts';
import { parseLine } from './log-file.ts';

const EXTENSION = '.jsonl';
const LONGEST_HEADER = 8192;

const conversationsFolder = (root: string): string => join(dataFolder(root), 'conversations');

export function logPath(root: string, id: string): string {
  if (/^[\w-]{1,64}$/.test(id)) return join(conversationsFolder(root), id + EXTENSION);
  throw new Failure({
    code: 'usage',
    message: `"${id}" is not a conversation id.`,
    hint: 'An id has only letters, digits, "-" and "_".',
  });
}

/** The ids of a workspace's conversations, newest first. */
export async function conversationsByAge(root: string): Promise<{ id: string; time: number }[]> {
  const folder = conversationsFolder(root);
  const names = (await readdir(folder).catch(undefinedIfMissing)) ?? [];
  const found = await Promise.all(
    names
      .filter((name) => name.endsWith(EXTENSION))
      .map(async (name) => ({
        id: name.slice(0, -EXTENSION.length),
        time: (await stat(join(folder, name))).mtimeMs,
      })),
  );
  return found.sort((a, b) => b.time - a.time);
}

async function titleOf(path: string): Promise<string> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(LONGEST_HEADER) });
    const header = parseLine(buffer.toString('utf8', 0, bytesRead).split('\n')[0] ?? '');
    return header?.type === 'header' ? header.title : 'Untitled';
  } finally {
    await file.close();
  }
}

export async function listConversations(root: string): Promise<ConversationSummary[]> {
  const summaries: ConversationSummary[] = [];
  // One at a time, because there can be more conversations than a process may have open files.
  for (const { id, time } of await conversationsByAge(root)) {
    summaries.push({ id, time, title: await titleOf(logPath(root, id)) });
  }
  return summaries;
}
