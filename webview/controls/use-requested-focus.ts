import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** A ref for the screen's main field, which takes the focus whenever `focusRequests` goes up. */
export function useRequestedFocus<Field extends HTMLElement>(
  focusRequests: number,
): RefObject<Field | null> {
  const field = useRef<Field>(null);

  useLayoutEffect(() => {
    // A panel that is restored with the window must leave the cursor in the editor.
    // The microtask lets a custom element draw the input that takes the focus.
    if (document.hasFocus()) queueMicrotask(() => field.current?.focus());
  }, [focusRequests]);

  useLayoutEffect(() => {
    // Showing the view focuses its page, but nothing in it.
    const focusIfIdle = (): void => {
      if (document.activeElement === document.body) field.current?.focus();
    };
    window.addEventListener('focus', focusIfIdle);
    return () => window.removeEventListener('focus', focusIfIdle);
  }, []);

  return field;
}
