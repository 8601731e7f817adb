/** At most `limit` UTF-16 units from the start, never ending in half a character. */
export function startOf(text: string, limit: number): string {
  const start = text.slice(0, limit);
  return text.length > limit ? start.replace(/[\uD800-\uDBFF]$/, '') : start;
}

export function shorten(text: string, limit: number): string {
  return text.length > limit ? `${startOf(text, limit - 1)}…` : text;
}

export function oneLine(text: string, limit = Infinity): string {
  return shorten(text.replace(/\s+/g, ' '), limit);
}

/** A CR that stands alone ends a line too. */
export const withLf = (text: string): string => text.replace(/\r\n?/g, '\n');

/** For text that is edited or run, where a CR that stands alone is content. */
export const withoutCrlf = (text: string): string => text.replaceAll('\r\n', '\n');

/** The first `most`, and then "and 3 more" if there are others. */
export function firstFew(items: string[], most: number): string[] {
  return items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : items;
}

/** Keeps the start, and more of the end, where output has its result. */
export function cutMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = Math.floor(limit / 3);
  const end = text.slice(head - limit).replace(/^[\uDC00-\uDFFF]/, '');
  return `${startOf(text, head)}\n[… ${text.length - limit} characters cut …]\n${end}`;
}

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return count(bytes, 'byte');
  if (bytes < 1024 * 1024) return `${Math.round(bytes / 1024)} KB`;
  if (bytes < 1024 ** 3) return `${Math.round(bytes / 1024 ** 2)} MB`;
  return `${Number((bytes / 1024 ** 3).toFixed(1))} GB`;
}

/** A command line without a shell: quotes group words, and nothing else is special. */
export function splitWords(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** VS Code's Node has no `RegExp.escape`. */
export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** An order that is the same in every locale. */
export const byCodeUnit = (a: string, b: string): number => Number(a > b) - Number(a < b);

/** Without the brackets of an IPv6 address. */
export const bareHost = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
