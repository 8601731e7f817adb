// Where the user was in each conversation. VS Code keeps it while the view moves or reloads.
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { pageState } from '../extension-link.ts';

export interface ReadingPosition {
  /** The topmost row in sight, and how far its top is from the view's. */
  position: number;
  offset: number;
}

const MOST_KEPT = 50;

const kept = (): [string, ReadingPosition][] => pageState.get().readingPositions ?? [];

/** Undefined for a conversation that was left at its end. */
export function savedPosition(conversationId: string): ReadingPosition | undefined {
  return new Map(kept()).get(conversationId);
}

function savePosition(conversationId: string, reading?: ReadingPosition): void {
  const others = kept().filter(([id]) => id !== conversationId);
  if (reading) others.push([conversationId, reading]);
  pageState.update({ readingPositions: others.slice(-MOST_KEPT) });
}

function positionIn(viewport: Element): ReadingPosition | undefined {
  const { top } = viewport.getBoundingClientRect();
  const row = [...viewport.querySelectorAll<HTMLElement>('.rows > [data-position]')].find(
    (each) => each.getBoundingClientRect().bottom > top,
  );
  if (!row) return undefined;
  return { position: Number(row.dataset.position), offset: row.getBoundingClientRect().top - top };
}

function returnTo(viewport: Element, { position, offset }: ReadingPosition): void {
  const row = viewport.querySelector(`[data-position="${position}"]`);
  if (!row) return;
  const { top } = viewport.getBoundingClientRect();
  viewport.scrollTop += row.getBoundingClientRect().top - top - offset;
}

/** Goes back to the saved position, and returns the way to save a new one. */
export function useReadingPosition(
  conversationId: string,
  viewport: RefObject<HTMLElement | null>,
  isAtEnd: boolean,
): () => void {
  const hasReturned = useRef(false);
  useLayoutEffect(() => {
    const element = viewport.current;
    if (!element) return;
    // It can be drawn behind another screen, where it has no size and can't scroll.
    const sizes = new ResizeObserver(() => {
      if (element.clientHeight === 0) return;
      const reading = savedPosition(conversationId);
      if (reading) returnTo(element, reading);
      hasReturned.current = true;
      sizes.disconnect();
    });
    sizes.observe(element);
    return () => sizes.disconnect();
  }, []);

  const keep = (): void => {
    const element = viewport.current;
    if (hasReturned.current && element?.clientHeight)
      savePosition(conversationId, isAtEnd ? undefined : positionIn(element));
  };
  useLayoutEffect(keep, [isAtEnd]);
  return keep;
}
