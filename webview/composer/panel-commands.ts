// The `/` commands that the panel carries out itself. They never reach the model.
import { EFFORTS } from '../../server/protocol/effort.ts';
import { isChosenMode, MODES } from '../../server/protocol/modes.ts';
import {
  isSettingCommand,
  SETTING_COMMANDS,
  type SettingCommand,
} from '../../server/protocol/setting-commands.ts';
import { attempt, editDraft, show } from '../actions.ts';
import type { Intent } from '../messages.ts';
import { runSettingCommand } from '../settings/setting-command.ts';
import { isVerbose, type Menu } from '../state/panel.ts';
import { dispatch, getState } from '../state/store.ts';
import type { SlashCommand } from './slash-commands.ts';

interface PanelCommand {
  description: string;
  /** Only a command with a hint takes an argument. */
  argumentHint?: string;
  takesSeveral?: boolean;
  /** What the command does with this argument. Undefined when it doesn't know the argument. */
  action(argument: string): (() => unknown) | undefined;
}

const sending = (intent: Intent) => (): unknown => attempt(intent);
const opening = (menu: Menu) => (): void => dispatch({ type: 'menu', menu });

function settingCommand(name: SettingCommand): [string, PanelCommand] {
  const action = (argument: string) => async (): Promise<void> => {
    // What was refused comes back, to be put right.
    if (!(await runSettingCommand(name, argument)) && !getState().draft)
      editDraft(`/${name} ${argument}`);
  };
  return [name, { ...SETTING_COMMANDS[name], takesSeveral: true, action }];
}

const PANEL_COMMANDS: Record<string, PanelCommand> = {
  help: {
    description: 'Show the keys and what @ and / do.',
    action: () => () => dispatch({ type: 'help', showsHelp: true }),
  },
  clear: {
    description: 'Start a new conversation. This one stays in the history.',
    action: () => sending({ type: 'new-conversation' }),
  },
  model: {
    description: 'Pick the model.',
    argumentHint: '[vendor/model]',
    action: (model) => (model ? sending({ type: 'pick-model', model }) : opening('model')),
  },
  effort: {
    description: 'Pick how hard the model thinks in this conversation.',
    argumentHint: `[${EFFORTS.join('|')}]`,
    action(typed) {
      const effort = EFFORTS.find((level) => level === typed.toLowerCase());
      return typed ? effort && sending({ type: 'pick-effort', effort }) : opening('effort');
    },
  },
  mode: {
    description: 'Pick what runs without asking.',
    argumentHint: `[${Object.keys(MODES).join('|')}]`,
    action(mode) {
      if (!mode) return opening('mode');
      return isChosenMode(mode) ? sending({ type: 'pick-mode', mode }) : undefined;
    },
  },
  diff: {
    description: 'Show the changes that the agent made.',
    action: () => sending({ type: 'compose', action: { kind: 'show-changes' } }),
  },
  replay: {
    description: 'Show what happened in the latest turn, or in an earlier one.',
    argumentHint: '[number|id]',
    action: (turn) => () => show('replay', turn || '1'),
  },
  traces: {
    description: 'List the past turns.',
    action: () => () => show('replay'),
  },
  cost: {
    description: 'Show the cost by model.',
    action: () => () => show('cost'),
  },
  share: {
    description: 'Save the conversation as a web page, with keys masked.',
    action: () => sending({ type: 'share-conversation' }),
  },
  config: {
    description: 'Open the settings.',
    action: () => sending({ type: 'compose', action: { kind: 'open-settings' } }),
  },
  hud: {
    description: 'Show every running agent and command, and what waits for you.',
    action: () => sending({ type: 'compose', action: { kind: 'show-agents' } }),
  },
  mcp: {
    description: 'Show the MCP servers, their tools and their logs.',
    action: () => sending({ type: 'compose', action: { kind: 'show-mcp' } }),
  },
  import: {
    description: 'Import the configuration of other agents into steering.',
    action: () => sending({ type: 'compose', action: { kind: 'import' } }),
  },
  ...Object.fromEntries(Object.keys(SETTING_COMMANDS).filter(isSettingCommand).map(settingCommand)),
  verbose: {
    description: 'Show tool calls open, or closed again.',
    action: () => () => dispatch({ type: 'verbose', isVerbose: !isVerbose(getState()) }),
  },
};

/** A command that the project or the person defined wins over the panel's of the same name. */
export function withPanelCommands(defined: SlashCommand[] = []): SlashCommand[] {
  const own = Object.entries(PANEL_COMMANDS)
    .filter(([name]) => !defined.some((command) => command.name === name))
    .map(([name, command]) => ({ ...command, name, source: 'built in', isPanels: true }));
  return [...defined, ...own];
}

/** Whether the text was one of these commands. A mistyped one stays in the composer. */
export function runPanelCommand(text: string): boolean {
  const [, name = '', argument = ''] = /^\/(\S+)\s*(.*)$/s.exec(text.trim()) ?? [];
  const listed = withPanelCommands(getState().status?.commands);
  const command = listed.find((each) => each.name === name)?.isPanels && PANEL_COMMANDS[name];
  if (!command) return false;
  const { argumentHint = '' } = command;
  const isExcess = argumentHint ? !command.takesSeveral && /\s/.test(argument) : argument !== '';
  const run = isExcess ? undefined : command.action(argument);
  if (run) {
    editDraft('');
    run();
  } else {
    const message = `/${name} doesn’t take “${argument.slice(0, 80)}”.`;
    const hint = `Write it as /${name} ${argumentHint}`.trimEnd();
    dispatch({ type: 'problem', problem: { code: 'usage', message, hint } });
  }
  return true;
}
