// Expands a word as the shell would, leaving holes for what only running could tell.
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Word, WordPart } from 'unbash';
import { HOLE, hasHole, OPEN_HOLE } from '../act.ts';
import { globMatcher } from '../glob.ts';

export interface WordContext {
  /** HOLE when it can't be known. */
  variable(name: string): string;
  /** The output of `$(…)`, given its text. */
  output(text: string): string;
  cwd: string;
}

/** Quoted text is escaped, so that what is left of these is the shell's to expand. */
const SPECIAL = /[\\*?[\]{},\s~]/g;
const MOST_RESULTS = 5000;
const MOST_CHARACTERS = 4_000_000;
const MOST_ENTRIES = 50_000;

const quote = (text: string): string => text.replace(SPECIAL, '\\$&');
const unquote = (text: string): string => text.replace(/\\(.)/gs, '$1');

function expansionOf(part: WordPart, context: WordContext): string {
  if (part.type === 'SimpleExpansion') return context.variable(part.text.slice(1));
  if (part.type === 'CommandExpansion') return context.output(part.text);
  if (part.type === 'ArithmeticExpansion') return '0';
  if (part.type !== 'ParameterExpansion' || part.prefix || part.index) return HOLE;
  const value = context.variable(part.parameter);
  const { operation } = part;
  if (!operation) return value;
  if (operation.type !== 'Default' || !/^:[-=?]$/.test(operation.operator)) return HOLE;
  return value || expandText(operation.operand, context);
}

function escaped(part: WordPart, context: WordContext, isQuoted: boolean): string {
  switch (part.type) {
    case 'Literal':
      return isQuoted ? quote(part.value) : part.text.replaceAll('\\\n', '');
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return quote(part.value);
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.map((inner) => escaped(inner, context, true)).join('');
    case 'Glob':
      return part.text;
    case 'ExtendedGlob':
      return '*';
    case 'BraceExpansion':
      return part.parts
        ? `{${part.parts.map((inner) => escaped(inner, context, false)).join('')}}`
        : part.text;
    case 'ProcessSubstitution':
      return '/dev/fd/63';
    default: {
      const value = expansionOf(part, context);
      if (isQuoted) return /^\$\{?(@|\w+\[@\])/.test(part.text) ? OPEN_HOLE : quote(value);
      return value.replace(/[\\{},~]/g, '\\$&').replaceAll(HOLE, OPEN_HOLE);
    }
  }
}

function escapedWord(word: Word, context: WordContext, isQuoted: boolean): string {
  const parts = word.parts ?? [
    { ...word, type: 'Literal' as const, text: word.text, value: word.value },
  ];
  return parts
    .map((part) => escaped(part, context, isQuoted && part.type !== 'Literal'))
    .join('')
    .replace(/^~(\w*)(?=\/|$)/, (_whole, user: string) =>
      user ? HOLE : quote(context.variable('HOME')),
    );
}

function sequence(from: string, to: string): string[] {
  const isNumeric = /\d/.test(from);
  const [first = 0, last = 0] = [from, to].map((end) =>
    isNumeric ? Number(end) : end.charCodeAt(0),
  );
  if (Math.abs(last - first) > 100 || /^0\d/.test(from)) return [HOLE];
  const codes = Array.from(
    { length: Math.abs(last - first) + 1 },
    (_, step) => first + step * Math.sign(last - first),
  );
  return codes.map((code) => (isNumeric ? String(code) : quote(String.fromCharCode(code))));
}

function expandBraces(text: string): string[] {
  const results: string[] = [];
  let characters = 0;
  for (const waiting = [text]; waiting.length > 0;) {
    if (results.length + waiting.length > MOST_RESULTS) return [OPEN_HOLE];
    const word = waiting.shift() ?? '';
    // With escapes blanked out, this finds an innermost group that has a choice in it.
    const blanked = word.replace(/\\./gs, '__');
    const group = /\{(?:([^{},]*,[^{}]*)|(\w+)\.\.(\w+)(?:\.\.\d+)?)\}/.exec(blanked);
    if (!group) {
      results.push(word);
      continue;
    }
    const end = group.index + group[0].length;
    const inner = word.slice(group.index + 1, end - 1);
    const choices =
      group[1] === undefined ? sequence(group[2] ?? '', group[3] ?? '') : inner.split(/(?<!\\),/);
    characters += choices.length * word.length;
    if (characters > MOST_CHARACTERS) return [OPEN_HOLE];
    waiting.unshift(
      ...choices.map((choice) => word.slice(0, group.index) + choice + word.slice(end)),
    );
  }
  return [...new Set(results)];
}

const isGlob = (text: string): boolean => /[*?]|\[.+\]/.test(text.replace(/\\./gs, '_'));

function expandGlob(pattern: string, cwd: string): string[] {
  if (!isGlob(pattern)) return [unquote(pattern)];
  const unknown = [unquote(pattern.replace(/(?<!\\)([*?]+|\[.+?\])/g, HOLE))];
  if (hasHole(pattern) || (hasHole(cwd) && !pattern.startsWith('/'))) return unknown;
  let budget = MOST_ENTRIES;
  let found = [''];
  const segments = pattern.split('/');
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? '/' : '';
    if (!isGlob(segment) && (slash || !segment)) {
      found = found.map((start) => start + unquote(segment) + slash);
      continue;
    }
    const matches = globMatcher([segment.replace(/(?<!\\)[()+|]|^!/g, '\\$&')], {
      posix: true,
      nobrace: true,
    });
    found = found.flatMap((start) => {
      const names = budget > 0 ? entriesOf(resolve(cwd, start)) : [];
      budget -= names.length;
      const answers = names.map((name) => matches(name));
      if (answers.includes(undefined)) budget = 0;
      return names.filter((_name, at) => answers[at]).map((name) => start + name + slash);
    });
  }
  if (budget <= 0 || found.length > MOST_RESULTS) return unknown;
  return found.length > 0 ? found.sort() : [unquote(pattern)];
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // The shell finds nothing there either.
    return [];
  }
}

/** The arguments that a word becomes. */
export function expandWord(word: Word, context: WordContext): string[] {
  const text = escapedWord(word, context, false);
  if (text === '') return /["']/.test(word.text) ? [''] : [];
  return expandBraces(text)
    .flatMap((each) => each.match(/(?:\\.|\S)+/gs) ?? [])
    .flatMap((field) => expandGlob(field, context.cwd));
}

/** A word that is neither split nor globbed, as in an assignment. */
export function expandText(word: Word, context: WordContext): string {
  return unquote(escapedWord(word, context, true)).replaceAll(OPEN_HOLE, HOLE);
}

export function expandParts(parts: readonly WordPart[], context: WordContext): string {
  return unquote(parts.map((part) => escaped(part, context, true)).join(''));
}
