import * as z from 'zod/v4';
import { count } from '../core/text.ts';
import { type Tool, ToolError } from '../core/tool.ts';
import { defineTool, flag } from './define.ts';
import { planChange } from './editing/file-change.ts';
import { replaceText } from './editing/replace.ts';
import type { ToolContext } from './tool-context.ts';

export function editFileTool(context: ToolContext): Tool {
  return defineTool({
    name: 'edit_file',
    description:
      'Replace text in a file. old_string must be copied exactly and match once: include ' +
      'enough of the lines around it.',
    parameters: {
      path: z.string(),
      old_string: z.string().min(1, 'must not be empty; write_file creates a file'),
      new_string: z.string(),
      replace_all: flag.optional().describe('Replace every match'),
    },
    readOnly: false,
    advice:
      'Read a file before you change it. Make the smallest change that fully solves the ' +
      'problem, in the style of the code around it. Fix the cause; never weaken a test to pass it.',
    plan: ({ path, old_string, new_string, replace_all = false }) =>
      planChange(context, path, ({ name, text: before }) => {
        if (before === undefined) {
          throw new ToolError(`${name} does not exist. Find it with glob, or use write_file.`);
        }
        const { text, places, wasLoose } = replaceText(before, old_string, new_string, replace_all);
        if (text === before) {
          throw new ToolError('This edit would change nothing. Check new_string.');
        }
        const how = wasLoose ? ', matching in spite of whitespace and keeping the file’s own' : '';
        return { text, report: `Edited ${name} in ${count(places, 'place')}${how}.` };
      }),
  });
}
