// Everything that a question or a bug report gives away.

import { withLf } from '../../core/text.ts';
import { lineTerm, phraseTerms, tokensOf, wordsOf } from '../terms.ts';

/** More is a pasted log, whose start and end say the most. */
const LONGEST_QUERY = 20_000;
const LONGEST_TITLE = 300;
const PATH = /(?<![\w@.~/\\-])[\w@.~/\\-]{1,300}\.[a-z]{1,6}\b(?!\.\w|\([a-z])/gi;
const DOTTED = /(?<![\w$])[a-z_$][\w$]*(?:(?:\.|::|#|->)[a-z_$][\w$]*)*/gi;
/** What follows a path in a stack trace: Python's and IPython's forms, and everyone else's. */
const FRAME =
  /^(?:", line (\d+)(?:, in (\w+))?|(?::(\d+))?:? in [`']?([\w.]+)|(?::line |[:(])(\d+))/;

export interface Frame {
  path: string;
  line?: number;
  name?: string;
}

export interface Clues {
  /** The text, when it is a single line. */
  question?: string;
  /** Stems, and how often each occurs. */
  titleWords: Map<string, number>;
  words: Map<string, number>;
  proseWords: Map<string, number>;
  /** Names and `Owner.member` pairs, by how surely they are code, up to 1. */
  titleNames: Map<string, number>;
  names: Map<string, number>;
  /** Files, without those of stack traces, and modules with `/` for their dots. */
  paths: string[];
  modules: string[];
  /** The innermost first. */
  frames: Frame[];
  lines: number[];
  phrases: number[];
}

function wordsIn(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const word of tokensOf(text).flatMap(wordsOf)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

function namesIn(text: string): Map<string, number> {
  const names = new Map<string, number>();
  const add = (name: string, sureness: number): unknown =>
    names.set(name, Math.max(sureness, names.get(name) ?? 0));
  for (const { 0: chain, index } of text.matchAll(DOTTED)) {
    const parts = chain.split(/\.|::|#|->/);
    const isMarked = parts.length > 1 || /[(`]/.test(text[index + chain.length] ?? '');
    for (const [place, part] of parts.entries()) {
      if (part.length > 1)
        add(part, isMarked || /_|.[A-Z]/.test(part) ? 1 : /^[A-Z]/.test(part) ? 0.6 : 0.3);
      if (place > 0) add(`${parts[place - 1]}.${part}`, 1);
    }
  }
  return names;
}

function placesIn(text: string): Pick<Clues, 'paths' | 'frames'> {
  const paths: string[] = [];
  const frames: Frame[] = [];
  for (const { 0: written, index } of text.matchAll(PATH)) {
    const path = written.replace(/\\+/g, '/');
    const end = index + written.length;
    const frame = FRAME.exec(text.slice(end, end + 120));
    const line = Number(frame?.[1] ?? frame?.[3] ?? frame?.[5]) || undefined;
    if (frame && (line || path.includes('/')))
      frames.push({ path, line, name: frame[2] ?? frame[4] });
    else paths.push(path);
  }
  return { paths, frames: /most recent call last|File "/.test(text) ? frames.reverse() : frames };
}

export function cluesOf(query: string): Clues {
  const half = LONGEST_QUERY / 2;
  const bounded =
    query.length > LONGEST_QUERY ? `${query.slice(0, half)}\n${query.slice(-half)}` : query;
  // Issue templates leave their instructions in comments.
  const text = withLf(bounded)
    .replace(/<!--[\s\S]{0,2000}?-->/g, '')
    .trim();
  const lines = text.split('\n');
  const title = (lines[0] ?? '').slice(0, LONGEST_TITLE);
  const prose = text.replace(/```[\s\S]*?(```|$)|^(\s\s|\t|>>>).*/gm, '');
  const chains = text.match(DOTTED) ?? [];
  return {
    question: lines.length === 1 ? title : undefined,
    titleWords: wordsIn(title),
    words: wordsIn(text),
    proseWords: wordsIn(prose),
    titleNames: namesIn(title),
    names: namesIn(text),
    ...placesIn(text),
    modules: [
      ...new Set(
        chains.filter((chain) => /\.|::/.test(chain)).map((chain) => chain.replace(/\.|::/g, '/')),
      ),
    ],
    lines: lines.flatMap(
      (line) => lineTerm(line.replace(/^(?:-*>?\s*\d+\s|[-+>](?=\s))/, '')) ?? [],
    ),
    phrases: lines.flatMap((line) => phraseTerms(tokensOf(line))),
  };
}
