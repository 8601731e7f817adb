// The Ralph loop is one turn: it works through a PRD, with a turn of its own for each try at a story.
import type { Prd, Story } from '../../config/generated/prd.js';
import { misuse } from '../../core/failure.ts';
import { shorten } from '../../core/text.ts';
import type { TurnEnd } from '../../protocol/log.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { askToRun } from '../crew/ask.ts';
import { Crew } from '../crew/crew.ts';
import { LoopFiles } from './files.ts';
import { planPrd, storiesText } from './plan.ts';
import { attemptStory, progressEntry } from './story.ts';
import { fingerprintOf, PassWatch } from './watch.ts';

const MOST_TRIES = 3;
const TO_RESUME = '/ralph, or oxagen --ralph, with no task goes on with it.';

export interface RalphRequest {
  /** Empty to go on with the PRD that is there. */
  task: string;
  /** Without it, the task is planned. */
  prd?: Prd;
  /** The person has agreed that it runs without asking. */
  isConfirmed?: boolean;
}

const openStories = ({ stories }: Prd): Story[] => stories.filter(({ passes }) => !passes);
const askedBy = (prd?: Prd): string | undefined => prd?.stories.map(fingerprintOf).join();

/** Throws unless the mode lets a loop start. */
export function checkMode({ parts, confirm }: Conduct, isConfirmed?: boolean): void {
  if (parts.mode() === 'readonly')
    throw misuse(
      'The Ralph loop changes files, and the mode is readonly.',
      'Choose another mode, or only plan with /plan.',
    );
  if (['ask', 'auto-edit'].includes(parts.mode()) && !confirm && !isConfirmed)
    throw misuse(
      `The Ralph loop asks nothing, and the mode is ${parts.mode()}.`,
      'Add --yes to start it.',
    );
}

class Loop {
  private readonly crew: Crew;
  private readonly files: LoopFiles;
  private readonly watch: PassWatch;
  /** The stories as they were when it began, with what has passed since. */
  private prd?: Prd;
  private readonly remarks: string[] = [];

  constructor(private readonly turn: Conduct) {
    this.crew = new Crew(turn);
    this.files = new LoopFiles(turn);
    this.watch = new PassWatch(this.files);
  }

  private async settle(judged?: Story): Promise<void> {
    const unearned = await this.watch.settle(judged);
    if (unearned.length > 0)
      this.turn.notify(
        `Marked as passing without the judge, and set back: ${unearned.join(', ')}.`,
      );
  }

  /** Whether the request is for the PRD that is there. Throws rather than pass over one that is unfinished. */
  private resumes(stored: Prd, { task, prd }: RalphRequest): boolean {
    if (prd ? askedBy(prd) === askedBy(stored) : [stored.task, stored.title, ''].includes(task))
      return true;
    if (openStories(stored).length === 0) return false;
    const { name } = this.files;
    if (prd || stored.task !== undefined)
      throw misuse(
        `${name} is not finished: ${shorten(stored.title ?? stored.task ?? 'it has open stories', 200)}.`,
        `${TO_RESUME} For a new task, move or delete that file.`,
      );
    // Oculus is given a task every time, and doesn't record the one that its PRD is for.
    const remark = `${name} was there and unfinished, so its stories are the work. Your text is only background for them.`;
    this.turn.notify(remark);
    this.remarks.push(remark);
    return true;
  }

  /** Undefined when the person cancels. Their edit of a new plan goes back to the planner. */
  private async confirmed(
    given: Prd,
    isStored: boolean,
    { task, isConfirmed }: RalphRequest,
  ): Promise<Prd | undefined> {
    const { turn, crew, files } = this;
    const asks =
      ['ask', 'auto-edit'].includes(turn.parts.mode()) || turn.setup.settings.confirmScope;
    let prd: Prd | undefined = given;
    let reason = 'Once started, the loop edits and runs commands without asking.';
    while (prd && asks && !isConfirmed && openStories(prd).length > 0) {
      const open = openStories(prd);
      const prompt = storiesText(open);
      const answer = await askToRun(turn, { prompt, reason, turns: open.length });
      if (answer === undefined) return undefined;
      if (isStored) {
        prd = await files.read();
        reason = `These are the stories in ${files.name}. To change them, edit that file.`;
        if (prd && answer === storiesText(openStories(prd))) break;
      } else if (answer === prompt) break;
      else prd = await planPrd(turn, crew, task, answer);
    }
    return prd;
  }

