import type { Patch } from './patch.ts';

const COMMENT = /^\s*(?:\/\/+|#+|\/\*+|\{\/\*|<!--|--|;+|%+|\*)\s*(.*?)\s*(?:\*\/\}?|-->)?\s*$/;
const LONGEST_PLACEHOLDER = 160;

const SKIPPED = '(?:rest|remainder|remaining|existing|previous|original|other|same|unchanged)';
const LEFT_ALONE =
  '(?:unchanged|as before|as above|as is|the same|omitted|(?:goes? )?here|for brevity)';
const PLACEHOLDERS = [
  /^(?:\.{3}|…)$/,
  new RegExp(String.raw`(?:\.{3}|…).*\b${SKIPPED}\b|\b${SKIPPED}\b.*(?:\.{3}|…)`, 'i'),
  new RegExp(String.raw`^\W*(?:the |all |keep )?${SKIPPED}\b.*\b${LEFT_ALONE}\W*$`, 'i'),
  /^\W*(?:the )?(?:rest|remainder) of (?:the )?(?:code|file|class|function|implementation)\b/i,
  /\b(?:omitted|truncated|elided) for brevity\b/i,
  /^\W*(?:(?:code|everything else) )?(?:unchanged|same as before|no changes(?: here)?)\W*$/i,
];

function isPlaceholder(line: string): boolean {
  const trimmed = line.trim();
  if (trimmed.length > LONGEST_PLACEHOLDER) return false;
  const bare = /^[[(]?(?:\.{3}|…) ?\w/.test(trimmed) && trimmed.includes(' ') ? trimmed : undefined;
  const words = COMMENT.exec(trimmed)?.[1] ?? (/[,;(){}]$/.test(trimmed) ? undefined : bare);
  return words !== undefined && PLACEHOLDERS.some((pattern) => pattern.test(words));
}

/** A new comment such as "// rest unchanged" that stands where a change removes real lines. */
export function findPlaceholder({ patch, added, removed }: Patch): string | undefined {
  if (added >= removed) return undefined;
  const linesMarked = (mark: string): string[] =>
    patch.split('\n').flatMap((line) => (line[0] === mark ? line.slice(1).trim() : []));
  const old = new Set(linesMarked('-'));
  return linesMarked('+').find((line) => !old.has(line) && isPlaceholder(line));
}
