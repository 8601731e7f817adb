import { builtInCommands } from '../config/definitions/built-in.ts';
import { withoutAmpersand } from '../protocol/fleet.ts';
import type { Conduct, Workflow } from '../runtime/conduct.ts';

/** The built-in commands that run other turns rather than the worker. Each loads when it is called. */
const COMMANDS = new Map<string, () => Promise<Workflow>>([
  ['fleet', async () => (await import('./fleet/command.ts')).fleetCommand],
  [
    'ralph',
    async () => {
      const { runRalph } = await import('./ralph/ralph.ts');
      return (turn) => runRalph(turn, { task: turn.typed });
    },
  ],
  [
    'plan',
    async () => {
      const { runConsensus } = await import('./consensus/consensus.ts');
      return (turn) => runConsensus(turn, { task: turn.typed });
    },
  ],
]);

/** A turn with no message goes on with the command of the last one that had a message. */
async function withItsCommand(turn: Conduct): Promise<Conduct> {
  if (turn.text !== undefined) return turn;
  const message = turn.gate.log.entries.findLast((entry) => entry.type === 'user');
  // `--ralph` and `--plan` mean the built-in commands, even if the person has their own.
  const [, name, typed = ''] = /^--(ralph|plan)(?: (.*))?$/s.exec(message?.text ?? '') ?? [];
  if (name)
    return { ...turn, command: builtInCommands().find((each) => each.name === name), typed };
  if (!message?.isCommand) return turn;
  const { select } = await import('../runtime/definitions/selection.ts');
  // The command may have been removed since, and then the worker goes on.
  const selection = await select(turn.setup, message.text, undefined).catch(() => turn);
  return { ...turn, command: selection.command, typed: selection.typed };
}

/** Only in an editor: a script waits for its answer, and the command tells its prompt from piped text. */
function detachedGoal({ text, attachments, context, setup }: Conduct): string | undefined {
  if (!text || !context.editor) return undefined;
  const isDispatched = setup.settings.dispatchMode && attachments.length === 0;
  return withoutAmpersand(text) ?? (isDispatched ? text : undefined);
}

/** What a person's message goes through. */
export const usualWorkflow: Workflow = async (turn, execute) => {
  const asked = await withItsCommand(turn);
  const { command, setup } = asked;
  const own = command?.scope === 'built-in' && (await COMMANDS.get(command.name)?.());
  if (own) return own(asked, execute);
  const goal = command ? undefined : detachedGoal(turn);
  if (goal) return (await import('./fleet/command.ts')).dispatchMessage(turn, goal);
  if (!setup.settings.pipeline && !setup.settings.confirmScope) return execute(turn);
  return (await import('./pipeline/pipeline.ts')).runPipeline(turn, execute);
};
