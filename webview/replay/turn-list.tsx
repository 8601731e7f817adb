import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ListedTurn } from '../../server/protocol/replay.ts';
import { describeCost, facts, NO_MESSAGE } from '../../server/protocol/replay-text.ts';
import { show } from '../actions.ts';
import { Disclosure } from '../controls/disclosure.tsx';
import { Icon } from '../controls/icon.tsx';
import type { PanelState } from '../state/panel.ts';
import { Sheet } from './sheet.tsx';
import { useAnswer } from './use-answer.ts';

const PAGE_ITEMS = 100;

export const STATUS_ICONS: Record<ListedTurn['status'], string> = {
  complete: 'check',
  unverified: 'question',
  incomplete: 'warning',
  stopped: 'stop-circle',
  failed: 'error',
  unfinished: 'circle-large',
};

export const formatTime = (time: number): string =>
  new Date(time).toLocaleString(undefined, {
    month: 'short',
    day: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
  });

function TurnItem({ turn, number }: { turn: ListedTurn; number?: number }): VNode {
  const { id, prompt, status, model, time, costUsd, crew } = turn;
  return (
    <li>
      <button type="button" class="flat turn" onClick={() => show('replay', id)}>
        <Icon name={STATUS_ICONS[status]} />
        <span class="title">{prompt || NO_MESSAGE}</span>
        <span class="muted small">{number}</span>
        <span class="muted small facts">
          {facts(status, formatTime(time), describeCost(costUsd), model.replace(/^[^/]*\//, ''))}
        </span>
      </button>
      {crew && (
        <Disclosure class="crew" line={`Its agents (${crew.length})`}>
          <ol class="turn-list">
            {crew.map((each) => (
              <TurnItem key={each.id} turn={each} />
            ))}
          </ol>
        </Disclosure>
      )}
    </li>
  );
}

export function TurnList({ state }: { state: PanelState }): VNode {
  const [limit, setLimit] = useState(PAGE_ITEMS);
  const answer = useAnswer({ kind: 'list', limit }, state.turns);
  const turns = answer?.turns;
  return (
    <Sheet title="Turns" answer={answer} onBack={() => show('chat')}>
      <ol class="turn-list">
        {turns?.map((turn, index) => (
          <TurnItem key={turn.id} turn={turn} number={index + 1} />
        ))}
      </ol>
      {turns?.length === 0 && <p class="muted">No turn has been recorded here.</p>}
      {turns?.length === limit && (
        <button type="button" class="link earlier" onClick={() => setLimit(limit + PAGE_ITEMS)}>
          Show older turns
        </button>
      )}
    </Sheet>
  );
}
