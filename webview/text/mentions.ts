export interface Mention {
  text: string;
  path: string;
  line: number;
}

// It starts at a word's start, so that no part of a web address counts.
const MENTION =
  /(?<![\p{L}\p{N}_./\\@:+-])((?:[A-Z]:\\)?[\p{L}\p{N}_./\\@+-]*\.([a-z][a-z\d]{0,9})):(\d{1,7})(?:[:-]\d+)?/giu;

/** `example.com:8080` is a host and its port. */
const HOST_ENDINGS = new Set(['com', 'org', 'net', 'io', 'dev', 'local', 'internal']);

/** A text in pieces, with each `file:line` apart. */
export function splitMentions(text: string): (string | Mention)[] {
  const pieces: (string | Mention)[] = [];
  let end = 0;
  for (const match of text.matchAll(MENTION)) {
    const [whole, path = '', ending = '', line] = match;
    // Two slashes lead to another machine.
    if (HOST_ENDINGS.has(ending) || /^[/\\]{2}/.test(path)) continue;
    pieces.push(text.slice(end, match.index), { text: whole, path, line: Number(line) });
    end = match.index + whole.length;
  }
  return [...pieces, text.slice(end)];
}
