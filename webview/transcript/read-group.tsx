import type { VNode } from 'preact';
import { useContext, useLayoutEffect, useState } from 'preact/hooks';
import { Icon } from '../controls/icon.tsx';
import { type CallRow, isUnfinished } from '../state/transcript.ts';
import { describeReads } from './groups.ts';
import { RowFrame } from './row-frame.tsx';
import { RowView } from './row-view.tsx';
import { Verbose } from './verbose.ts';

interface ReadGroupProps {
  reads: CallRow[];
  position: number;
  /** The position of the row that holds Find's current match. */
  found?: number;
}

/** A lone read is drawn here too, so that it stays as the user left it when another joins it. */
export function ReadGroup({ reads, position, found }: ReadGroupProps): VNode {
  const isVerbose = useContext(Verbose);
  const [chosen, setChosen] = useState<boolean>();
  const isChosen = chosen ?? isVerbose;
  const holdsMatch = found !== undefined && found >= position && found < position + reads.length;
  useLayoutEffect(() => {
    if (holdsMatch) setChosen(true);
  }, [holdsMatch, found]);
  const isAlone = reads.length === 1;
  return (
    <div class={isAlone ? 'line' : 'line reads'} data-position={position}>
      {!isAlone && (
        <button
          type="button"
          class="flat disclosure-line"
          aria-expanded={isChosen}
          onClick={() => setChosen(!isChosen)}
        >
          <Icon name={reads.some(isUnfinished) ? 'loading' : 'search'} />
          <span class="source">Explored {describeReads(reads)}</span>
          <Icon name={isChosen ? 'chevron-down' : 'chevron-right'} />
        </button>
      )}
      {(isAlone || isChosen) && (
        <div class="members" onClickCapture={() => setChosen(true)}>
          {reads.map((row, offset) => (
            <RowFrame key={position + offset} position={position + offset} found={found}>
              <RowView row={row} />
            </RowFrame>
          ))}
        </div>
      )}
    </div>
  );
}
