import type { VNode } from 'preact';
import { isChosenMode, MODES, type Mode } from '../../server/protocol/modes.ts';
import { attempt } from '../actions.ts';
import { currentMode, type PanelState } from '../state/panel.ts';
import type { Choice } from './choice-list.tsx';
import { Picker } from './picker.tsx';

const MODE_LABELS: Record<Exclude<Mode, keyof typeof MODES>, string> = {
  unattended: 'Unattended',
  'allow-only': 'Allow-only',
};

const MODE_CHOICES: Choice[] = Object.entries(MODES).map(([value, mode]) => ({ value, ...mode }));

export function ModePicker({ state }: { state: PanelState }): VNode {
  const mode = currentMode(state);
  const label = mode && (isChosenMode(mode) ? MODES[mode].label : MODE_LABELS[mode]);
  return (
    <Picker
      menu="mode"
      name="Mode"
      isOpen={state.menu === 'mode'}
      label={label ?? 'Mode'}
      value={mode}
      choices={() => MODE_CHOICES}
      onPick={(picked) => isChosenMode(picked) && attempt({ type: 'pick-mode', mode: picked })}
    />
  );
}

/** The value of the choice that leaves the model to the settings. */
const DEFAULT_MODEL = '';

export function ModelPicker({ state }: { state: PanelState }): VNode {
  const { models = [], defaultModel } = state.status ?? {};
  const picked = state.picks.model;
  const slugs = picked && !models.includes(picked) ? [picked, ...models] : models;

  const choices = (typed: string): Choice[] => {
    const matches = slugs.filter((slug) => slug.toLowerCase().includes(typed.toLowerCase()));
    const listed = matches.map((slug) => ({ value: slug, label: slug }));
    if (!typed) {
      const description = defaultModel ?? 'None is set';
      return [{ value: DEFAULT_MODEL, label: 'Default', description }, ...listed];
    }
    // A full slug comes first, so that Enter never swaps it for a longer one.
    const description = slugs.includes(typed) ? undefined : 'Use this name as typed';
    const others = listed.filter(({ value }) => value !== typed);
    const asTyped = { value: typed, label: typed, description };
    return typed.includes('/') ? [asTyped, ...others] : [...others, asTyped];
  };

  const current = picked ?? defaultModel;
  return (
    <Picker
      menu="model"
      name="Model"
      isOpen={state.menu === 'model'}
      label={current?.slice(current.indexOf('/') + 1) ?? 'Pick a model'}
      value={picked ?? DEFAULT_MODEL}
      searchHint="Search, or type vendor/model"
      choices={choices}
      onPick={(model) => attempt({ type: 'pick-model', model: model || undefined })}
    />
  );
}
