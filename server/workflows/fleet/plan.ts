// Has an agent study the code and split a goal into tasks, and lets the person edit the result.

import { Failure, messageOf } from '../../core/failure.ts';
import { count } from '../../core/text.ts';
import { crewConversationId } from '../../history/store.ts';
import { SCOPE_TOOL } from '../../protocol/engine.ts';
import type { FleetTask } from '../../protocol/fleet.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { SafeguardReached } from '../../runtime/safeguards.ts';
import type { Crew } from '../crew/crew.ts';
import { openRow } from '../crew/row.ts';
import { objectIn } from '../pipeline/answer.ts';
import { estimate } from '../pipeline/scope.ts';
import { planText, tasksInText, tasksOf } from './tasks.ts';

const TRIES = 2;
const PLANNER_STOPPED = {
  code: 'stopped',
  message: 'You stopped the planner.',
  hint: 'No task has started.',
};
const PLANNER = `Plan this goal for several coding agents that work at the same time, each in its own copy of the project. Look at the code first, and change nothing.
Make as few tasks as the goal needs, at most 20, and give each its own files where you can. An agent sees only its own prompt, so say there what to change, where, and how to check it. A task starts from the results of those that it depends on.
End with one JSON object and nothing else:
{"tasks": [{"id": "short-name", "prompt": "…", "dependsOn": ["other-id"]}]}`;

/** So that a person can name them, and edit them as lines. */
function withPlainIds(tasks: FleetTask[]): FleetTask[] {
  const plain = (id: string): string => id.replace(/[\s:(),]+/g, '-');
  return tasks.map((task) => ({
    ...task,
    id: plain(task.id),
    dependsOn: task.dependsOn?.map(plain),
  }));
}

export async function planGoal(turn: Conduct, crew: Crew, goal: string): Promise<FleetTask[]> {
  let fault = '';
  for (let attempt = 1; attempt <= TRIES; attempt++) {
    const conversationId = crewConversationId();
    const row = openRow(turn, { agent: 'planner', prompt: goal, conversationId });
    const { status, problem, answer } = await crew.run({
      conversationId,
      prompt: `${PLANNER}\n${fault && `An earlier plan was refused: ${fault}\n`}\nThe goal:\n${goal}`,
      isReadonly: true,
      settings: { pipeline: false },
      onEvent: row.onEvent,
    });
    try {
      const tasks = tasksOf(withPlainIds(tasksOf(objectIn(answer))));
      row.end({ status: 'ok', summary: count(tasks.length, 'task'), text: planText(tasks) });
      return tasks;
    } catch (error) {
      fault = messageOf(error);
      row.end({ status: 'error', summary: 'no plan', text: problem?.message ?? fault });
    }
    turn.signal.throwIfAborted();
    if (problem) throw status === 'stopped' ? new SafeguardReached(problem) : new Failure(problem);
    if (status === 'stopped') throw new SafeguardReached(PLANNER_STOPPED);
  }
  turn.notify(`The planner gave no usable plan, so the goal is one task. ${fault}`);
  return [{ id: 'goal', prompt: goal }];
}

/** Undefined when the person cancels. Words that are no plan are a new goal. */
export async function confirmPlan(
  turn: Conduct,
  crew: Crew,
  planned: FleetTask[],
): Promise<FleetTask[] | undefined> {
  const { confirm, gate, parts, signal } = turn;
  if (!confirm) return planned;
  let tasks = planned;
  let prompt = planText(tasks);
  let fault = '';
  for (;;) {
    const each = await estimate(turn);
    const preview = {
      kind: 'scope',
      prompt,
      model: parts.model.slug,
      estimateUsd: each && each * tasks.length,
    } as const;
    const reason = fault || 'Once started, the agents edit and run commands without asking.';
    const callId = `own_${gate.log.entries.at(-1)?.id}`;
    gate.log.append({ type: 'call', callId, tool: SCOPE_TOOL, input: { question: 'the plan' } });
    const { allow, note = prompt } = await confirm(
      { callId, tool: SCOPE_TOOL, reason, preview },
      signal,
    );
    const summary = allow ? (note === prompt ? 'confirmed' : 'edited') : 'cancelled';
    gate.log.append({
      type: 'tool-result',
      callId,
      status: allow ? 'ok' : 'interrupted',
      summary,
      text: '',
    });
    if (!allow) return undefined;
    if (note === planText(tasks)) return tasks;
    try {
      const edited = tasksInText(note);
      if (edited) return edited;
    } catch (error) {
      [prompt, fault] = [note, messageOf(error)];
      continue;
    }
    tasks = await planGoal(turn, crew, note);
    [prompt, fault] = [planText(tasks), ''];
  }
}
