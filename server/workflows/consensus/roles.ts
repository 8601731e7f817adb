// The three who must agree. Each answer comes from a fresh agent that may read the code.
import type { Prd } from '../../config/generated/prd.js';
import { count, isRecord, shorten } from '../../core/text.ts';
import type { FleetTask } from '../../protocol/fleet.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { askAgent } from '../crew/ask.ts';
import type { Crew } from '../crew/crew.ts';
import { planText, tasksOf } from '../fleet/tasks.ts';
import { textsOf } from '../pipeline/answer.ts';
import { newPrd } from '../ralph/plan.ts';
import { criteriaText } from '../ralph/story.ts';

const PLANNER = `You are the planner. Study the code, change nothing, and plan the task. An architect and a critic will review the plan; answer every objection that they have made.
Make as few tasks as it needs, at most 20. Each is done by an agent that sees only its own prompt, so say there what to change and where. Write criteria that a diff or a command can show.
End with one JSON object and nothing else:
{"plan": "the approach and its risks, in Markdown", "tasks": [{"id": "short-name", "title": "…", "prompt": "…", "dependsOn": ["other-id"], "acceptanceCriteria": ["…"]}]}`;
const VERDICT = `Change nothing. End with one JSON object and nothing else:
{"verdict": "APPROVE" if the plan can be carried out as it is, "ITERATE" if it needs changes, or "REJECT" if the approach is wrong, "reasons": [each in a sentence]}`;
const REVIEWERS = {
  architect: `You are the architect. Check this plan against the code. Give the strongest objection to it, and the trade-offs against the best other approach. ${VERDICT}`,
  critic: `You are the critic, and have the last word. Check against the code that this plan does the whole task, that its criteria can be checked, and that the architect's objections are met or mistaken. ${VERDICT}`,
};
const VERDICTS = ['approve', 'iterate', 'reject'] as const;
const LONGEST_REMARK = 1000;

export interface Draft {
  approach: string;
  /** The same work, for a fleet and for a Ralph loop. */
  tasks: FleetTask[];
  stories: Prd['stories'];
}

export interface Review {
  role: keyof typeof REVIEWERS;
  verdict: (typeof VERDICTS)[number] | 'unreadable';
  reasons: string[];
}

export interface Round {
  turn: Conduct;
  crew: Crew;
  task: string;
  number: number;
}

async function draftOf(fields: Record<string, unknown>): Promise<Draft> {
  const { plan } = fields;
  if (typeof plan !== 'string' || !plan.trim()) throw new Error('It has no "plan".');
  const given = [fields.tasks].flat().filter(isRecord);
  const ordered = tasksOf(fields);
  const { stories } = await newPrd({
    stories: ordered.map(({ id, prompt }) => {
      const own = given.find((each) => String(each.id).trim() === id);
      const { title = id, acceptanceCriteria } = own ?? {};
      return { id, title, description: prompt, acceptanceCriteria };
    }),
  });
  const tasks = ordered.map((task, index) => ({
    ...task,
    prompt: `${task.prompt}\nIt is done when:\n${criteriaText(stories[index]?.acceptanceCriteria ?? [])}`,
  }));
  return { approach: plan.trim(), tasks, stories };
}

const draftText = ({ approach, tasks }: Draft): string => `${approach}\n\n${planText(tasks)}`;

export const reviewText = ({ role, verdict, reasons }: Review): string =>
  `The ${role} (${verdict}): ${reasons.join(' ') || 'No reason was given.'}`;

function briefOf(role: string, task: string, draft: Draft | undefined, reviews: Review[]): string {
  return [
    role,
    `The task:\n${task}`,
    draft && `The plan so far:\n${draftText(draft)}`,
    ...reviews.map(reviewText),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function makeDraft(
  { turn, crew, task, number }: Round,
  earlier: Draft | undefined,
  reviews: Review[],
): Promise<Draft> {
  return askAgent(turn, crew, {
    agent: 'planner',
    subject: `Round ${number}`,
    prompt: briefOf(PLANNER, task, earlier, reviews),
    read: draftOf,
    describe: (draft) => ({ summary: count(draft.tasks.length, 'task'), text: draftText(draft) }),
  });
}

export function review(
  { turn, crew, task, number }: Round,
  role: Review['role'],
  draft: Draft,
  reviews: Review[],
): Promise<Review> {
  return askAgent<Review>(turn, crew, {
    agent: role,
    subject: `Round ${number}`,
    prompt: briefOf(REVIEWERS[role], task, draft, reviews),
    read({ verdict: given, reasons }, answer) {
      // The whole field must be the word: "do not approve" holds it too.
      const word = typeof given === 'string' ? given.trim().toLowerCase() : '';
      const verdict = VERDICTS.find((each) => each === word);
      if (verdict) return { role, verdict, reasons: textsOf(reasons) };
      return { role, verdict: 'unreadable', reasons: textsOf(shorten(answer, LONGEST_REMARK)) };
    },
    describe: (own) => ({ summary: own.verdict, text: criteriaText(own.reasons) }),
  });
}
