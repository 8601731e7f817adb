import type { RefObject, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { show } from '../actions.ts';
import { IconButton } from '../controls/icon.tsx';
import { rowsFrom, type Transcript } from '../state/transcript.ts';
import { findMatches, type Match } from './find.ts';
import { clearMatches, showMatch } from './highlight.ts';

interface FindBarProps {
  transcript: Transcript;
  viewport: RefObject<HTMLElement | null>;
  /** Puts the row at a position on the page, expanded. */
  onFind: (position?: number) => void;
}

interface Search {
  query: string;
  matches: Match[];
  index: number;
}

const FIND_KEY = /Mac/.test(navigator.userAgent) ? 'metaKey' : 'ctrlKey';

/** Shown from Ctrl+F to Esc. */
export function FindBar({ transcript, viewport, onFind }: FindBarProps): VNode | null {
  const field = useRef<HTMLInputElement>(null);
  const [openings, setOpenings] = useState(0);
  const [search, setSearch] = useState<Search>({ query: '', matches: [], index: 0 });
  const { query, matches, index } = search;

  useEffect(() => {
    const open = (event: KeyboardEvent): void => {
      const isFind = event.key.toLowerCase() === 'f' && event[FIND_KEY];
      if (!isFind || event.shiftKey || event.altKey || !viewport.current?.clientHeight) return;
      event.preventDefault();
      // VS Code would otherwise open the editor's own Find.
      event.stopPropagation();
      setOpenings((count) => count + 1);
    };
    document.addEventListener('keydown', open);
    return () => document.removeEventListener('keydown', open);
  }, []);

  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, [openings]);

  // After painting, when the row has been drawn and expanded.
  useEffect(() => {
    const match = matches[index];
    if (match && viewport.current) showMatch(viewport.current, query, match);
    return clearMatches;
  }, [search]);

  /** Each step looks again, so that what has arrived since is found. It starts at the newest. */
  const find = (text: string, step?: number): void => {
    const found = findMatches(rowsFrom(transcript, 0), text);
    const next =
      step === undefined ? found.length - 1 : (index + step + found.length) % found.length;
    setSearch({ query: text, matches: found, index: next || 0 });
    onFind(found[next]?.position);
  };
  const close = (): void => {
    setOpenings(0);
    find('');
    show('chat');
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    event.preventDefault();
    if (event.key === 'Escape') close();
    else find(query, event.shiftKey ? 1 : -1);
  };

  if (openings === 0) return null;
  return (
    <search class="find-bar">
      <input
        ref={field}
        class="text-field"
        aria-label="Find in the conversation"
        placeholder="Find"
        value={query}
        onInput={(event) => find(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <span class="muted" role="status">
        {query && (matches.length > 0 ? `${index + 1} of ${matches.length}` : 'No results')}
      </span>
      <IconButton icon="arrow-up" label="Earlier match (Enter)" onClick={() => find(query, -1)} />
      <IconButton
        icon="arrow-down"
        label="Later match (Shift+Enter)"
        onClick={() => find(query, 1)}
      />
      <IconButton icon="close" label="Close (Esc)" onClick={close} />
    </search>
  );
}
