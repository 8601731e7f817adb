import type { Definition, Fields } from './definition.ts';

const agent = (name: string, fields: Fields, body = ''): Definition => ({
  kind: 'agent',
  name,
  body,
  fields,
  dialect: 'oxagen',
  scope: 'built-in',
  lineOf: () => 1,
});

export const builtInAgents = (): Definition[] => [
  agent('build', { description: 'Reads, edits and runs commands.' }),
  agent(
    'plan',
    {
      description: 'Studies the code and proposes a plan, changing nothing.',
      permissionMode: 'plan',
    },
    'You plan a change without making it. Study the code, then give numbered steps that name the ' +
      'files to change, the risks, and how to check the result.',
  ),
];
