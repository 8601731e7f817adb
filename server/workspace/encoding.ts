import { isUtf8 } from 'node:buffer';

/** A file's text, and the way back to the same bytes. */
export interface DecodedText {
  /** Without a byte order mark. */
  text: string;
  encoding: string;
  /** Undefined when the encoding can't hold the text. */
  encode(text: string): Buffer | undefined;
}

const UTF8_MARK = Buffer.from([0xef, 0xbb, 0xbf]);
const TRUSTED_CONFIDENCE = 20;
const SAMPLE_BYTES = 256 * 1024;

export function utf8Text(bytes: Buffer): DecodedText {
  const mark = bytes.subarray(0, UTF8_MARK.equals(bytes.subarray(0, 3)) ? 3 : 0);
  return {
    text: bytes.toString('utf8', mark.length),
    encoding: 'UTF-8',
    encode: (text) => Buffer.concat([mark, Buffer.from(text)]),
  };
}

/** A few stray bytes make UTF-8 look like a legacy encoding, which it must not be written in. */
function isDamagedUtf8(bytes: Buffer): boolean {
  const others = bytes.toString('utf8', 0, SAMPLE_BYTES).match(/\P{ASCII}/gu) ?? [];
  return others.filter((character) => character === '\uFFFD').length * 2 <= others.length;
}

/** Undefined for a binary file. `encode(text)` always gives back exactly `bytes`. */
export async function decodeText(bytes: Buffer): Promise<DecodedText | undefined> {
  const hasNul = bytes.includes(0);
  if (!hasNul && isUtf8(bytes)) return utf8Text(bytes);

  const [{ default: chardet }, { default: iconv }] = await Promise.all([
    import('chardet'),
    import('iconv-lite'),
  ]);
  const guesses = chardet.analyse(bytes.subarray(0, SAMPLE_BYTES));
  for (const { name, confidence } of [...guesses, { name: 'latin1', confidence: 0 }]) {
    const isWide = /^UTF-(16|32)/.test(name);
    if (isWide !== hasNul || (isWide && confidence < 100) || !iconv.encodingExists(name)) continue;
    const whole = iconv.decode(bytes, name, { stripBOM: false });
    if (whole.includes('\0') || !iconv.encode(whole, name).equals(bytes)) continue;
    const mark = whole.startsWith('\uFEFF') ? '\uFEFF' : '';
    const isLikeliest = confidence >= TRUSTED_CONFIDENCE && guesses[0]?.name === name;
    const isSure = isWide || (isLikeliest && !isDamagedUtf8(bytes));
    return {
      text: whole.slice(mark.length),
      encoding: isSure ? name : 'an unknown encoding',
      encode(text) {
        // Under a doubtful guess, only characters that the file already has are safe to write.
        const foreign = isSure ? [] : [...new Set(text.match(/\P{ASCII}/gu))];
        if (foreign.some((character) => !whole.includes(character))) return undefined;
        const encoded = iconv.encode(mark + text, name);
        return iconv.decode(encoded, name, { stripBOM: false }) === mark + text
          ? encoded
          : undefined;
      },
    };
  }
  return undefined;
}
