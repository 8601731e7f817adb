// The row under the composer: where the conversation runs, as whom, and how confined.

import type { VNode } from 'preact';
import { attempt } from '../actions.ts';
import { Icon } from '../controls/icon.tsx';
import { currentMode, isEmpty, type PanelState } from '../state/panel.ts';
import type { Choice } from './choice-list.tsx';
import { EffortPicker } from './effort-picker.tsx';
import { Picker } from './picker.tsx';

export function Options({ state }: { state: PanelState }): VNode {
  return (
    <div class="toolbar options">
      {state.folders.length > 1 && <FolderPicker state={state} />}
      <AgentPicker state={state} />
      <EffortPicker state={state} />
      <SandboxPicker state={state} />
    </div>
  );
}

function FolderPicker({ state }: { state: PanelState }): VNode {
  const { folders, folder } = state;
  const label = folders.find(({ path }) => path === folder)?.name ?? '';
  if (state.isSending || !isEmpty(state)) {
    return (
      <span class="picker folder fixed" title={`This conversation works in ${folder}`}>
        <Icon name="folder" />
        <span class="label">{label}</span>
      </span>
    );
  }
  return (
    <Picker
      menu="folder"
      name="Folder"
      icon="folder"
      isOpen={state.menu === 'folder'}
      label={label}
      value={folder}
      choices={() => folders.map(({ name, path }) => ({ value: path, label: name, source: path }))}
      onPick={(picked) => attempt({ type: 'pick-folder', folder: picked })}
    />
  );
}

/** The value of the choice that leaves the agent to the settings. */
const DEFAULT_AGENT = '';

/** With more than this, the menu has a field to search in. */
const FEW_AGENTS = 8;

function AgentPicker({ state }: { state: PanelState }): VNode {
  const { agents = [], defaultAgent } = state.status ?? {};
  const picked = state.picks.agent;
  const all: Choice[] = [
    {
      value: DEFAULT_AGENT,
      label: 'Default',
      description: defaultAgent ?? 'Oxagen, with all its tools',
    },
    ...agents
      .filter(({ hidden }) => !hidden)
      .map(({ name, description, error }) => ({ value: name, label: name, description, error })),
  ];
  const pick = (name: string): void => {
    const { error, file, line = 1 } = agents.find((agent) => agent.name === name) ?? {};
    if (error && file) void attempt({ type: 'open-file', path: file, line });
    else void attempt({ type: 'pick-agent', agent: name || undefined });
  };
  return (
    <Picker
      menu="agent"
      name="Agent"
      icon="account"
      isOpen={state.menu === 'agent'}
      label={picked ?? defaultAgent ?? 'Default'}
      value={picked ?? DEFAULT_AGENT}
      searchHint={all.length > FEW_AGENTS ? 'Search agents' : undefined}
      choices={(typed) =>
        all.filter(({ label }) => label.toLowerCase().includes(typed.toLowerCase()))
      }
      onPick={pick}
    />
  );
}

/** Three choices, because a plain switch would turn it off for unattended runs too. */
const SANDBOX_CHOICES: (Choice & { enabled?: boolean })[] = [
  {
    value: 'on',
    enabled: true,
    label: 'Sandbox every command',
    description: 'Confines writes and network, except in Bypass mode',
  },
  {
    value: 'unattended',
    label: 'Only unattended runs',
    description: 'Off in this panel. The default',
  },
  { value: 'off', enabled: false, label: 'Never', description: 'Off for unattended runs too' },
];

function SandboxPicker({ state }: { state: PanelState }): VNode {
  const isEnabled = state.status?.sandboxEnabled;
  // Bypass mode lifts it, whatever the setting.
  const label = isEnabled && currentMode(state) !== 'bypass' ? 'on' : 'off';
  const pick = (picked: string): void => {
    const enabled = SANDBOX_CHOICES.find(({ value }) => value === picked)?.enabled;
    void attempt({
      type: 'set-setting',
      key: 'sandbox.enabled',
      scope: 'user',
      text: enabled?.toString(),
    });
  };
  return (
    <Picker
      menu="sandbox"
      name="Sandbox"
      isOpen={state.menu === 'sandbox'}
      label={label}
      text={`Sandbox ${label}`}
      value={SANDBOX_CHOICES.find(({ enabled }) => enabled === isEnabled)?.value}
      choices={() => SANDBOX_CHOICES}
      onPick={pick}
    />
  );
}
