import * as z from 'zod/v4';
import { byCodeUnit } from '../core/text.ts';
import type { Tool } from '../core/tool.ts';
import type { SearchHit } from '../core/workspace.ts';
import { defineTool, planRead } from './define.ts';
import { globMatcher, listingResult } from './listing.ts';
import type { ToolContext } from './tool-context.ts';

const MOST_MATCHES = 200;

export function grepTool({ workspace }: ToolContext): Tool {
  return defineTool({
    name: 'grep',
    description:
      'Search file contents with a ripgrep regular expression; start it with (?i) to ignore ' +
      'case. Returns path:line:text. Skips ignored, binary and secret files.',
    parameters: {
      pattern: z.string().min(1),
      path: z.string().optional().describe('File or folder; default: the workspace'),
      glob: z.string().optional().describe('Only files that match, such as *.py'),
    },
    readOnly: true,
    advice: 'Find code with grep and glob, and make independent calls together in one reply.',
    async plan({ pattern, path: given = '.', glob }) {
      const place = { ...(await workspace.resolve(given)), pattern };
      return planRead(place, async (path, { signal, mayRead }) => {
        const isWanted = glob ? await globMatcher(glob, [path, workspace.root]) : () => true;
        const hits: SearchHit[] = [];
        const visit = (hit: SearchHit): boolean => {
          // Even saying that a protected file matched would give its content away.
          if (isWanted(hit.path) && mayRead(hit.path)) hits.push(hit);
          return hits.length <= MOST_MATCHES;
        };
        await workspace.search(pattern, path, visit, signal);
        return listingResult({
          rows: hits
            .slice(0, MOST_MATCHES)
            .sort((a, b) => byCodeUnit(a.path, b.path))
            .map((hit) => `${workspace.display(hit.path)}:${hit.line}:${hit.text}`),
          total: hits.length > MOST_MATCHES ? undefined : hits.length,
          noun: ['match', 'matches'],
          more: 'Narrow the pattern, path or glob to see others.',
          none: 'To search an ignored file or folder, give it as path.',
        });
      });
    },
  });
}
