import { shorten } from '../../core/text.ts';
import { plain, withoutCode } from '../statements/cues.ts';

const LONGEST_LABEL = 36;

export const asciiSlugOf = (text: string, longest: number): string =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, longest)
    .replace(/^-|-$/g, '');

/** An accented letter keeps its base letter. */
export const slugOf = (text: string, longest = 48): string =>
  asciiSlugOf(text.normalize('NFKD'), longest);

/** Empty for a text that is all code. */
export function firstSentence(text: string): string {
  const start = withoutCode(text.slice(0, 2000));
  const line = /^(?![#|]).*[\p{L}\p{N}].*(?:\n[ \t]*\p{Ll}.*)*/mu.exec(start)?.[0] ?? '';
  const words = plain(line.replace(/\s*\n\s*/g, ' ')).replace(/\[([^\]]+)\]\([^)]*\)/g, '$1');
  return words.split(/(?<=[^\d\s]{2}[.!?])\s+(?=\p{Lu})|(?<=。)/u)[0] ?? '';
}

/** Cut between words where there are any. */
export function labelOf(text: string): string {
  const words = text
    .replace(/[`*]/g, '')
    .replace(/[.:：。]$/, '')
    .trim();
  const label = shorten(words, LONGEST_LABEL);
  return label === words ? label : label.replace(/(?<=.{16})[,;:]?\s\S*…$/, '…');
}
