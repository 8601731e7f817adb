import { basename, relative } from 'node:path';
import { withSlashes } from '../core/paths.ts';
import { count } from '../core/text.ts';
import type { ToolResult } from '../protocol/log.ts';

const MOST_CHARACTERS = 30_000;

interface Listing {
  rows: string[];
  /** How many there are in all, or undefined when the search ended early. */
  total: number | undefined;
  noun: [singular: string, plural: string];
  /** How to see what was left out. */
  more: string;
  /** What to try when there is nothing. */
  none: string;
}

export function listingResult({ rows, total, noun, more, none }: Listing): ToolResult {
  let size = 0;
  const lines = rows.filter((row) => {
    size += row.length + 1;
    return size <= MOST_CHARACTERS;
  });
  const summary =
    total === undefined ? `over ${count(rows.length, ...noun)}` : count(total, ...noun);
  if (total === 0) lines.push(`No ${noun[1]}. ${none}`);
  else if (lines.length !== total) lines.push(`[Showing ${lines.length} of ${summary}. ${more}]`);
  return { status: 'ok', text: lines.join('\n'), summary };
}

/** As in .gitignore, a pattern with no `/` matches a name at any depth. */
export async function globMatcher(
  pattern: string,
  bases: string[],
): Promise<(path: string) => boolean> {
  const { default: picomatch } = await import('picomatch');
  const isNegated = /^!(?!\()/.test(pattern);
  const glob = withSlashes(pattern.slice(isNegated ? 1 : 0)).replace(/\/$/, '/**');
  // Brackets are also parts of names, as in app/(auth)/[id].
  const matches = picomatch([glob, glob.replace(/[()[\]]/g, '\\$&')], { dot: true });
  const spellings = (path: string): string[] =>
    glob.includes('/') ? [...bases.map((base) => relative(base, path)), path] : [basename(path)];
  return (path) => spellings(path).some((way) => matches(withSlashes(way))) !== isNegated;
}
