/** The modes that a person can choose. */
export const MODES = {
  ask: { label: 'Ask', description: 'Asks before each edit and command' },
  'auto-edit': { label: 'Auto-edit', description: 'Edits freely, asks before commands' },
  readonly: { label: 'Read-only', description: 'Reads and searches, changes nothing' },
  bypass: { label: 'Bypass', description: 'Edits and runs commands without asking' },
} as const;

export type ChosenMode = keyof typeof MODES;

/** `unattended` is a one-shot run's default; `allow-only` comes from `defaultMode: "deny"`. */
export type Mode = ChosenMode | 'unattended' | 'allow-only';

export const isChosenMode = (name: string): name is ChosenMode => Object.hasOwn(MODES, name);
