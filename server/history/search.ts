import { readFile } from 'node:fs/promises';
import type { FoundConversation } from '../protocol/conversation-requests.ts';
import type { Entry } from '../protocol/log.ts';
import { parseLine } from './log-file.ts';
import { listConversations, logPath, readConversation } from './store.ts';

const LEAD = 20;
const EXCERPT_LENGTH = 120;

function wordsOf(entry: Entry): string[] {
  if (entry.type === 'user') return [entry.text];
  if (entry.type !== 'reply') return [];
  return entry.parts.flatMap((part) => (part.type === 'text' ? part.text : []));
}

/** The lines of a log that hold an entry of that type. Most of a log is others, and stays bytes. */
function* entriesIn(log: Buffer, type: Entry['type']): Generator<Entry> {
  const mark = `"type":"${type}"`;
  for (let at = log.indexOf(mark); at >= 0;) {
    const end = log.indexOf('\n', at);
    if (end < 0) return;
    const entry = parseLine(log.toString('utf8', log.lastIndexOf('\n', at) + 1, end));
    if (entry?.type === type) yield entry;
    at = log.indexOf(mark, end);
  }
}

async function messagesOf(root: string, id: string): Promise<Entry[]> {
  const log = await readFile(logPath(root, id));
  if (!entriesIn(log, 'rewind').next().done) return (await readConversation(root, id)).entries;
  return [...entriesIn(log, 'user'), ...entriesIn(log, 'reply')].sort((a, b) => a.id - b.id);
}

async function excerptOf(root: string, id: string, wanted: string): Promise<string | undefined> {
  // One log that can't be read must not hide the matches in the others.
  const texts = await messagesOf(root, id)
    .then((messages) => messages.flatMap(wordsOf))
    .catch(() => []);
  const text = texts.find((each) => each.toLowerCase().includes(wanted));
  if (text === undefined) return undefined;
  const start = Math.max(text.toLowerCase().indexOf(wanted) - LEAD, 0);
  const excerpt = text.slice(start, start + EXCERPT_LENGTH).replaceAll(/\s+/g, ' ');
  return `${start > 0 ? '…' : ''}${excerpt}`.toWellFormed();
}

/** Newest first. An empty query finds them all. */
export async function searchConversations(root: string, query = ''): Promise<FoundConversation[]> {
  const wanted = query.trim().toLowerCase();
  const found: FoundConversation[] = [];
  for (const summary of await listConversations(root)) {
    if (summary.title.toLowerCase().includes(wanted)) {
      found.push(summary);
      continue;
    }
    const excerpt = await excerptOf(root, summary.id, wanted);
    if (excerpt !== undefined) found.push({ ...summary, excerpt });
  }
  return found;
}
