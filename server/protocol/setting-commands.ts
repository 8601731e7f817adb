// The `/` commands that show or change a setting or a memory, in the panel and the terminal alike.
import { MEMORY_COMMANDS } from './memory.ts';

export const SETTING_COMMANDS = {
  'worker-model': {
    description: 'Pin the model that does the work.',
    argumentHint: '[vendor/model|default]',
  },
  'judge-model': {
    description: 'Set the model that checks the work.',
    argumentHint: '[vendor/model|default]',
  },
  'triage-model': {
    description: 'Set the model that plans larger tasks.',
    argumentHint: '[vendor/model|default]',
  },
  coordinator: {
    description: 'Set where planning and judging run.',
    argumentHint: '[local|remote|vendor/model|default]',
  },
  pipeline: { description: 'Turn planning and judging on or off.', argumentHint: '[on|off]' },
  budget: {
    description: 'Limit a conversation’s cost, or a turn’s steps or time.',
    argumentHint: '[USD|off|steps N|time 10m|price MODEL IN OUT]',
  },
  ...MEMORY_COMMANDS,
};

export type SettingCommand = keyof typeof SETTING_COMMANDS;

export const isSettingCommand = (name: string): name is SettingCommand =>
  Object.hasOwn(SETTING_COMMANDS, name);
