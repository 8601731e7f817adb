import * as z from 'zod/v4';
import { shorten } from '../core/text.ts';
import type { Tool } from '../core/tool.ts';
import { defineTool } from './define.ts';

export function askUserTool(): Tool {
  return defineTool({
    name: 'ask_user',
    description: 'Ask the user a question that only they can answer, and wait.',
    parameters: {
      question: z.string().min(1),
      options: z.array(z.string()).max(8).optional().describe('Answers to pick from'),
    },
    readOnly: true,
    needsPerson: true,
    async plan({ question, options = [] }) {
      const preview = { kind: 'question', question, options } as const;
      return {
        actions: [],
        prepare: async () => ({
          preview,
          async run({ ask }) {
            const answer = (await ask(preview))?.trim();
            if (answer)
              return {
                status: 'ok',
                text: `The user answered: ${answer}`,
                summary: shorten(answer, 60),
              };
            return {
              status: 'ok',
              text: 'The user gave no answer. Use your judgement.',
              summary: 'skipped',
            };
          },
        }),
      };
    },
  });
}
