import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { IconButton } from '../controls/icon.tsx';
import { rowCount, rowsFrom, type Transcript } from '../state/transcript.ts';
import { RowView } from './row-view.tsx';
import { useFollow } from './use-follow.ts';

/** How many rows are drawn at first, and how many more each "Show earlier" adds. */
const PAGE_ROWS = 80;

interface TranscriptViewProps {
  transcript: Transcript;
  isSending: boolean;
}

export function TranscriptView({ transcript, isSending }: TranscriptViewProps): VNode {
  const { viewport, isFollowing, follow, release } = useFollow();
  const [extraRows, setExtraRows] = useState(0);
  const count = rowCount(transcript);

  // Old rows leave the page only while nobody is reading them, and an unfinished call never does.
  const pageStart = useRef(0);
  if (isFollowing) pageStart.current = Math.min(count - PAGE_ROWS, transcript.settled?.count ?? 0);
  const first = Math.max(pageStart.current - extraRows, 0);

  useLayoutEffect(() => {
    if (!isSending) return;
    setExtraRows(0);
    follow();
  }, [isSending]);

  const showEarlier = (): void => {
    // The browser keeps the visible rows in place unless the view is at its very top.
    if (viewport.current) viewport.current.scrollTop ||= 1;
    setExtraRows(extraRows + PAGE_ROWS);
  };

  // What the user expands must stay where they can read it.
  const releaseOnExpand = ({ target }: MouseEvent): void => {
    if (target instanceof Element && target.closest('[aria-expanded="false"]')) release();
  };

  return (
    <div class="transcript">
      <div
        class={isFollowing ? 'viewport following' : 'viewport'}
        ref={viewport}
        onClickCapture={releaseOnExpand}
      >
        <section class="rows" aria-label="Conversation">
          {first > 0 && (
            <button type="button" class="link earlier" onClick={showEarlier}>
              Show earlier messages
            </button>
          )}
          {rowsFrom(transcript, first).map((row, offset) => (
            <RowView
              key={first + offset}
              row={row}
              isLatest={row.type === 'end' && first + offset === count - 1 && !transcript.turn}
            />
          ))}
        </section>
      </div>
      {!isFollowing && <IconButton icon="arrow-down" label="Jump to the end" onClick={follow} />}
    </div>
  );
}
