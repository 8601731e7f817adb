// What the page's buttons do.
import type { Problem } from '../../server/protocol/problem.ts';
import type { Progress } from '../../server/protocol/steering.ts';
import { ask } from './link.ts';
import type { Intents, ParamsOf } from './messages.ts';
import { getState, type Report, type State, update } from './state.ts';
import { counted } from './words.ts';

/** Resolves with nothing when the intent failed, and the page then shows why. */
export async function attempt<Name extends keyof Intents>(
  name: Name,
  params: ParamsOf<Name>,
): Promise<Intents[Name]['result'] | undefined> {
  const result = await ask(name, params);
  if (!result.problem) return result;
  update({ problem: result.problem });
  return undefined;
}

/** Like `attempt`, for work that takes a while. A second press meanwhile does nothing. */
export async function perform<Name extends keyof Intents>(
  task: string,
  name: Name,
  params: ParamsOf<Name>,
): Promise<Intents[Name]['result'] | undefined> {
  if (getState().task) return undefined;
  update({ task, problem: undefined, report: undefined });
  const result = await attempt(name, params);
  update({ task: undefined });
  return result;
}

function noteFreshness(list: keyof State['outdated'], problem: Problem | undefined): void {
  update({ outdated: { ...getState().outdated, [list]: problem } });
}

let reloads = 0;

export async function reload(): Promise<void> {
  const mine = ++reloads;
  const { overview = getState().overview, problem } = await ask('oxagen/steering/overview', {});
  if (mine !== reloads) return;
  update({ overview });
  noteFreshness('overview', problem);

  const listed = await ask('oxagen/steering/repositories', {});
  if (mine !== reloads) return;
  update({ repositories: listed.repositories ?? getState().repositories });
  noteFreshness('repositories', listed.problem);
}

/** Shows what is on this machine first, since the remote can be slow or away. */
export async function refresh(): Promise<void> {
  await reload();
  const { progress, problem } = await ask('oxagen/steering/sync', {});
  noteFreshness('remote', problem);
  const report = progress && reportOf(progress);
  if (report && report.lines.length + (report.cleanups?.length ?? 0) > 0) await conclude(report);
}

export async function conclude(report: Report): Promise<void> {
  update({ report });
  await reload();
}

function reportOf({ merged, opened, cleanups, notices }: Progress): Report {
  const lines = [
    ...(merged.length > 0 ? [`Merged ${counted(merged.length, 'steering PR')}.`] : []),
    ...opened.map(({ title }) => `Opened the next steering PR: ${title}`),
    ...notices,
  ];
  return { lines, cleanups };
}

export async function merge(branch: string): Promise<void> {
  const { progress } = (await perform('Merging', 'oxagen/steering/merge', { branch })) ?? {};
  await (progress ? conclude(reportOf(progress)) : reload());
}

export async function close(branch: string): Promise<void> {
  if (await perform('Closing', 'oxagen/steering/close', { branch }))
    await conclude({ lines: ['Closed the steering PR.'] });
}

export async function cleanUp(location: string): Promise<void> {
  const { cleanup } = (await perform('Cleaning up', 'oxagen/steering/cleanUp', { location })) ?? {};
  if (cleanup) await conclude({ lines: [], cleanups: [cleanup] });
}

export const OPENING = 'Opening the steering PR';
export const OPENED = 'Opened a steering PR. Nothing changes for an agent until it is merged.';

/** Resolves with whether the steering PR was opened. */
export async function propose<
  Name extends `oxagen/steering/${'archive' | 'writeSkill' | 'promote'}`,
>(name: Name, params: ParamsOf<Name>): Promise<boolean> {
  const result = await perform(OPENING, name, params);
  if (result) void conclude({ lines: [OPENED] });
  return result !== undefined;
}
