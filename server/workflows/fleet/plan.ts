// Has an agent study the code and split a goal into tasks, and lets the person edit the result.
import { messageOf, problemOf } from '../../core/failure.ts';
import { count } from '../../core/text.ts';
import type { FleetTask } from '../../protocol/fleet.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { askAgent, askToRun } from '../crew/ask.ts';
import type { Crew } from '../crew/crew.ts';
import { planText, soleTask, tasksInText, tasksOf } from './tasks.ts';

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
  try {
    return await askAgent(turn, crew, {
      agent: 'planner',
      subject: goal,
      prompt: `${PLANNER}\n\nThe goal:\n${goal}`,
      read: (fields) => tasksOf(withPlainIds(tasksOf(fields))),
      describe: (tasks) => ({ summary: count(tasks.length, 'task'), text: planText(tasks) }),
    });
  } catch (error) {
    if (problemOf(error).code !== 'no-plan') throw error;
    turn.notify(`${messageOf(error)} The goal is therefore one task.`);
    return [soleTask(goal)];
  }
}

/** Undefined when the person cancels. Words that are no plan are a new goal. */
export async function confirmPlan(
  turn: Conduct,
  crew: Crew,
  planned: FleetTask[],
): Promise<FleetTask[] | undefined> {
  let tasks = planned;
  let prompt = planText(tasks);
  let fault = '';
  for (;;) {
    const reason = fault || 'Once started, the agents edit and run commands without asking.';
    const note = await askToRun(turn, { prompt, reason, turns: tasks.length });
    if (note === undefined) return undefined;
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
