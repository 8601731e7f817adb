import type { VNode } from 'preact';
import { show } from '../actions.ts';
import { Icon } from '../controls/icon.tsx';
import type { PanelState } from '../state/panel.ts';
import type { TurnState } from './messages.ts';

/** The most urgent first. */
const MARKS: Record<TurnState, { icon: string; label: string }> = {
  'needs-you': { icon: 'bell-dot', label: 'Needs you' },
  done: { icon: 'check', label: 'Finished' },
  running: { icon: 'loading', label: 'Running' },
};

export function TurnMark({ turn }: { turn: TurnState }): VNode {
  return (
    <span class={`turn-mark ${turn}`}>
      <Icon name={MARKS[turn].icon} />
      {MARKS[turn].label}
    </span>
  );
}

/** A line that tells of the conversations that aren't the open one, and leads to them. */
export function OtherTurns({ state }: { state: PanelState }): VNode | null {
  const { [state.conversationId]: _open, ...others } = state.turns;
  const states = Object.values(others);
  const turn = (Object.keys(MARKS) as TurnState[]).find((each) => states.includes(each));
  if (!turn) return null;
  const count = states.filter((each) => each === turn).length;
  return (
    <button type="button" class="flat other-turns" onClick={() => show('history')}>
      <TurnMark turn={turn} />
      <span class="muted">
        {count === 1 ? 'in another conversation' : `in ${count} other conversations`}
      </span>
    </button>
  );
}
