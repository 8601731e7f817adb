import { dirname } from 'node:path';
import type { Entry, EntryBody } from '../protocol/log.ts';
import { removeStaleDrafts } from '../workspace/drafts.ts';

const NEVER_RAN = 'Oxagen stopped before this call ran. Nothing was done.';
const MAY_HAVE_RUN =
  'Oxagen stopped while this call was running, so it may or may not have taken effect. ' +
  'Check before you repeat it.';

/** The entries that close a turn which a crash left open. No call is ever run again. */
export function closingEntries(entries: readonly Entry[]): EntryBody[] {
  const open = entries.slice(entries.findLastIndex(({ type }) => type === 'end') + 1);
  if (!open.some(({ type }) => type === 'user' || type === 'turn')) return [];
  const unanswered = new Map<string, string>();
  for (const entry of open) {
    if (entry.type === 'tool-start') unanswered.set(entry.callId, MAY_HAVE_RUN);
    if (entry.type === 'tool-result') unanswered.delete(entry.callId);
    if (entry.type !== 'reply') continue;
    for (const part of entry.parts)
      if (part.type === 'call') unanswered.set(part.callId, NEVER_RAN);
  }
  return [
    ...[...unanswered].map(
      ([callId, text]): EntryBody => ({ type: 'tool-result', callId, status: 'interrupted', text }),
    ),
    {
      type: 'end',
      status: 'stopped',
      problem: {
        code: 'crashed',
        message: 'This turn was cut short because Oxagen stopped running.',
        hint: 'The conversation is intact, and can go on from here.',
        remedy: { kind: 'retry' },
      },
    },
  ];
}

/** An edit is on record before it is written, so a crash can have left its draft in the project. */
export async function removeDraftsOfLastChange(entries: readonly Entry[]): Promise<void> {
  const files = entries.findLast((entry) => entry.type === 'change')?.files ?? [];
  for (const folder of new Set(files.map(({ path }) => dirname(path))))
    await removeStaleDrafts(folder);
}
