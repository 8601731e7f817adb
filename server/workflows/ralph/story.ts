// One try at one story: a fresh conversation, which always ends before the judge.
import type { Prd, Story } from '../../config/generated/prd.js';
import { cutMiddle, shorten } from '../../core/text.ts';
import { crewConversationId } from '../../history/store.ts';
import type { Entry } from '../../protocol/log.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { netChanges } from '../../runtime/file-diffs.ts';
import type { Crew, Outcome } from '../crew/crew.ts';
import { openRow } from '../crew/row.ts';

const LONGEST_BACKGROUND = 6000;
const LONGEST_PROGRESS = 12_000;
const LONGEST_LEARNING = 2000;
const HOW_TO_WORK = `You do one story of a larger plan; leave the others alone. A judge decides whether it passes, and sees only your diff and your commands with their output. So show each criterion by a command where you can, and all the more if the work is already there. Do not edit prd.json or progress.txt.
End with a short report: what you did, and what later stories should know of this project. They will read it.`;

export interface Attempt extends Outcome {
  hasPassed: boolean;
  files: string[];
  /** The agent's report if it passed, and otherwise why it didn't. */
  account: string;
}

export const criteriaText = (criteria: string[]): string =>
  criteria.map((criterion) => `- ${criterion}`).join('\n');

function requestOf({ id, title, description, acceptanceCriteria }: Story): string {
  return [
    `Story ${id}: ${title}`,
    description,
    `It is done only when the diff or the commands show that each of these acceptance criteria is met:\n${criteriaText(acceptanceCriteria)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Kept apart from the request, so that the judge doesn't read earlier agents' claims as the person's. */
function backgroundOf({ title, task, description }: Prd, progress: string): string {
  const plan = [title, task, description].filter(Boolean).join('\n');
  const learnt = cutMiddle(progress.trim(), LONGEST_PROGRESS);
  return [
    HOW_TO_WORK,
    plan && `The larger plan:\n${cutMiddle(plan, LONGEST_BACKGROUND)}`,
    learnt && `Notes from earlier work, in progress.txt:\n${learnt}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function whyNot({ status, problem, verdict }: Outcome): string {
  if (problem) return problem.message;
  if (!verdict || status === 'stopped') return 'It was stopped.';
  if (verdict.status === 'unverified') return `It could not be judged. ${verdict.reasoning}`;
  const { reasoning, findings, remainingWork } = verdict;
  return [
    `The judge found it not done. ${reasoning}`,
    criteriaText([...findings, ...remainingWork]),
  ]
    .join('\n')
    .trim();
}

export async function attemptStory(
  lead: Conduct,
  crew: Crew,
  { prd, story, progress }: { prd: Prd; story: Story; progress: string },
): Promise<Attempt> {
  const conversationId = crewConversationId();
  const row = openRow(lead, { agent: String(story.id), prompt: story.title, conversationId });
  const changes: Entry[] = [];
  const outcome = await crew.run({
    conversationId,
    prompt: requestOf(story),
    title: `${story.id}: ${story.title}`,
    settings: { pipeline: true },
    async prepare({ context, gate }) {
      // A story is planned already, and is judged however it is worded and whatever changes.
      Object.assign(context.classification ?? {}, { kind: 'simple', asksForChange: true });
      gate.log.append({ type: 'context', source: 'the PRD', text: backgroundOf(prd, progress) });
    },
    onEvent(event) {
      row.onEvent(event);
      if (event.type === 'change') changes.push(event);
    },
  });
  const hasPassed = outcome.status === 'complete' && outcome.verdict?.status === 'complete';
  const account = lead.setup.secrets.mask(hasPassed ? outcome.answer : whyNot(outcome));
  row.end({
    status: hasPassed ? 'ok' : 'error',
    summary: hasPassed ? 'passes' : 'does not pass',
    text: account,
  });
  const files = netChanges(changes).map(({ path }) => lead.parts.workspace.display(path));
  return { ...outcome, hasPassed, files, account: cutMiddle(account, LONGEST_LEARNING) };
}

export function progressEntry({ id }: Story, { hasPassed, account, files }: Attempt): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
  return [
    `## ${id} [${local.toISOString().slice(0, 16).replace('T', ' ')}]`,
    // Only an entry starts with a heading.
    `${hasPassed ? 'Passed.' : 'Not passed.'} ${account.replace(/^(?=#)/gm, ' ')}`,
    ...(files.length > 0 ? [`Files: ${shorten(files.join(', '), LONGEST_LEARNING)}`] : []),
  ].join('\n');
}
