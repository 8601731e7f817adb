import type { VNode } from 'preact';
import { EFFORTS } from '../../server/protocol/effort.ts';
import { attempt } from '../actions.ts';
import type { PanelState } from '../state/panel.ts';
import type { Choice } from './choice-list.tsx';
import { Picker } from './picker.tsx';

const CHOICES: Choice[] = [
  { value: '', label: 'Default', description: 'As the settings or the agent say' },
  ...EFFORTS.map((value) => ({ value, label: value })),
];

/** It takes up room only once `/effort` has asked for it. */
export function EffortPicker({ state: { menu, picks } }: { state: PanelState }): VNode | null {
  if (menu !== 'effort' && !picks.effort) return null;
  const label = picks.effort ?? 'default';
  return (
    <Picker
      menu="effort"
      name="Effort"
      isOpen={menu === 'effort'}
      label={label}
      text={`Effort ${label}`}
      value={picks.effort ?? ''}
      choices={() => CHOICES}
      onPick={(picked) =>
        attempt({ type: 'pick-effort', effort: EFFORTS.find((level) => level === picked) })
      }
    />
  );
}
