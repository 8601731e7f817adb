/** Controls, bidi marks, unusual spaces and whatever else draws as nothing or as something else. */
const HIDDEN = /((?![ \t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

export type Piece = string | { codePoint: string };

/** Splits text into what can be shown as it is, and the names of the characters that can't. */
export function revealHidden(text: string): Piece[] {
  return text
    .split(HIDDEN)
    .map((piece, index) => (index % 2 === 0 ? piece : { codePoint: nameOf(piece) }))
    .filter((piece) => piece !== '');
}

function nameOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
}
