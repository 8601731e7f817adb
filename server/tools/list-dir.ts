import { join } from 'node:path';
import * as z from 'zod/v4';
import type { Tool } from '../core/tool.ts';
import { defineTool, planRead } from './define.ts';
import { listingResult } from './listing.ts';
import type { ToolContext } from './tool-context.ts';

const MOST_ENTRIES = 500;
const SUFFIXES = { file: '', folder: '/', link: '@' };

export function listDirTool({ workspace }: ToolContext): Tool {
  return defineTool({
    name: 'list_dir',
    description: 'List a folder. Folders end in / and links in @.',
    parameters: { path: z.string() },
    readOnly: true,
    async plan(input) {
      return planRead(await workspace.resolve(input.path), async (folder, { mayList }) => {
        const names = (await workspace.list(folder))
          .filter(({ name }) => mayList(join(folder, name)))
          .map(({ name, kind }) => name + SUFFIXES[kind]);
        return listingResult({
          rows: names.sort().slice(0, MOST_ENTRIES),
          total: names.length,
          noun: ['entry', 'entries'],
          more: 'Use glob with a pattern to see others.',
          none: 'The folder is empty.',
        });
      });
    },
  });
}
