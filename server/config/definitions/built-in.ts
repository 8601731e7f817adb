import type { Definition, Fields } from './definition.ts';

const builtIn =
  (kind: Definition['kind']) =>
  (name: string, fields: Fields, body = ''): Definition => ({
    kind,
    name,
    body,
    fields,
    dialect: 'oxagen',
    scope: 'built-in',
    lineOf: () => 1,
  });

const agent = builtIn('agent');
const command = builtIn('command');

export const builtInCommands = (): Definition[] => [
  command('compact', {
    description: 'Summarise the conversation to free its context.',
    'argument-hint': '[what to keep]',
  }),
  command('fleet', {
    description: 'Plan a goal into tasks, and have several agents do them at once.',
    'argument-hint': '[--concurrency N] [--no-isolate] [--readonly] [--detach] goal | resume [id]',
  }),
  command('plan', {
    description: 'Have a planner, an architect and a critic agree on a plan.',
    'argument-hint': 'task',
  }),
  command('ralph', {
    description: 'Work through a PRD story by story, until the judge passes each.',
    'argument-hint': '[task]',
  }),
  command(
    'init',
    { description: 'Write an AGENTS.md for this project.' },
    'Study this project and write AGENTS.md, or improve the one that is there. Keep it under 60 ' +
      'lines, with only what an engineer could not quickly see: the commands to build, lint and ' +
      'run one test, how the parts fit, and conventions that differ from the usual.',
  ),
];

export const builtInAgents = (): Definition[] => [
  agent('build', { description: 'Reads, edits and runs commands.', mode: 'primary' }),
  agent(
    'plan',
    {
      description: 'Studies the code and proposes a plan, changing nothing.',
      mode: 'primary',
      permissionMode: 'plan',
    },
    'You plan a change without making it. Study the code, then give numbered steps that name the ' +
      'files to change, the risks, and how to check the result.',
  ),
  agent('general', {
    description: 'Does a job of several steps, with all tools.',
    mode: 'subagent',
  }),
  agent(
    'explore',
    {
      description: 'Searches and reads the code to answer a question. Changes nothing.',
      mode: 'subagent',
      permissionMode: 'plan',
    },
    'You find things out in a codebase. Search widely, read only what matters, and stop once you can answer.',
  ),
];

/** Claude Code's names for the agents that we have too. */
export const CLAUDE_AGENTS = new Map([
  ['Explore', 'explore'],
  ['Plan', 'plan'],
  ['general-purpose', 'general'],
]);
