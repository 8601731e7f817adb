// Scrolls the conversation while the cursor stays in the composer.

/** In pages. These mean nothing to a field that shows all of its text. */
const PAGE_KEYS: Record<string, number> = { PageUp: -1, PageDown: 1 };
/** These edit or move within text, so they scroll only from an empty field. */
const EMPTY_FIELD_KEYS: Record<string, number> = {
  'Ctrl+u': -0.5,
  'Ctrl+d': 0.5,
  Home: Number.NEGATIVE_INFINITY,
  End: Number.POSITIVE_INFINITY,
};
/** The last lines of one page stay in sight on the next. */
const PAGE_SHARE = 0.9;

/** Returns whether it took the key. */
export function scrollsConversation(event: KeyboardEvent, field: HTMLTextAreaElement): boolean {
  if (event.shiftKey || event.altKey || event.metaKey || event.isComposing) return false;
  const key = event.ctrlKey ? `Ctrl+${event.key}` : event.key;
  const pages = PAGE_KEYS[key] ?? (field.value === '' ? EMPTY_FIELD_KEYS[key] : undefined);
  const viewport = document.querySelector('.transcript .viewport');
  if (!pages || !viewport || field.scrollHeight > field.clientHeight + 1) return false;

  const { scrollTop, scrollHeight, clientHeight } = viewport;
  const wanted = scrollTop + pages * PAGE_SHARE * clientHeight;
  // The view lets go of streaming output only after input of its own.
  viewport.dispatchEvent(new Event('keydown'));
  viewport.scrollTop = Math.min(Math.max(wanted, 0), scrollHeight);
  event.preventDefault();
  // VS Code would run its own binding for the key as well.
  event.stopPropagation();
  return true;
}
