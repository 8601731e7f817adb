import * as z from 'zod/v4';
import { formatBytes } from '../core/text.ts';
import type { Tool } from '../core/tool.ts';
import type { CommandResult } from '../core/workspace.ts';
import type { ToolResult } from '../protocol/log.ts';
import { OUTPUT_FILE_BYTES } from '../workspace/processes/command-output.ts';
import { defineTool, flag, wholeNumber } from './define.ts';
import type { ToolContext } from './tool-context.ts';

const DEFAULT_TIMEOUT_MS = 120_000;
const LONGEST_TIMEOUT_MS = 3_600_000;

function endingOf(end: CommandResult['end'], timeoutMs: number): ToolResult {
  switch (end.kind) {
    case 'exit':
      return typeof end.code === 'number'
        ? {
            status: end.code === 0 ? 'ok' : 'error',
            summary: `exit ${end.code}`,
            exitCode: end.code,
            text: `Exit code ${end.code}.`,
          }
        : { status: 'error', summary: end.code, text: `Ended by ${end.code}.` };
    case 'timeout':
      return {
        status: 'error',
        summary: 'timed out',
        text: `Timed out after ${timeoutMs} ms and was ended. Raise timeout_ms, or use background.`,
      };
    case 'stopped':
      return {
        status: 'interrupted',
        summary: 'stopped',
        text: 'Stopping the turn stopped this command.',
      };
    case 'running':
      return {
        status: 'ok',
        summary: 'in the background',
        text: `Still running. End it with: kill -- -${end.pid}`,
      };
  }
}

export function bashTool({ workspace }: ToolContext): Tool {
  return defineTool({
    name: 'bash',
    description:
      `Run a ${workspace.shellName} command in the workspace and get its output and exit code. ` +
      'Each call is a new shell with no input. Long output is cut in the middle.',
    parameters: {
      command: z.string().min(1),
      timeout_ms: wholeNumber
        .min(1)
        .max(LONGEST_TIMEOUT_MS)
        .optional()
        .describe(`Default ${DEFAULT_TIMEOUT_MS}`),
      background: flag.optional().describe('Leave a server or watcher running'),
    },
    readOnly: false,
    advice:
      'After a change, run the project’s own tests or checks with bash and fix what fails. ' +
      'Do not commit, push or discard work unless asked.',
    async plan({ command, timeout_ms: timeoutMs = DEFAULT_TIMEOUT_MS, background = false }) {
      return {
        actions: [{ kind: 'run', command }],
        prepare: async () => ({
          preview: { kind: 'command', command, cwd: workspace.root },
          async run({ signal, onOutput, onBackground }) {
            const options = { timeoutMs, background, signal, onOutput, onBackground };
            const result = await workspace.run(command, options);
            const { end, output, outputFile, remarks = [], brokeRule } = result;
            const ending = endingOf(end, timeoutMs);
            const lines = [
              output.trimEnd(),
              ...[ending.text, ...remarks].map((text) => `[${text}]`),
            ];
            if (outputFile) {
              const most = formatBytes(OUTPUT_FILE_BYTES);
              lines.push(
                `[The output, up to ${most}, is in ${outputFile}. Use grep or read_file.]`,
              );
            }
            const text = lines.filter(Boolean).join('\n');
            return brokeRule && ending.status === 'ok'
              ? { status: 'error', summary: 'changed a guarded file', text, outputFile }
              : { ...ending, text, outputFile };
          },
        }),
      };
    },
  });
}
