import { useRef, useState } from 'preact/hooks';
import { rowCount, type Transcript } from '../state/transcript.ts';
import { groupStart } from './groups.ts';

/** How many rows are drawn at first, and how many more each step adds. */
const PAGE_ROWS = 80;

/** With no `end`, it reaches to the conversation's end as that grows. */
interface Span {
  first: number;
  end?: number;
}

interface Page extends Span {
  showEarlier(): void;
  showLater(): void;
  showAround(position: number): void;
  showEnd(): void;
}

/** Which rows are on the page: the last ones, or those around where the user has gone. */
export function usePage(transcript: Transcript, isFollowing: boolean, start?: number): Page {
  const count = rowCount(transcript);
  const upTo = (end: number): number | undefined => (end < count ? end : undefined);
  const around = (position: number): Span => ({
    first: position - PAGE_ROWS / 2,
    end: upTo(position + PAGE_ROWS),
  });
  const [chosen, choose] = useState(start === undefined ? undefined : around(start));

  // Old rows leave the page only while nobody is reading them, and an unfinished call never does.
  const lastPage = Math.min(count - PAGE_ROWS, transcript.settled?.count ?? 0);
  const followed = useRef(lastPage);
  if (isFollowing) followed.current = lastPage;

  // A rewind can leave fewer rows than there were.
  const wanted = Math.min(chosen?.first ?? followed.current, lastPage);
  const first = groupStart(transcript, Math.max(wanted, 0));
  const end = upTo(chosen?.end ?? count);
  return {
    first,
    end,
    showEarlier: () => choose({ first: first - PAGE_ROWS, end }),
    showLater: () => choose({ first, end: upTo((end ?? count) + PAGE_ROWS) }),
    showAround(position) {
      if (position < first || position >= (end ?? count)) choose(around(position));
    },
    showEnd: () => choose(undefined),
  };
}
