import { useRef } from 'preact/hooks';
import { editDraft } from '../actions.ts';
import { getState } from '../state/store.ts';
import { rowsFrom } from '../state/transcript.ts';

const sentFromThisPage: string[] = [];

export function rememberPrompt(text: string): void {
  if (text.trim()) sentFromThisPage.push(text);
}

/** Newest first: this conversation's, then those sent to others since the panel loaded. */
function pastPrompts(): string[] {
  const { transcript } = getState();
  const rows = transcript ? rowsFrom(transcript, 0) : [];
  const own = rows.flatMap((row) => (row.type === 'user' ? [row.text] : []));
  return [...new Set([...sentFromThisPage, ...own].reverse())];
}

/** Up in an empty field walks back through the prompts, until one is edited. */
export function useRecall(): (event: KeyboardEvent, field: HTMLTextAreaElement) => boolean {
  const walk = useRef({ prompts: [] as string[], index: -1 });
  return (event, { value, selectionStart }) => {
    const isUp = event.key === 'ArrowUp';
    const isModified = event.shiftKey || event.altKey || event.ctrlKey || event.metaKey;
    if ((!isUp && event.key !== 'ArrowDown') || isModified || event.isComposing) return false;
    if (value === '') walk.current = { prompts: pastPrompts(), index: -1 };
    const { prompts, index } = walk.current;
    const passed = isUp ? value.slice(0, selectionStart) : value.slice(selectionStart);
    if (value !== (prompts[index] ?? '') || passed.includes('\n')) return false;
    walk.current.index = Math.min(Math.max(index + (isUp ? 1 : -1), -1), prompts.length - 1);
    editDraft(prompts[walk.current.index] ?? '');
    event.preventDefault();
    return true;
  };
}
