// A fleet's rows come from its stored state, so they are the same whichever process runs it.
import { addCost } from '../../history/tally.ts';
import { type FleetState, isOver, type TaskState, totalCost } from '../../protocol/fleet.ts';
import { sendOrder } from '../../workflows/fleet/store.ts';
import { type Agent, titleFrom } from './turn-fold.ts';

/** `lead` is the turn that runs it, when that is this window's. */
export function fleetRow(folder: string, fleet: FleetState, lead?: Agent): Agent {
  const isRunning = fleet.status === 'running';
  const crew = Map.groupBy(lead?.children ?? [], ({ conversationId }) => conversationId);
  const controls = (task?: string): Pick<Agent, 'message' | 'stop'> => ({
    message: (text) => sendOrder(folder, fleet.id, { task, text }),
    stop: () => sendOrder(folder, fleet.id, { task, cancel: true }),
  });

  function taskRow(task: TaskState): Agent {
    const { id, prompt, status, startedAt, endedAt, model, costUsd, conversationId } = task;
    const turns = crew.get(conversationId) ?? [];
    crew.delete(conversationId);
    const isCutOff = !isRunning && !isOver(task) && status !== 'waiting';
    return {
      id: `${folder}:${fleet.id}:${id}`,
      kind: 'task',
      name: id,
      title: titleFrom(prompt),
      state: isCutOff ? 'interrupted' : status,
      ...(status !== 'waiting' && { startedAt, endedAt }),
      model,
      costUsd,
      folder,
      conversationId,
      ...(isRunning && !isOver(task) && controls(id)),
      children: turns.flatMap(({ children }) => children),
    };
  }

  const tasks = fleet.tasks.map(taskRow);
  // Such as the planner. An agent that settles a conflict is counted in its task.
  const others = [...crew.values()].flat();
  const beforeTasks = others.filter(({ startedAt = 0 }) => startedAt <= fleet.startedAt);
  return {
    id: `${folder}:${fleet.id}`,
    kind: 'fleet',
    name: 'Fleet',
    title: titleFrom(fleet.goal),
    state: fleet.status,
    startedAt: fleet.startedAt,
    endedAt: fleet.endedAt,
    costUsd: beforeTasks.reduce((sum, { costUsd }) => addCost(sum, costUsd), totalCost(fleet)),
    folder,
    conversationId: fleet.conversationId,
    fleetId: fleet.id,
    ...(isRunning && controls()),
    canResume: !isRunning && fleet.status !== 'complete',
    children: [...others, ...tasks],
  };
}
