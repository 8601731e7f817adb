// Finds a Markdown file's frontmatter, and refuses what isn't safe to read.
import { type ConfigDocument, type Range, START, unreadable } from './document.ts';
import { readBlock } from './frontmatter-fields.ts';
import type { Schema } from './schema.ts';

export interface MarkdownDocument extends ConfigDocument {
  /** The text between the two `---` lines. Absent when there is no frontmatter. */
  block?: Range;
  bodyStart: number;
}

const LARGEST_BLOCK = 64 * 1024;
const OPENING = /^\s*---([a-z]*)[ \t]*(?:\r\n?|\n)/i;
const CLOSING = /^(?:---+|\.\.\.)[ \t]*$/m;

export function parseMarkdownDocument(text: string, schema: Schema): MarkdownDocument {
  const noFrontmatter = { value: {}, findings: [], rangeOf: () => START, bodyStart: 0 };
  const opening = OPENING.exec(text);
  if (!opening) return noFrontmatter;
  const start = opening[0].length;
  const refuse = (code: string, message: string): MarkdownDocument => ({
    ...unreadable(code, message, {
      start: opening[0].indexOf('---'),
      end: opening[0].trimEnd().length,
    }),
    bodyStart: text.length,
  });
  if (!/^(ya?ml)?$/i.test(opening[1] ?? '')) {
    return refuse('not-yaml', 'Frontmatter must be YAML. Code in it is never run.');
  }
  const closing = CLOSING.exec(text.slice(start));
  const source = text.slice(start, closing ? start + closing.index : undefined);
  const hasKeys = /^[ \t]*["']?[\w-]+["']?[ \t]*:/m.test(
    closing ? source : (source.split('\n', 1)[0] ?? ''),
  );
  // A prompt may simply begin with a horizontal rule.
  if (!hasKeys && (!closing || /^[^\S\r\n]*[^\s#{]/m.test(source))) return noFrontmatter;
  if (!closing) return refuse('syntax', 'The frontmatter has no closing --- line.');
  if (source.length > LARGEST_BLOCK)
    return refuse('too-large', 'The frontmatter is over the limit of 64 KB.');
  if (/[[{]{50}|(?:- ){50}/.test(source))
    return refuse('too-deep', 'The frontmatter is nested too deeply.');
  const block = { start, end: start + source.length };
  return { ...readBlock(text, block, schema), block, bodyStart: block.end + closing[0].length };
}
