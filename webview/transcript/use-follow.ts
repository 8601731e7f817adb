import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

const BOTTOM_SLACK_PX = 4;

interface Follow {
  viewport: RefObject<HTMLDivElement | null>;
  isFollowing: boolean;
  follow: () => void;
  release: () => void;
}

/** Keeps a scrolling element at its bottom, until the user scrolls up or selects text in it. */
export function useFollow(startsAtBottom: boolean): Follow {
  const viewport = useRef<HTMLDivElement>(null);
  const [isFollowing, setFollowing] = useState(startsAtBottom);
  // Listeners need the value at once, not at the next drawing.
  const following = useRef(startsAtBottom);
  const lastTop = useRef(0);
  const lastSize = useRef('');
  const hadInput = useRef(false);

  const set = (value: boolean): void => {
    following.current = value;
    setFollowing(value);
  };

  const pin = (): void => {
    const element = viewport.current;
    // A hidden element has no size, and its position means nothing.
    if (!element || element.clientHeight === 0) return;
    const { scrollTop, scrollHeight, clientHeight } = element;
    const isAtBottom = scrollHeight - scrollTop - clientHeight <= BOTTOM_SLACK_PX;
    const size = `${scrollHeight} ${clientHeight}`;
    // The browser moves the position too, when rows leave or the box grows.
    const isScrolledUp =
      scrollTop < lastTop.current && (hadInput.current || size === lastSize.current);
    lastSize.current = size;
    hadInput.current = false;
    if (isAtBottom) set(true);
    else if (isScrolledUp || hasSelectionIn(element)) set(false);
    else if (following.current) element.scrollTop = scrollHeight;
    lastTop.current = element.scrollTop;
  };

  useLayoutEffect(() => {
    const element = viewport.current;
    if (!element) return;
    const sizes = new ResizeObserver(pin);
    for (const observed of [element, ...element.children]) sizes.observe(observed);
    element.addEventListener('scroll', pin, { passive: true });
    const noteInput = (): void => {
      hadInput.current = true;
    };
    for (const type of ['wheel', 'keydown', 'pointerdown'])
      element.addEventListener(type, noteInput, { passive: true });
    return () => sizes.disconnect();
  }, []);

  const follow = (): void => {
    const element = viewport.current;
    set(true);
    if (element) element.scrollTop = element.scrollHeight;
    // Other rows may be about to take the place of these, and that is no scrolling up.
    lastTop.current = 0;
  };
  return { viewport, isFollowing, follow, release: () => set(false) };
}

function hasSelectionIn(element: Element): boolean {
  const selection = document.getSelection();
  return selection?.type === 'Range' && element.contains(selection.anchorNode);
}
