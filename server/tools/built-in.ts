import type { Tool } from '../core/tool.ts';
import { askUserTool } from './ask-user.ts';
import { bashTool } from './bash.ts';
import { codeGraphTool } from './code-graph.ts';
import { editFileTool } from './edit-file.ts';
import { globTool } from './glob.ts';
import { grepTool } from './grep.ts';
import { listDirTool } from './list-dir.ts';
import { readFileTool } from './read-file.ts';
import { todoTool } from './todo.ts';
import type { ToolContext } from './tool-context.ts';
import { webFetchTool } from './web-fetch.ts';
import { writeFileTool } from './write-file.ts';

const FACTORIES = [
  readFileTool,
  listDirTool,
  globTool,
  grepTool,
  codeGraphTool,
  editFileTool,
  writeFileTool,
  bashTool,
  webFetchTool,
  todoTool,
  askUserTool,
];

export const builtInTools = (context: ToolContext): Tool[] =>
  FACTORIES.flatMap((create) => create(context));
