/** Safari ends a composition before its Enter arrives, and marks that key with this code. */
const IME_KEY_CODE = 229;

/** Enter, and not as the key that confirms an input method's text. */
export function isEnter(event: KeyboardEvent): boolean {
  const isComposing = event.isComposing || event.keyCode === IME_KEY_CODE;
  return event.key === 'Enter' && !event.altKey && !isComposing;
}

export const isPlainEnter = (event: KeyboardEvent): boolean => isEnter(event) && !event.shiftKey;
