import type { VNode } from 'preact';
import { revealHidden } from './hidden-characters.ts';

/** Text that someone may approve, with nothing in it left unseen. */
export function Literal({ text }: { text: string }): VNode {
  const pieces = revealHidden(text).map((piece) =>
    typeof piece === 'string' ? (
      piece
    ) : (
      <span class="hidden-character" title="A character that is normally invisible">
        {piece.codePoint}
      </span>
    ),
  );
  return <>{pieces}</>;
}
