// Fills in a slash command's template, by the conventions of the tool that owns its folder.
// It is one pass, so nothing that an argument or a command's output holds is expanded again.
import type { Dialect } from '../protocol/configuration.ts';
import { findIncludes } from './includes.ts';

export interface Invocation {
  template: string;
  dialect: Dialect;
  /** Everything after the command's name. */
  typed: string;
  /** Claude Code's names for the arguments, in order. */
  argumentNames: string[];
  /** For `${NAME}`. */
  variables: Record<string, string>;
}

export interface Expansion {
  /** Text, and the commands whose output goes between. */
  pieces: (string | { command: string })[];
  /** What follows each `@`, which may or may not be a file. */
  mentions: string[];
}

const SHELL = /(?<=^|[\s(])!`([^`\n]+)`|^```![ \t]*\n((?:(?!^```!)[\s\S])*?)\n```[ \t]*$/gm;
const PLACEHOLDER = /\\\$(?=\d|ARGUMENTS)|\$ARGUMENTS\[(\d+)\]|\$(\d+|[A-Za-z_]\w*)|\$\{(\w+)\}/g;

/** Quotes group words, but an apostrophe inside a word is only that. */
export function splitQuoted(text: string): string[] {
  return [...text.matchAll(/"((?:\\.|[^"\\])*)"(?=\s|$)|'([^']*)'(?=\s|$)|\S+/g)].map(
    ([whole, double, single]) => double?.replace(/\\(["\\])/g, '$1') ?? single ?? whole,
  );
}

/** Tells which quote is open at each place of a command, when asked from left to right. */
export function openQuotesIn(command: string): (offset: number) => string | undefined {
  let open: string | undefined;
  let at = 0;
  return (offset) => {
    for (; at < offset; at++) {
      const character = command[at];
      if (character === '\\' && open !== "'") at++;
      else if (character === open) open = undefined;
      else if (character === '"' || character === "'") open ??= character;
    }
    return open;
  };
}

/** An argument stays one word of text, whichever quotes its placeholder stands in. */
export function forShell(words: string[], open: string | undefined): string {
  if (open === '"') return words.join(' ').replace(/[\\"$`]/g, '\\$&');
  const safe = words.map((word) => word.replaceAll("'", "'\\''"));
  return open
    ? safe.join(' ')
    : safe.map((word) => (/^[\w./:@%+,-]+$/.test(word) ? word : `'${word}'`)).join(' ');
}

export function expandTemplate({
  template,
  dialect,
  typed,
  argumentNames,
  variables,
}: Invocation): Expansion {
  const groupsQuotes = dialect === 'claude' || dialect === 'neoism';
  const words = groupsQuotes ? splitQuoted(typed) : typed.split(/\s+/).filter(Boolean);
  const highest = template
    .matchAll(/\$(\d+)/g)
    .reduce((most, [, digits]) => Math.max(most, Number(digits)), 0);
  let usesArguments = false;

  /** Undefined leaves the placeholder as it is written. */
  function byPosition(position: number): string[] | undefined {
    if (dialect === 'claude')
      return position < words.length ? words.slice(position, position + 1) : undefined;
    if (position < 1 || (dialect !== 'neoism' && position > 9)) return undefined;
    return words.slice(
      position - 1,
      dialect === 'neoism' && position === highest ? undefined : position,
    );
  }

  function argumentsFor(name: string): string[] | undefined {
    if (name === 'ARGUMENTS') return words;
    if (/^\d/.test(name)) return byPosition(Number(name));
    const position = argumentNames.indexOf(name);
    return position < 0 ? undefined : words.slice(position, position + 1);
  }

  const fill = (text: string, isShell: boolean): string => {
    const quoteAt = openQuotesIn(text);
    return text.replace(
      PLACEHOLDER,
      (whole, index?: string, name?: string, variable?: string, offset = 0) => {
        if (whole === '\\$') return isShell ? whole : '$';
        const fixed =
          variable !== undefined && Object.hasOwn(variables, variable)
            ? [variables[variable] ?? '']
            : undefined;
        const given =
          index === undefined
            ? argumentsFor(name ?? '')
            : words.slice(Number(index), Number(index) + 1);
        const value = fixed ?? given;
        if (!value) return whole;
        usesArguments ||= !fixed;
        if (isShell) return forShell(value, quoteAt(offset));
        return name === 'ARGUMENTS' ? typed : value.join(' ');
      },
    );
  };

  const pieces: Expansion['pieces'] = [];
  let done = 0;
  for (const { 0: whole, 1: inline, 2: fenced, index } of template.matchAll(SHELL)) {
    pieces.push(fill(template.slice(done, index), false), {
      command: fill(inline ?? fenced ?? '', true),
    });
    done = index + whole.length;
  }
  pieces.push(fill(template.slice(done), false));
  if (typed && !usesArguments)
    pieces.push(`\n\n${dialect === 'claude' ? 'ARGUMENTS: ' : ''}${typed}`);
  return {
    pieces,
    mentions: [...new Set(findIncludes(template).map(({ path }) => fill(path, false)))],
  };
}
