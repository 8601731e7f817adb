export interface NewMemory {
  text: string;
  /** One that waits steers nothing until a person accepts or promotes it. */
  status: 'waiting' | 'active';
  /** `user`, `agent`, or the `path:line` that it was imported from. */
  source: string;
  /** A free label, such as `gotcha` or `preference`. */
  kind?: string;
  /** Set when the text is a procedure that is proposed as a skill. */
  skill?: { name: string; description: string };
}

export interface Memory extends NewMemory {
  id: string;
  createdAt: string;
}

/** In tokens. Any one memory fits into what a turn recalls. */
export const MEMORY_LIMITS = { memory: 500, skill: 2000, recall: 800 };

export const MEMORY_COMMANDS = {
  remember: {
    description: 'Remember something, for the prompts that it bears on.',
    argumentHint: '[--scope user] TEXT',
  },
  memories: {
    description: 'List what is remembered, or accept a memory that waits.',
    argumentHint: '[WORDS|accept ID]',
  },
  forget: { description: 'Forget a memory.', argumentHint: 'ID' },
};

export type MemoryCommand = keyof typeof MEMORY_COMMANDS;

export const isMemoryCommand = (name: string): name is MemoryCommand =>
  Object.hasOwn(MEMORY_COMMANDS, name);
