// Which agent and which slash command a message calls for.
import type { Definition } from '../config/definitions/definition.ts';
import { inEffect } from '../config/definitions/load.ts';
import { likeliest } from '../config/schema-check.ts';
import { Failure } from '../core/failure.ts';
import type { Setup } from './setup.ts';

export interface Selection {
  agent?: Definition;
  command?: Definition;
  /** What follows the command's name. */
  typed: string;
}

const INVOCATION = /^\/([\p{L}\p{N}][\p{L}\p{M}\p{N}_:./-]*)(?:\s+|$)/u;

/** What `/name` can run. A skill wins over a command of its name. */
export async function slashCommands(setup: Setup): Promise<Definition[]> {
  const all = [
    ...inEffect(await setup.definitions('command')),
    ...inEffect(await setup.definitions('skill')),
  ];
  return [...new Map(all.map((definition) => [definition.name, definition])).values()];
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
  // A message may simply begin with a path.
  if (/[./]/.test(name) && !commands.some((command) => command.name === name)) return { typed: '' };
  const advice =
    'To send it as text, put a word before it. "oxagen command list" shows the commands.';
  return {
    command: named(commands, name, 'command', advice),
    typed: text.slice(head.length).trim(),
  };
}

export async function select(setup: Setup, text: string, chosenAgent?: string): Promise<Selection> {
  const { command, typed } = await commandOf(setup, text);
  const name = command?.fields.agent ?? chosenAgent ?? setup.settings.defaultAgent;
  if (!name) return { command, typed };
  const agents = inEffect(await setup.definitions('agent'));
  const advice = `The agents are: ${agents.map((agent) => agent.name).join(', ')}.`;
  // Claude Code's own agents, such as Explore, are not ours to run.
  const isForeign =
    command?.dialect === 'claude' &&
    command.fields.agent &&
    !agents.some((agent) => agent.name === name);
  return { command, typed, agent: isForeign ? undefined : named(agents, name, 'agent', advice) };
}
