import { escapeRegExp } from '../core/text.ts';

/** Scripts that put no spaces between words, or join particles to them, have no edges to match. */
const WORD_CHARACTER = String.raw`(?![\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Hangul}])[\p{L}\p{M}\p{N}_]`;

/** As a whole word, in any letter case. `text` is normalised. */
export function hasWord(text: string, keyword: string): boolean {
  const word = keyword.trim().normalize();
  if (word === '') return false;
  const literal = escapeRegExp(word).replace(/\s+/g, '\\s+');
  if (!new RegExp(literal, 'iu').test(text)) return false;
  const start = new RegExp(`^${WORD_CHARACTER}`, 'u').test(word) ? `(?<!${WORD_CHARACTER})` : '';
  const end = new RegExp(`${WORD_CHARACTER}$`, 'u').test(word) ? `(?!${WORD_CHARACTER})` : '';
  return new RegExp(start + literal + end, 'iu').test(text);
}
