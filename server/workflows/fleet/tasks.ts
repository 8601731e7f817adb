// A plan: as JSON from a file or a model, and as the lines that a person edits.
import { positionFinder } from '../../config/document.ts';
import { parseJsonDocument } from '../../config/json-document.ts';
import { Failure } from '../../core/failure.ts';
import { isRecord } from '../../core/text.ts';
import type { FleetTask } from '../../protocol/fleet.ts';

const MOST_TASKS = 1000;
const NAME_WORDS = 3;
const LONGEST_NAME = 30;
const KEYS = ['id', 'prompt', 'dependsOn'];
const HEAD = /^([^\s:(]+)(?: \(after ([^)]*)\))?:(?: +|$)(.*)/;

const invalid = (
  message: string,
  hint = 'A plan is [{"id": "a", "prompt": "…", "dependsOn": ["b"]}].',
): Failure => new Failure({ code: 'usage', message, hint });

const idOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';

function taskOf(value: unknown, index: number): FleetTask {
  const fields = isRecord(value) ? value : {};
  const id = idOf(fields.id);
  if (!id || id.length > 100)
    throw invalid(`Task ${index + 1} needs an id of up to 100 characters.`);
  if (typeof fields.prompt !== 'string' || !fields.prompt.trim())
    throw invalid(`Task "${id}" has no prompt.`);
  // Passing over a misspelt dependency would start the task too early.
  const stray = Object.keys(fields).find(
    (key) => !KEYS.includes(key) && /^(dep|after|needs|requires)/i.test(key),
  );
  if (stray) throw invalid(`Task "${id}" has "${stray}". Write "dependsOn".`);
  const dependsOn = [...new Set([fields.dependsOn ?? []].flat().map(idOf))];
  return { id, prompt: fields.prompt.trim(), ...(dependsOn.length > 0 && { dependsOn }) };
}

/** Each comes after those that it depends on, and otherwise as it was given. */
function inOrder(tasks: FleetTask[]): FleetTask[] {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const ordered = new Set<FleetTask>();
  const way: string[] = [];
  function visit(task: FleetTask): void {
    if (ordered.has(task)) return;
    if (way.includes(task.id))
      throw invalid(
        `The tasks wait for each other: ${[...way.slice(way.indexOf(task.id)), task.id].join(' → ')}.`,
        'Remove one of those dependencies.',
      );
    way.push(task.id);
    for (const id of task.dependsOn ?? []) {
      const needed = byId.get(id);
      if (!needed)
        throw invalid(
          `Task "${task.id}" depends on "${id}", which is not in the plan.`,
          'Check its spelling.',
        );
      visit(needed);
    }
    way.pop();
    ordered.add(task);
  }
  tasks.forEach(visit);
  return [...ordered];
}

/** Throws what is wrong with it. */
export function tasksOf(value: unknown): FleetTask[] {
  const list = isRecord(value) ? value.tasks : value;
  if (!Array.isArray(list) || list.length === 0) throw invalid('The plan has no tasks.');
  if (list.length > MOST_TASKS)
    throw invalid(`The plan has over ${MOST_TASKS} tasks.`, 'Split it.');
  const tasks = list.map(taskOf);
  const twin = [...Map.groupBy(tasks, ({ id }) => id)].find(([, { length }]) => length > 1);
  if (twin) throw invalid(`Two tasks have the id "${twin[0]}".`, 'Give each its own.');
  return inOrder(tasks);
}

/** A goal as the only task, named by its first words. */
export function soleTask(prompt: string): FleetTask {
  const words = prompt.toLowerCase().match(/\p{L}[\p{L}\p{M}]*/gu) ?? ['task'];
  const id = [...words.slice(0, NAME_WORDS).join('-')].slice(0, LONGEST_NAME).join('');
  return { id, prompt };
}

/** What the file holds. Of the output of `--plan --json`, that is the plan in its last line. */
export function planInFile(name: string, text: string): unknown {
  const last = text.slice(text.trimEnd().lastIndexOf('\n') + 1);
  const isResult = last.startsWith('{"type":"result"');
  const { value, findings } = parseJsonDocument(isResult ? last : text);
  const fault = findings.find(({ severity }) => severity === 'error');
  if (fault)
    throw invalid(`${name}:${positionFinder(text)(fault.range.start).line}: ${fault.message}`);
  return isResult && isRecord(value) ? value.plan : value;
}

export const tasksInFile = (name: string, text: string): FleetTask[] =>
  tasksOf(planInFile(name, text));

export const planText = (tasks: FleetTask[]): string =>
  tasks
    .map(({ id, prompt, dependsOn }) => {
      const after = dependsOn ? ` (after ${dependsOn.join(', ')})` : '';
      return `${id}${after}: ${prompt.replace(/\n(?=.)/g, '\n  ')}`;
    })
    .join('\n\n');

/** Undefined for text that doesn't start as a plan does. */
export function tasksInText(text: string): FleetTask[] | undefined {
  const tasks: FleetTask[] = [];
  for (const line of text.trim().split(/\r?\n/)) {
    const [, id, after, prompt = ''] = HEAD.exec(line) ?? [];
    const last = tasks.at(-1);
    if (id) tasks.push({ id, prompt, dependsOn: after?.split(/\s*,\s*/).filter(Boolean) });
    else if (last) last.prompt += `\n${line.replace(/^ {2}/, '')}`;
    else return undefined;
  }
  return tasksOf(tasks);
}
