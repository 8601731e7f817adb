// Where a new PRD comes from: an agent that studies the code, or a plan in a file.
import { resolve } from 'node:path';
import { readConfigText } from '../../config/config-file.ts';
import type { Prd, Story } from '../../config/generated/prd.js';
import { prdPlaces } from '../../config/places.ts';
import { memberAt } from '../../config/schema.ts';
import { Failure } from '../../core/failure.ts';
import { count } from '../../core/text.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { askAgent } from '../crew/ask.ts';
import type { Crew } from '../crew/crew.ts';
import { planInFile, tasksOf } from '../fleet/tasks.ts';
import { parsePrd } from './files.ts';
import { criteriaText } from './story.ts';

const PLANNER = `Write a PRD for this task. Look at the code first, and change nothing.
Make as few stories as the task needs, at most 20, in the order in which they must be done. Each is done by an agent that starts afresh, so keep it small and say what to change, and where. A judge checks each criterion against the diff and the commands that ran, so write criteria that those can show.
End with one JSON object and nothing else:
{"title": "…", "description": "…", "stories": [{"id": "US-001", "title": "…", "description": "…", "acceptanceCriteria": ["…"]}]}`;

export const storiesText = (stories: Story[]): string =>
  stories
    .map(
      ({ id, title, acceptanceCriteria }) => `${id}: ${title}\n${criteriaText(acceptanceCriteria)}`,
    )
    .join('\n\n');

/** Checked as the file will be. No story passes on a planner's word. */
export async function newPrd(fields: object, path = 'prd.json'): Promise<Prd> {
  const prd = await parsePrd({ ...prdPlaces('')[1], path }, JSON.stringify(fields, null, 2));
  for (const [index, story] of prd.stories.entries())
    Object.assign(story, { priority: story.priority ?? index + 1, passes: false });
  return prd;
}

/** `edit` is what the person made of an earlier plan. */
export function planPrd(turn: Conduct, crew: Crew, task: string, edit?: string): Promise<Prd> {
  const wish = edit ? `\n\nThe user answered an earlier plan with this, which holds:\n${edit}` : '';
  return askAgent(turn, crew, {
    agent: 'planner',
    subject: task,
    prompt: `${PLANNER}\n\nThe task:\n${task}${wish}`,
    read: ({ title, description, stories }) => newPrd({ title, description, task, stories }),
    describe: ({ stories }) => ({
      summary: count(stories.length, 'story', 'stories'),
      text: storiesText(stories),
    }),
  });
}

/** From a consensus plan, which has stories, or from a fleet's tasks. */
export async function prdFromPlanFile(root: string, name: string): Promise<Prd> {
  const stored = await readConfigText(resolve(root, name));
  if (!stored)
    throw new Failure({ code: 'usage', message: `There is no ${name}.`, hint: 'Check its name.' });
  const value = planInFile(name, stored.text);
  const stories =
    memberAt(value, ['stories']) ??
    tasksOf(value).map(({ id, prompt }) => ({ id, title: id, acceptanceCriteria: [prompt] }));
  const task = memberAt(value, ['task']) ?? `The tasks of ${name}`;
  return newPrd({ task, description: memberAt(value, ['final_plan']), stories }, name);
}
