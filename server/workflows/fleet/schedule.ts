// Runs a fleet's tasks, as many at a time as it may, each once those that it needs are done.

import { problemOf } from '../../core/failure.ts';
import { cutMiddle } from '../../core/text.ts';
import { crewConversationId } from '../../history/store.ts';
import { type FleetOrder, isOver, type TaskState } from '../../protocol/fleet.ts';
import { isFinished } from '../../protocol/log.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { addCostOf, type Crew, type Outcome } from '../crew/crew.ts';
import { openRow } from '../crew/row.ts';
import type { Isolation, Watcher } from './isolation.ts';
import type { OwnedFleet } from './store.ts';

const LONGEST_REPORT = 4000;

const whyNotDone = ({ problem, verdict, status }: Outcome): string =>
  problem?.message ??
  (verdict && status === 'incomplete'
    ? `The judge found it not done: ${[...verdict.findings, ...verdict.remainingWork].join(' ')}`
    : 'It was stopped.');

export class Schedule {
  /** Aborts when the whole fleet is cancelled. */
  readonly stop = new AbortController();
  private readonly controls = new Map<TaskState, { inbox: string[]; stop: AbortController }>();
  private readonly tasks: TaskState[];
  private readonly byId: Map<string, TaskState>;

  constructor(
    private readonly lead: Conduct,
    private readonly crew: Crew,
    private readonly fleet: OwnedFleet,
    private readonly isolation?: Isolation,
  ) {
    const { tasks, only } = fleet.state;
    this.tasks = tasks.filter(({ id }) => only === undefined || id === only);
    for (const task of this.tasks)
      this.controls.set(task, { inbox: [], stop: new AbortController() });
    this.byId = new Map(this.tasks.map((task) => [task.id, task]));
    fleet.listen((order) => this.obey(order));
  }

  private obey(order: FleetOrder): void {
    if ('cancel' in order && order.task === undefined) this.stop.abort();
    for (const [task, { inbox, stop }] of this.controls) {
      if (isOver(task) || (order.task ?? task.id) !== task.id) continue;
      if ('text' in order) inbox.push(order.text);
      else stop.abort();
    }
  }

  private neededBy({ dependsOn = [] }: TaskState): TaskState[] {
    return dependsOn.flatMap((id) => this.byId.get(id) ?? []);
  }

  /** A message that starts with a slash is a command, and anything after it would be its arguments. */
  private promptOf(task: TaskState): string {
    const reports = this.neededBy(task).flatMap(({ id, report }) =>
      report ? `The task "${id}" came before yours, and reported:\n${report}` : [],
    );
    return [task.prompt, ...(task.prompt.startsWith('/') ? [] : reports)].join('\n\n');
  }

  private async work(task: TaskState, watcher: Watcher): Promise<void> {
    const { fleet, isolation } = this;
    const outcome = await this.crew.run({
      ...watcher,
      ...isolation?.placeOf(task),
      conversationId: task.conversationId ?? '',
      prompt: this.promptOf(task),
      title: `${task.id}: ${task.prompt}`,
      isReadonly: fleet.state.isReadonly,
      inbox: this.controls.get(task)?.inbox,
    });
    const isDone = isFinished(outcome.status);
    await isolation?.keep(task, isDone, outcome.edited);
    task.report = cutMiddle(isDone ? outcome.answer : whyNotDone(outcome), LONGEST_REPORT);
    task.status = isDone
      ? 'finished'
      : outcome.status === 'stopped' && !outcome.problem
        ? 'cancelled'
        : 'failed';
    await fleet.save();
  }

  private async merge(task: TaskState, watcher: Watcher): Promise<void> {
    const isMerged = this.fleet.state.only === undefined && task.branch !== undefined;
    const conflicts = (isMerged && (await this.isolation?.integrate(task, watcher))) || [];
    task.status = conflicts.length > 0 ? 'conflict' : 'done';
    if (conflicts.length > 0)
      task.report = `It conflicts with other tasks in ${conflicts.join(', ')}.`;
  }

  private async runTask(task: TaskState): Promise<void> {
    const { fleet, isolation } = this;
    task.conversationId ??= crewConversationId();
    const row = openRow(this.lead, {
      agent: task.id,
      prompt: task.prompt,
      conversationId: task.conversationId,
    });
    const watcher: Watcher = {
      signal: this.controls.get(task)?.stop.signal,
      onEvent(event) {
        row.onEvent(event);
        if (event.type === 'turn') task.model ??= event.model;
        if (event.type !== 'turn' && !('costUsd' in event)) return;
        task.costUsd = addCostOf(task.costUsd === undefined ? 0 : task.costUsd, event);
        // The saves that matter are waited for, and report a failure.
        fleet.save().catch(() => {});
      },
    };
    const isUnworked = task.status !== 'finished';
    Object.assign(
      task,
      { startedAt: Date.now(), endedAt: undefined },
      isUnworked && { status: 'running' },
    );
    try {
      await Promise.all([fleet.save(), isolation?.prepare(task, watcher)]);
      if (isUnworked) await this.work(task, watcher);
      if (task.status === 'finished') await this.merge(task, watcher);
      task.start = undefined;
    } catch (error) {
      task.status = task.status === 'finished' ? 'conflict' : 'failed';
      task.report = problemOf(error).message;
    }
    task.endedAt = Date.now();
    await fleet.save();
    // One whose files could not be committed stays, since they are nowhere else.
    if (!task.start) await isolation?.worktrees.remove(task.id);
    const summary =
      task.status === 'done' || !task.branch
        ? task.status
        : `${task.status}, kept on ${task.branch}`;
    row.end({ status: task.status === 'done' ? 'ok' : 'error', summary, text: task.report ?? '' });
  }

  /** The tasks are in order, so one pass settles what follows from a failure. */
  private nextOf(running: Map<TaskState, unknown>): TaskState | undefined {
    for (const task of this.tasks) {
      if (isOver(task) || running.has(task)) continue;
      const needed = this.neededBy(task);
      const lost = needed.find((each) => isOver(each) && each.status !== 'done');
      if (lost) Object.assign(task, { status: 'skipped', report: `It needs "${lost.id}".` });
      else if (this.controls.get(task)?.stop.signal.aborted && task.status !== 'finished')
        task.status = 'cancelled';
      else if (needed.every(({ status }) => status === 'done')) return task;
    }
    return undefined;
  }

  async run(): Promise<void> {
    const { signal, safeguards } = this.lead;
    const running = new Map<TaskState, Promise<unknown>>();
    try {
      for (;;) {
        const mayStart =
          running.size < this.fleet.state.concurrency && !signal.aborted && !safeguards.reached();
        const task = mayStart ? this.nextOf(running) : undefined;
        if (task)
          running.set(
            task,
            this.runTask(task).finally(() => running.delete(task)),
          );
        else if (running.size > 0) await Promise.race(running.values());
        else return;
      }
    } finally {
      for (const task of running.keys()) this.controls.get(task)?.stop.abort();
      await Promise.allSettled(running.values());
    }
  }
}
