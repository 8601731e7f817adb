// Code in another language, given on the command line or as input. It isn't parsed: only its
// strings are looked at, which catches a path or a command that is written out plainly.
import { programOf } from './options.ts';

const INTERPRETERS =
  /^(python[\d.]*|node|deno|bun|ruby|perl|php|lua|[gm]?awk|sed|pwsh|powershell)$/;
const STARTS_PROGRAMS = /\b(system|popen|subprocess|(exec|spawn)(File)?(Sync)?)\b/;
const MOST_STRINGS = 500;

export const inlineCode = ([word, ...args]: string[], input = ''): string =>
  INTERPRETERS.test(programOf(word)) ? [...args, input].join('\n') : '';

export const stringsIn = (code: string): string[] =>
  [...code.matchAll(/(["'`])((?:(?!\1).){0,300})\1/g)]
    .slice(0, MOST_STRINGS)
    .map((match) => match[2] ?? '');

/** Each string as a command line, and each list of strings as one too. */
export function commandsIn(code: string): string[][] {
  if (!STARTS_PROGRAMS.test(code)) return [];
  const strings = stringsIn(code);
  const lines = strings
    .flatMap((text) => text.split(/[;&|]+/))
    .map((line) => line.trim().split(/\s+/));
  return [...lines, ...strings.map((_text, index) => strings.slice(index, index + 8))];
}