  private halt(remark: string, end: TurnEnd = { status: 'incomplete' }): TurnEnd {
    this.remarks.push(remark);
    return end;
  }

  /** Undefined once the story passes. */
  private async workOn(prd: Prd, story: Story): Promise<TurnEnd | undefined> {
    const { turn, crew, files } = this;
    for (let tries = 1; ; tries++) {
      turn.signal.throwIfAborted();
      turn.safeguards.throwIfReached();
      const progress = await files.progress();
      await this.watch.begin(prd.stories);
      const attempt = await attemptStory(turn, crew, { prd, story, progress });
      const { hasPassed, status, problem, account } = attempt;
      await files.addProgress(progressEntry(story, attempt));
      await this.settle(hasPassed ? story : undefined);
      const stored = await files.read();
      if (askedBy(stored) !== askedBy(prd)) {
        this.prd = stored;
        return this.halt(
          `The stories in ${files.name} were changed while ${story.id} ran. Check that you want that.`,
        );
      }
      story.passes = hasPassed;
      if (hasPassed) return undefined;
      if (status === 'stopped' || status === 'failed') return { status, problem };
      if (status !== 'incomplete') return this.halt(`${story.id}: ${account}`);
      if (tries === MOST_TRIES || (tries > 1 && attempt.files.length === 0))
        return this.halt(`No progress on ${story.id} in ${tries} tries. ${account}`);
    }
  }

  private async work(request: RalphRequest): Promise<TurnEnd> {
    const { turn, crew, files } = this;
    const { task } = request;
    await this.settle();
    const stored = await files.read();
    const resumed = stored && this.resumes(stored, request) ? stored : undefined;
    if (!resumed && !task)
      throw misuse(`There is no ${files.name} to go on with.`, 'Give a task: /ralph TASK.');
    const proposed = resumed ?? request.prd ?? (await planPrd(turn, crew, task));
    const prd = await this.confirmed(proposed, resumed !== undefined, request);
    if (!prd) return this.halt('The loop was cancelled.', { status: 'stopped' });
    checkMode(turn, true);
    if (!resumed) await files.create(prd);
    this.prd = { task, ...prd };
    if (!turn.setup.settings.pipeline)
      turn.notify(
        'The pipeline is off, but a story passes only when the judge agrees, so it runs.',
      );
    for (const story of openStories(prd)) {
      const end = await this.workOn(this.prd, story);
      if (end) return end;
    }
    return { status: 'complete' };
  }

  private report(): string {
    const { prd, remarks, files } = this;
    if (!prd) return remarks.join('\n\n') || 'The loop did not start.';
    const { stories } = prd;
    const open = openStories(prd).length;
    return [
      `${stories.length - open} of ${stories.length} stories in ${files.name} pass.`,
      stories
        .map(({ id, title, passes }) => `- ${id} ${passes ? 'passes' : 'is open'}: ${title}`)
        .join('\n'),
      ...remarks,
      ...(open > 0 ? [TO_RESUME] : []),
    ].join('\n\n');
  }

  async run(request: RalphRequest): Promise<TurnEnd> {
    try {
      return await this.work(request);
    } finally {
      this.watch.release();
      this.crew.report('the Ralph loop', this.report());
    }
  }
}

export async function runRalph(turn: Conduct, request: RalphRequest): Promise<TurnEnd> {
  checkMode(turn, request.isConfirmed);
  return new Loop(turn).run(request);
}
