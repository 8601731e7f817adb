import { readFile } from 'node:fs/promises';
import { undefinedIfMissing } from '../core/failure.ts';
import type { FoundConversation } from '../protocol/conversation-requests.ts';
import type { Entry } from '../protocol/log.ts';
import { listConversations, logPath, readConversation } from './store.ts';

const LEAD = 20;
const EXCERPT_LENGTH = 120;

function wordsOf(entry: Entry): string[] {
  if (entry.type === 'user') return [entry.text];
  if (entry.type !== 'reply') return [];
  return entry.parts.flatMap((part) => (part.type === 'text' ? part.text : []));
}

async function excerptOf(root: string, id: string, wanted: string): Promise<string | undefined> {
  // Most logs don't hold the words at all, and needn't be parsed.
  const stored = await readFile(logPath(root, id), 'utf8').catch(undefinedIfMissing);
  if (!stored?.toLowerCase().includes(JSON.stringify(wanted).slice(1, -1))) return undefined;
  // One log that can't be read must not hide the matches in the others.
  const file = await readConversation(root, id).catch(() => undefined);
  const text = file?.entries.flatMap(wordsOf).find((each) => each.toLowerCase().includes(wanted));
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
