// A server's entry as a person sees it when asked to approve it. Its author may not be trusted, so
// a secret is hidden only where it stands, and nothing is hidden that could be code.
import { basename } from 'node:path';
import { splitWords } from '../core/text.ts';
import type { McpServer } from './generated/settings.js';
import { secretsOfServer } from './mcp-secrets.ts';

const HIDDEN = '(hidden)';
const INERT = /^[\w+/=.%~!#^*-]+$/;
/** Their first operand is what runs, whichever option comes before it. */
const LAUNCHER =
  /^(npx|npm|pnpm|pnpx|yarn|bunx?|deno|node|uvx?|pipx|python[\d.]*|(ba|z)?sh|env)(\.\w+)?$/;

/** `option` is the one that the word may be the value of. */
function hiddenIn(word: string, option: string[] = []): string {
  return secretsOfServer({ args: [...option, word] })
    .filter((secret) => INERT.test(secret) && word.split(secret).length === 2)
    .reduce((text, secret) => text.replace(secret, HIDDEN), word);
}

function hiddenInLine(words: string[]): string[] {
  const isLauncher = LAUNCHER.test(basename(words[0] ?? ''));
  const runs = isLauncher
    ? words.findIndex((word, index) => index > 0 && !word.startsWith('-'))
    : 0;
  return words.map((word, index) => {
    const before = words[index - 1] ?? '';
    return hiddenIn(word, index > runs && /^--[\w-]+$/.test(before) ? [before] : []);
  });
}

export function shownEntry(entry: McpServer): unknown {
  const { command = [], args = [] } = entry;
  const own = (typeof command === 'string' ? splitWords(command) : command).map(String);
  const words = hiddenInLine([...own, ...args.map(String)]);
  const start = words.slice(0, own.length);
  const line = {
    ...(start.join() !== own.join() && { command: start }),
    ...(args.length > 0 && { args: words.slice(own.length) }),
  };
  // An address, as the `url` or in a variable, can hold a password or a key in its query.
  return JSON.parse(JSON.stringify({ ...entry, ...line }), (_name, value: unknown) =>
    typeof value === 'string' && URL.canParse(value) && value.includes('://')
      ? hiddenIn(value)
      : value,
  );
}
