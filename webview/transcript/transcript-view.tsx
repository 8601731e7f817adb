import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { IconButton } from '../controls/icon.tsx';
import { type Row, rowCount, rowsFrom, type Transcript } from '../state/transcript.ts';
import { FindBar } from './find-bar.tsx';
import { type Group, groupRows } from './groups.ts';
import { NextSteps } from './next-steps.tsx';
import { ReadGroup } from './read-group.tsx';
import { savedPosition, useReadingPosition } from './reading-position.ts';
import { RowFrame } from './row-frame.tsx';
import { RowView } from './row-view.tsx';
import { useAllAnswered } from './use-all-answered.ts';
import { useFollow } from './use-follow.ts';
import { usePage } from './use-page.ts';

interface TranscriptViewProps {
  conversationId: string;
  transcript: Transcript;
  isSending: boolean;
}

const isLine = (row: Row): boolean =>
  row.type === 'call' ? !row.approval : row.type === 'reasoning' || row.type === 'context';

export function TranscriptView(props: TranscriptViewProps): VNode {
  const { conversationId, transcript, isSending } = props;
  const [reading] = useState(() => savedPosition(conversationId));
  const { viewport, isFollowing, follow, release } = useFollow(!reading);
  const page = usePage(transcript, isFollowing, reading?.position);
  const [found, setFound] = useState<number>();
  const { first, end } = page;
  const count = rowCount(transcript);
  const isAtEnd = isFollowing && end === undefined;

  const keepPosition = useReadingPosition(conversationId, viewport, isAtEnd);

  const goToEnd = (): void => {
    page.showEnd();
    follow();
  };
  useLayoutEffect(() => {
    if (isSending) goToEnd();
  }, [isSending]);
  // A person scrolls up to read a long card, and must not then miss what follows their answer.
  useAllAnswered(transcript, goToEnd);

  const showEarlier = (): void => {
    // The browser keeps the visible rows in place unless the view is at its very top.
    if (viewport.current) viewport.current.scrollTop ||= 1;
    page.showEarlier();
  };
  const showLater = (): void => {
    release();
    page.showLater();
  };
  const showFound = (position?: number): void => {
    setFound(position);
    if (position === undefined) return;
    release();
    page.showAround(position);
  };

  // What the user expands must stay where they can read it.
  const releaseOnExpand = ({ target }: MouseEvent): void => {
    if (target instanceof Element && target.closest('[aria-expanded="false"]')) release();
  };

  const draw = (group: Group): VNode => {
    const { position } = group;
    if ('reads' in group) return <ReadGroup key={position} {...group} found={found} />;
    const { row } = group;
    return (
      <RowFrame key={position} position={position} found={found} isLine={isLine(row)}>
        <RowView
          row={row}
          isLatest={row.type === 'end' && position === count - 1 && !transcript.turn}
          isBusy={row.type === 'user' && transcript.turn !== undefined}
          background={row.type === 'call' ? transcript.background.get(row.call.callId) : undefined}
        />
      </RowFrame>
    );
  };

  return (
    <div class="transcript">
      <FindBar transcript={transcript} viewport={viewport} onFind={showFound} />
      <div
        class={isFollowing ? 'viewport following' : 'viewport'}
        ref={viewport}
        tabIndex={0}
        onClickCapture={releaseOnExpand}
        onScroll={isAtEnd ? undefined : keepPosition}
      >
        <section class="rows" aria-label="Conversation">
          {first > 0 && (
            <button type="button" class="link earlier" onClick={showEarlier}>
              Show earlier messages
            </button>
          )}
          {groupRows(rowsFrom(transcript, first).slice(0, (end ?? count) - first), first).map(draw)}
          {end === undefined ? (
            !transcript.turn && <NextSteps transcript={transcript} />
          ) : (
            <button type="button" class="link earlier" onClick={showLater}>
              Show later messages
            </button>
          )}
        </section>
      </div>
      {!isAtEnd && <IconButton icon="arrow-down" label="Jump to the end" onClick={goToEnd} />}
    </div>
  );
}
