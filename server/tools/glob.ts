import * as z from 'zod/v4';
import type { Tool } from '../core/tool.ts';
import { defineTool, planRead } from './define.ts';
import { globMatcher, listingResult } from './listing.ts';
import type { ToolContext } from './tool-context.ts';

const MOST_FILES = 300;

export function globTool({ workspace }: ToolContext): Tool {
  return defineTool({
    name: 'glob',
    description: 'Find files by name, such as *.test.ts or src/**/*.{c,h}. Skips ignored files.',
    parameters: {
      pattern: z.string().min(1),
      path: z.string().optional().describe('Folder to search; default: the workspace'),
    },
    readOnly: true,
    async plan({ pattern, path = '.' }) {
      const place = { ...(await workspace.resolve(path)), pattern };
      return planRead(place, async (folder, { signal, mayList }) => {
        const matches = await globMatcher(pattern, [folder, workspace.root]);
        const found: string[] = [];
        const visit = (file: string): boolean => {
          if (matches(file) && mayList(file)) found.push(file);
          return true;
        };
        await workspace.walk(folder, visit, signal);
        return listingResult({
          rows: found.sort().slice(0, MOST_FILES).map(workspace.display),
          total: found.length,
          noun: ['file', 'files'],
          more: 'Narrow the pattern or the path to see others.',
          none: 'To look in an ignored or outside folder, give it as path.',
        });
      });
    },
  });
}
