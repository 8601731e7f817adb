const LONGEST_QUERY = 300;

export interface MentionToken {
  /** Where its `@` is. */
  start: number;
  query: string;
}

/** The `@…` that ends at the caret. It may hold spaces, as paths do, and further `@`s. */
export function mentionAt(draft: string, caret: number): MentionToken | undefined {
  const from = Math.max(caret - LONGEST_QUERY, 0);
  const line = draft.slice(from, caret).split('\n').at(-1) ?? '';
  const sign = [...line.matchAll(/(?<=^|[\s(])@/g)].at(-1);
  if (!sign) return undefined;
  const typed = line.slice(sign.index + 1);
  if (/^\s/.test(typed)) return undefined;
  return { start: caret - typed.length - 1, query: typed.replace(/^"/, '') };
}

export const written = (text: string): string => (/\s/.test(text) ? `@"${text}"` : `@${text}`);
