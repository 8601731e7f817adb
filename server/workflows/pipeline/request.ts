// The request that a turn serves, as the planner and the judge are told of it.
import { cutMiddle } from '../../core/text.ts';
import { unwrapped } from '../../history/nested.ts';
import { EDIT_SOURCE } from '../../protocol/engine.ts';
import { type Entry, textOf } from '../../protocol/log.ts';

const LONGEST_REQUEST = 12_000;
const LONGEST_ATTACHMENT = 3000;
const LONGEST_EARLIER = 2000;
const MOST_EARLIER = 4;

const startOfRequest = (entries: readonly Entry[]): number =>
  Math.max(
    entries.findLastIndex(({ type }) => type === 'user'),
    0,
  );

/** From the last message on. A turn that goes on after a stop serves the same request. */
export const entriesOfRequest = (entries: readonly Entry[]): Entry[] =>
  entries.slice(startOfRequest(entries));

export const withSubagents = (entries: Entry[]): Entry[] =>
  entries.flatMap((entry) =>
    entry.type !== 'nested' ? entry : entry.role ? [] : unwrapped(entry),
  );

/** The text can't close its own section, or open another. */
export function section(name: string, text: string): string {
  const inert = text.replace(
    /<(?=\/?\s*(earlier|request|diff|commands|checks|diagnostics|refused|report)\b)/gi,
    '&lt;',
  );
  return `<${name}>\n${inert}\n</${name}>`;
}

/** What "do the same for the other one" refers to. */
function earlier(entries: readonly Entry[]): string[] {
  const said = entries
    .slice(0, startOfRequest(entries))
    .flatMap((entry) => {
      if (entry.type === 'user') return { who: 'User', text: entry.text };
      const isAnswer = entry.type === 'reply' && entry.parts.every(({ type }) => type !== 'call');
      return isAnswer ? { who: 'Agent', text: textOf(entry) } : [];
    })
    .slice(-MOST_EARLIER)
    .map(({ who, text }) => `${who}: ${cutMiddle(text, LONGEST_EARLIER)}`);
  return said.length > 0 ? [section('earlier', said.join('\n\n'))] : [];
}

/** The message, with its command's prompt, its attachments, its memories and the person's edit of it. */
export function describeRequest(entries: readonly Entry[]): string {
  const pieces = entriesOfRequest(entries).flatMap((entry) => {
    if (entry.type === 'user') return cutMiddle(entry.text, LONGEST_REQUEST);
    if (entry.type !== 'context') return [];
    if (entry.source.startsWith('/') || entry.source === EDIT_SOURCE || entry.memories)
      return cutMiddle(entry.text, LONGEST_REQUEST);
    return entry.origin ? cutMiddle(entry.text, LONGEST_ATTACHMENT) : [];
  });
  const request = cutMiddle(pieces.join('\n\n'), 2 * LONGEST_REQUEST);
  return [...earlier(entries), section('request', request)].join('\n\n');
}
