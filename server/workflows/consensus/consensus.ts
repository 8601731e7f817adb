// Consensus planning is one turn: a planner, an architect and a critic go round until the critic approves.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Prd } from '../../config/generated/prd.js';
import { Failure } from '../../core/failure.ts';
import { count } from '../../core/text.ts';
import { DEFAULT_CONCURRENCY, type FleetOptions, type FleetTask } from '../../protocol/fleet.ts';
import type { TurnEnd } from '../../protocol/log.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { dataFolder } from '../../workspace/places.ts';
import { safeWrite } from '../../workspace/safe-write.ts';
import { askPerson } from '../crew/ask.ts';
import { Crew } from '../crew/crew.ts';
import { checkMode, runRalph } from '../ralph/ralph.ts';
import { criteriaText } from '../ralph/story.ts';
import { type Draft, makeDraft, type Review, review, reviewText } from './roles.ts';

const MOST_ROUNDS = 5;
const SOURCE = 'consensus planning';
const SEQUELS = new Map<string, Sequel>([
  ['Fleet', 'fleet'],
  ['Ralph loop', 'ralph'],
]);

type Sequel = 'fleet' | 'ralph';

/** As it is stored. The names with an underscore are Oculus's. */
export interface Consensus {
  file: string;
  task: string;
  converged: boolean;
  rounds: number;
  final_plan: string;
  dissenter_reasons: string[];
  tasks: FleetTask[];
  stories: Prd['stories'];
}

export interface ConsensusRequest {
  task: string;
  /** What starts if the plan is approved. Without it, a person who is there is asked. */
  sequel?: Sequel;
  fleet?: FleetOptions;
  /** The person has agreed that the loop runs without asking. */
  isConfirmed?: boolean;
  onResult?(result: Consensus): void;
}

async function deliberate(turn: Conduct, crew: Crew, task: string): Promise<Consensus> {
  let draft: Draft | undefined;
  let reviews: Review[] = [];
  for (let number = 1; ; number++) {
    const round = { turn, crew, task, number };
    draft = await makeDraft(round, draft, reviews);
    const architect = await review(round, 'architect', draft, []);
    const critic = await review(round, 'critic', draft, [architect]);
    reviews = [architect, critic];
    const converged = critic.verdict === 'approve';
    if (!converged && number < MOST_ROUNDS) continue;
    return {
      file: join(dataFolder(turn.context.root), 'plans', `${randomBytes(4).toString('hex')}.json`),
      task,
      converged,
      rounds: number,
      final_plan: draft.approach,
      dissenter_reasons: reviews.filter(({ verdict }) => verdict !== 'approve').map(reviewText),
      tasks: draft.tasks,
      stories: draft.stories,
    };
  }
}

function standingOf({ converged, rounds, dissenter_reasons: dissent }: Consensus): string {
  const outcome = converged ? 'converged' : 'did not converge';
  const objections = dissent.length > 0 ? `Dissent:\n${criteriaText(dissent)}` : 'Nobody dissents.';
  return `The plan ${outcome} in ${count(rounds, 'round')}. ${objections}`;
}

function reportOf(result: Consensus): string {
  const stories = result.stories.map(
    ({ title, description, acceptanceCriteria }) =>
      `### ${title}\n\n${description}\n\n${criteriaText(acceptanceCriteria)}`,
  );
  const saved = `It is saved as \`${result.file}\`, which \`--tasks\` takes.`;
  return [standingOf(result), result.final_plan, ...stories, saved].join('\n\n');
}

async function plan(turn: Conduct, task: string): Promise<Consensus> {
  const crew = new Crew(turn);
  let report = 'No plan was finished.';
  try {
    const result = await deliberate(turn, crew, task);
    const text = JSON.stringify({ format: 1, ...result }, null, 2);
    await safeWrite(result.file, `${turn.setup.secrets.mask(text)}\n`, 0o600);
    report = reportOf(result);
    return result;
  } finally {
    crew.report(SOURCE, report);
  }
}

async function chosenSequel(turn: Conduct, { converged }: Consensus): Promise<Sequel | undefined> {
  if (turn.parts.mode() === 'readonly') return undefined;
  const question = `${converged ? 'Carry out the plan?' : 'Carry out the plan, though it was not approved?'} A fleet does its tasks at once, and a Ralph loop one by one. Both edit and run commands without asking.`;
  return SEQUELS.get((await askPerson(turn, question, [...SEQUELS.keys(), 'Not now'])) ?? '');
}

export async function runConsensus(turn: Conduct, request: ConsensusRequest): Promise<TurnEnd> {
  const { task, sequel: wanted } = request;
  if (!task)
    throw new Failure({
      code: 'usage',
      message: 'There is no task to plan.',
      hint: 'Use: /plan TASK',
    });
  if (wanted === 'ralph') checkMode(turn, request.isConfirmed);
  const result = await plan(turn, task);
  request.onResult?.(result);
  const sequel = wanted ? result.converged && wanted : await chosenSequel(turn, result);
  if (!sequel) return { status: result.converged ? 'complete' : 'incomplete' };
  // In a terminal, only the last report is printed.
  if (wanted) turn.notify(`${standingOf(result)}\nIt is saved as ${result.file}`);
  if (sequel === 'ralph') {
    const prd = { task, description: result.final_plan, stories: result.stories };
    return runRalph(turn, { task, prd, isConfirmed: request.isConfirmed || !wanted });
  }
  const { runFleet } = await import('../fleet/fleet.ts');
  const usual = { concurrency: DEFAULT_CONCURRENCY, isolate: true, isReadonly: false };
  const agreed = { goal: task, tasks: result.tasks, isConfirmed: !wanted };
  return runFleet(turn, { ...usual, ...request.fleet, ...agreed });
}
