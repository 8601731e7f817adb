import * as z from 'zod/v4';
import { withoutCrlf } from '../core/text.ts';
import { type Tool, ToolError } from '../core/tool.ts';
import { defineTool } from './define.ts';
import { planChange } from './editing/file-change.ts';
import { lineEndOf, occurrences, rewriteLines } from './editing/lines.ts';
import type { ToolContext } from './tool-context.ts';

/** A file this short may be replaced unread: the diff in the log shows all that it held. */
const FEW_LINES = 10;

export function writeFileTool(context: ToolContext): Tool {
  return defineTool({
    name: 'write_file',
    description:
      'Create a file and its folders, or replace all of one. Give the complete content. ' +
      'Use edit_file to change part of a file.',
    parameters: { path: z.string(), content: z.string() },
    readOnly: false,
    plan: ({ path, content }) =>
      planChange(context, path, ({ name, text: actual, isStale, isKnown }) => {
        if (actual === undefined) return { text: content, report: `Created ${name}.` };
        if (isStale) {
          throw new ToolError(
            `${name} has changed since you read it, so nothing was written. Read it again.`,
          );
        }
        if (!isKnown && occurrences(actual, '\n') > FEW_LINES) {
          throw new ToolError(
            `${name} already exists and you have not read it, so nothing was written. Read it first.`,
          );
        }
        // The file keeps its own byte order mark and line ends.
        const text = rewriteLines({
          actual,
          before: withoutCrlf(actual),
          after: withoutCrlf(content.replace(/^\uFEFF/, '')),
          lineEnd: lineEndOf(actual) ?? lineEndOf(content) ?? '\n',
        });
        const unchanged = `${name} already has this text. To change its line ends or encoding, use bash.`;
        return { text, report: text === actual ? unchanged : `Wrote ${name}.` };
      }),
  });
}
