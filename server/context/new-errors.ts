// Errors that an edit caused go back to the model, whichever language server found them.
import { count, firstFew, shorten } from '../core/text.ts';
import type { EntryBody } from '../protocol/log.ts';
import type { EditorError } from '../protocol/review-requests.ts';

const MOST_LISTED = 20;
const LONGEST_ERROR = 400;

export function listed(items: string[], separator: string): string {
  return firstFew(items, MOST_LISTED).join(separator);
}

/** An error that has only moved to another line is not new. */
export function newAmong(errors: EditorError[], known: EditorError[]): EditorError[] {
  const keyOf = ({ path, message }: EditorError): string => `${path}\0${message}`;
  const left = new Map<string, number>();
  for (const key of known.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return errors.filter((error) => {
    const times = left.get(keyOf(error)) ?? 0;
    left.set(keyOf(error), times - 1);
    return times <= 0;
  });
}

/** The errors' paths are as the model should see them. */
export function errorEntries(source: string, errors: EditorError[]): EntryBody[] {
  if (errors.length === 0) return [];
  const lines = errors.map(
    ({ path, line, message }) => `${path}:${line}: ${shorten(message, LONGEST_ERROR)}`,
  );
  const heading = `${source.replace(/^t/, 'T')} reports ${count(errors.length, 'new error')} since your edits:`;
  return [
    { type: 'context', source, text: `${heading}\n${listed(lines, '\n')}`, isDiagnostics: true },
  ];
}
