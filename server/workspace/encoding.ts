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
    encode: (text) => (text.isWellFormed() ? Buffer.concat([mark, Buffer.from(text)]) : undefined),
  };
}

/** UTF-8 with a few stray bytes, as in a diff of files in two encodings. */
function isDamagedUtf8(bytes: Buffer): boolean {
  const others = bytes.toString('utf8', 0, SAMPLE_BYTES).match(/\P{ASCII}/gu) ?? [];
  // Double-byte encodings form some valid sequences by chance, but never this many.
  return others.filter((character) => character === '\uFFFD').length * 3 <= others.length;
}

/** Each stray byte stands in the text as half a surrogate pair, so that it can be written back. */
function damagedUtf8Text(bytes: Buffer): DecodedText {
  const sequences =
    /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;
  const whole = bytes.toString('latin1').replace(sequences, (found) => {
    const sequence = Buffer.from(found, 'latin1');
    if (isUtf8(sequence)) return sequence.toString();
    return String.fromCharCode(...[...sequence].map((byte) => 0xdc00 + byte));
  });
  const mark = whole.startsWith('\uFEFF') ? '\uFEFF' : '';
  const bytesOf = (piece: string, index: number): Buffer =>
    index % 2 ? Buffer.of(piece.charCodeAt(0) - 0xdc00) : Buffer.from(piece);
  return {
    text: whole.slice(mark.length),
    encoding: 'UTF-8',
    encode: (text) => Buffer.concat((mark + text).split(/([\udc80-\udcff])/u).map(bytesOf)),
  };
}

/** Undefined for a binary file. `encode(text)` always gives back exactly `bytes`. */
export async function decodeText(bytes: Buffer): Promise<DecodedText | undefined> {
  const hasNul = bytes.includes(0);
  if (!hasNul && isUtf8(bytes)) return utf8Text(bytes);
  if (!hasNul && isDamagedUtf8(bytes)) return damagedUtf8Text(bytes);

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
    const isSure = isWide || (confidence >= TRUSTED_CONFIDENCE && guesses[0]?.name === name);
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
