// Agents that share a folder think and read side by side, but change files one at a time. Otherwise
// one's edit could overwrite another's, or be recorded as the work of another's command.
import type { Action } from '../core/policy.ts';
import type { CallContext, Tool } from '../core/tool.ts';
import type { Turnstile } from '../core/turnstile.ts';
import type { ToolResult } from '../protocol/log.ts';
import type { RunParts } from './assemble.ts';

async function roleOf(
  actions: Action[],
  { policy }: RunParts,
): Promise<'reader' | 'writer' | undefined> {
  if (actions.some(({ kind }) => kind === 'write')) return 'writer';
  const command = actions.find((action) => action.kind === 'run')?.command;
  if (command === undefined) return undefined;
  return (await policy.onlyReads(command)) ? 'reader' : 'writer';
}

function takingTurns(tool: Tool, turnstile: Turnstile, parts: RunParts): Tool {
  return {
    ...tool,
    async plan(input) {
      const planned = await tool.plan(input);
      const role = await roleOf(planned.actions, parts);
      if (!role) return planned;
      async function prepare(): ReturnType<typeof planned.prepare> {
        const { preview, run } = await planned.prepare();
        const runInTurn = (context: CallContext): Promise<ToolResult> =>
          turnstile.pass(role ?? 'writer', async () => {
            context.signal.throwIfAborted();
            return run(context).finally(parts.workspace.settled);
          });
        return { preview, run: runInTurn };
      }
      return { ...planned, prepare };
    },
  };
}

export function takeTurns(parts: RunParts, turnstile: Turnstile): void {
  // In place, because MCP servers add to the same list.
  for (const [index, tool] of parts.tools.entries())
    parts.tools[index] = takingTurns(tool, turnstile, parts);
}
