import type { Patch } from './patch.ts';

/** A comment's words, whether it has the line to itself or follows code. */
const COMMENT = /(?:^|\s)(?:\/\/+|#+|\{?\/\*+|<!--|--|;;+|%+|^\*|^;) *(.*?) *(?:\*\/\}?|-->)?$/;
const LONGEST_PLACEHOLDER = 200;

const DOTS = String.raw`(?:\.{3}|…)`;
const SKIPPED = String.raw`\b(?:rest|remainder|remaining|existing|previous|original|other|same|more)\b`;
const CODE =
  '(?:code|file|content|class|function|method|implementation|import|test|line|logic|section|definition)(?:s|es)?';
const LEFT_ALONE =
  '(?:unchanged|as before|as above|as is|the same|omitted|(?:goes? )?here|for brevity)';
const PLACEHOLDERS = [
  `^${DOTS}$`,
  `${DOTS}.*${SKIPPED}|${SKIPPED}.*${DOTS}`,
  String.raw`^\W*(?:(?:the|all|keep|your) )*${SKIPPED}.*\b(?:${LEFT_ALONE}|${CODE})\W*$`,
  String.raw`\b(?:omitted|truncated|elided) for brevity\b`,
  String.raw`^\W*(?:(?:${CODE}|everything else) )?(?:unchanged|same as before|no changes(?: here)?)\W*$`,
].map((source) => new RegExp(source, 'i'));

/** What read_file puts where it cuts a line. */
const CUT_MARK = /\[… \d+ more characters/;

function isPlaceholder(line: string): boolean {
  if (line.length > LONGEST_PLACEHOLDER) return false;
  const isProse = /^[[(]?(?:\.{3}|…) ?\w+ .*[^,;(){}]$/.test(line);
  const words = isProse ? line : COMMENT.exec(line)?.[1];
  return words !== undefined && PLACEHOLDERS.some((pattern) => pattern.test(words));
}

/** A new comment such as "// rest unchanged" that stands where a change removes real lines. */
export function findPlaceholder({ patch, added, removed }: Patch): string | undefined {
  const linesMarked = (mark: string): string[] =>
    patch.split('\n').flatMap((line) => (line[0] === mark ? line.slice(1).trim() : []));
  const old = new Set(linesMarked('-'));
  const fresh = linesMarked('+').filter((line) => !old.has(line));
  const mark = removed > 0 ? CUT_MARK.exec(fresh.join('\n'))?.[0] : undefined;
  return mark ?? (removed > added ? fresh.find(isPlaceholder) : undefined);
}
