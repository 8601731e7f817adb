import type { Workflow } from '../runtime/conduct.ts';

/** The built-in commands that run other turns rather than the worker. Each loads when it is called. */
const COMMANDS = new Map<string, () => Promise<Workflow>>([
  ['fleet', async () => (await import('./fleet/command.ts')).fleetCommand],
]);

/** What a person's message goes through. */
export const usualWorkflow: Workflow = async (turn, execute) => {
  const { command, setup } = turn;
  const own = command?.scope === 'built-in' && (await COMMANDS.get(command.name)?.());
  if (own) return own(turn, execute);
  // A task is only text, and a script waits for its answer.
  const isPlainMessage =
    !command && turn.text && turn.attachments.length === 0 && turn.context.editor;
  if (setup.settings.dispatchMode && isPlainMessage)
    return (await import('./fleet/command.ts')).dispatchMessage(turn);
  if (!setup.settings.pipeline && !setup.settings.confirmScope) return execute(turn);
  return (await import('./pipeline/pipeline.ts')).runPipeline(turn, execute);
};
