import type { Tool } from '../core/tool.ts';
import { bashTool } from './bash.ts';
import { editFileTool } from './edit-file.ts';
import { globTool } from './glob.ts';
import { grepTool } from './grep.ts';
import { listDirTool } from './list-dir.ts';
import { readFileTool } from './read-file.ts';
import type { ToolContext } from './tool-context.ts';
import { writeFileTool } from './write-file.ts';

const FACTORIES = [
  readFileTool,
  listDirTool,
  globTool,
  grepTool,
  editFileTool,
  writeFileTool,
  bashTool,
];

export const builtInTools = (context: ToolContext): Tool[] =>
  FACTORIES.map((create) => create(context));
