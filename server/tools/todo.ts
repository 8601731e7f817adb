import * as z from 'zod/v4';
import type { Tool } from '../core/tool.ts';
import { TODO_STATES } from '../protocol/log.ts';
import { defineTool } from './define.ts';

export function todoTool(): Tool {
  return defineTool({
    name: 'todo',
    description:
      'Show the user your plan for a task of several steps. Send the whole list each time it changes.',
    parameters: {
      items: z.array(z.object({ text: z.string().max(500), status: z.enum(TODO_STATES) })).max(100),
    },
    readOnly: true,
    plan: async ({ items }) => ({
      actions: [],
      prepare: async () => ({
        preview: { kind: 'todo', items },
        async run() {
          const summary = `${items.filter(({ status }) => status === 'done').length} of ${items.length} done`;
          return { status: 'ok', text: `Noted: ${summary}.`, summary };
        },
      }),
    }),
  });
}
