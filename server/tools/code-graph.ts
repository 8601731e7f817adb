import * as z from 'zod/v4';
import { GRAPH_ACTIONS } from '../core/graph.ts';
import type { Tool } from '../core/tool.ts';
import { defineTool, planRead } from './define.ts';
import type { ToolContext } from './tool-context.ts';

export function codeGraphTool({ workspace, askGraph }: ToolContext): Tool | [] {
  if (!askGraph) return [];
  return defineTool({
    name: 'code_graph',
    description:
      'Ask the index of this project. search: rank files for plain words, an error or a stack ' +
      'trace. definition, callers: of a name such as Cart.total, or a hit’s oxagen-graph:// path. ' +
      'outline: of a file’s path.',
    parameters: { action: z.enum(GRAPH_ACTIONS), query: z.string().min(1) },
    readOnly: true,
    async plan({ action, query }) {
      const isOfFile = action === 'outline';
      const place = await workspace.resolve(isOfFile ? query : '.');
      return planRead(
        isOfFile ? place : { ...place, pattern: query },
        (path, { mayRead, signal }) =>
          askGraph({ action, query: isOfFile ? path : query, mayRead, signal }),
      );
    },
  });
}
