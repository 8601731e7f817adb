// Which agent and which slash command a message calls for.
import { CLAUDE_AGENTS } from '../../config/definitions/built-in.ts';
import type { Definition } from '../../config/definitions/definition.ts';
import { inEffect } from '../../config/definitions/load.ts';
import { likeliest } from '../../config/schema-check.ts';
import { Failure } from '../../core/failure.ts';
import type { Setup } from '../setup.ts';

export interface Selection {
  agent?: Definition;
  command?: Definition;
  /** The agent that runs the command, when that is a subtask. */
  subagent?: Definition;
  /** The name of the MCP prompt that the message calls for, which may not exist. */
  mcpPrompt?: string;
  /** What follows the command's name. */
  typed: string;
}

const INVOCATION = /^\/([\p{L}\p{N}][\p{L}\p{M}\p{N}_:./-]*)(?:\s+|$)/u;

const NO_ACCOUNT =
  'No account is needed. Give a model’s key in the panel, or with "oxagen config".';
const NO_TERMINAL_UI = 'It belongs to a terminal interface, and Oxagen has none.';

/** Commands that only the panel has, or that people bring from other tools. */
const INSTEAD = new Map([
  ['effort', 'Outside the panel, use --effort LEVEL, or "oxagen settings set effort LEVEL".'],
  ['mode', 'Outside the panel, use --mode MODE.'],
  ['verbose', 'Outside the panel, use --verbose.'],
  ['clear', 'Each call starts a new conversation, unless it has --continue or --resume.'],
  ['diff', '"oxagen replay --verbose" shows the last turn’s changes.'],
  ['settings', 'Use /config.'],
  ['rewind', 'Choose Rewind on the message to go back to.'],
  ['dispatch', 'End a message with " &" to run it detached, or set dispatchMode.'],
  ...['login', 'logout'].map((name) => [name, NO_ACCOUNT] as const),
  ...['exit', 'quit', 'mouse', 'motion', 'panel'].map((name) => [name, NO_TERMINAL_UI] as const),
]);

/** What `/name` can run. A skill wins over a command of its name, unless it is only published. */
export async function slashCommands(setup: Setup): Promise<Definition[]> {
  const all = [
    ...inEffect(await setup.definitions('command')),
    ...inEffect(await setup.definitions('skill')),
  ];
  const own = new Set(
    all.flatMap(({ name, lineage, scope }) => (lineage || scope === 'built-in' ? [] : name)),
  );
  const usable = all.filter(({ name, lineage }) => !lineage || !own.has(name));
  return [...new Map(usable.map((definition) => [definition.name, definition])).values()];
}

function named(definitions: Definition[], name: string, what: string, advice: string): Definition {
  const found = definitions.find((definition) => definition.name.normalize() === name.normalize());
  if (found?.failure) throw found.failure;
  if (found) return found;
  const likely = likeliest(
    name,
    definitions.map((definition) => definition.name),
  );
  throw new Failure({
    code: 'usage',
    message: `There is no ${what} named "${name}".`,
    hint: likely ? `Did you mean "${likely}"?` : advice,
  });
}

async function commandOf(setup: Setup, text: string): Promise<Omit<Selection, 'agent'>> {
  const [head, name] = INVOCATION.exec(text) ?? [];
  if (head === undefined || name === undefined) return { typed: '' };
  const commands = await slashCommands(setup);
  const typed = text.slice(head.length).trim();
  const isDefined = commands.some((command) => command.name === name);
  if (!isDefined && name.startsWith('mcp__')) return { mcpPrompt: name, typed };
  // A message may simply begin with a path.
  if (!isDefined && /[./]/.test(name)) return { typed: '' };
  const instead = isDefined ? undefined : INSTEAD.get(name);
  if (instead) {
    const message = `There is no command named "${name}" here.`;
    throw new Failure({ code: 'usage', message, hint: instead });
  }
  const advice =
    'To send it as text, put a word before it. "oxagen command list" shows the commands.';
  return { command: named(commands, name, 'command', advice), typed };
}

async function agentNamed(setup: Setup, name: string): Promise<Definition> {
  const agents = inEffect(await setup.definitions('agent'));
  const names = agents.map((agent) => agent.name);
  const own = names.includes(name) ? name : (CLAUDE_AGENTS.get(name) ?? name);
  return named(agents, own, 'agent', `The agents are: ${names.join(', ')}.`);
}

async function agentOfCommand(
  setup: Setup,
  { fields, dialect }: Definition,
): Promise<Definition | undefined> {
  if (!fields.agent) return undefined;
  const names = inEffect(await setup.definitions('agent')).map(({ name }) => name);
  // It may name an agent of Claude Code's own, or of one of its plugins.
  const isForeign =
    dialect === 'claude' && !names.includes(fields.agent) && !CLAUDE_AGENTS.has(fields.agent);
  return isForeign ? undefined : agentNamed(setup, fields.agent);
}

export async function select(setup: Setup, text: string, chosenAgent?: string): Promise<Selection> {
  const { command, mcpPrompt, typed } = await commandOf(setup, text);
  const own = command && (await agentOfCommand(setup, command));
  const { subtask, context } = command?.fields ?? {};
  const isSubtask = subtask ?? (context === 'fork' || own?.fields.mode === 'subagent');
  if (own && !isSubtask) return { command, typed, agent: own };
  const name = chosenAgent ?? setup.settings.defaultAgent;
  const agent = name ? await agentNamed(setup, name) : undefined;
  if (!isSubtask) return { command, mcpPrompt, typed, agent };
  return { command, typed, agent, subagent: own ?? agent ?? (await agentNamed(setup, 'general')) };
}
