import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** Browsers drop a selection in text that is replaced, even by a longer one. This puts it back. */
export function useKeptSelection(): RefObject<HTMLDivElement | null> {
  const element = useRef<HTMLDivElement>(null);
  const selection = element.current && document.getSelection();
  const { anchorNode, anchorOffset = 0, focusNode, focusOffset = 0 } = selection ?? {};
  useLayoutEffect(() => {
    if (!selection || !anchorNode || !focusNode) return;
    // Setting a mere caret could take the focus from where the user is typing.
    if (anchorNode === focusNode && anchorOffset === focusOffset) return;
    if (!element.current?.contains(anchorNode) && !element.current?.contains(focusNode)) return;
    if (holds(anchorNode, anchorOffset) && holds(focusNode, focusOffset))
      selection.setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
  });
  return element;
}

const holds = (node: Node, offset: number): boolean =>
  node.isConnected && offset <= (node instanceof Text ? node.length : node.childNodes.length);
