import type { ImportRequest, ImportSource, ItemChoice } from '../../../server/protocol/import.ts';
import { conclude, OPENED, OPENING, perform } from '../actions.ts';
import { type Door, getState, update } from '../state.ts';
import { counted } from '../words.ts';
import { type Place, withFiles, withItem } from './choices.ts';

async function scanSources(sources: ImportSource[] | undefined): Promise<void> {
  const { scan } = (await perform('Scanning', 'oxagen/steering/scan', { sources })) ?? {};
  if (scan) update({ scan });
}

export async function enterImport(door: Door): Promise<void> {
  if (getState().task) return;
  update({ door, scan: undefined });
  await scanSources(door.sources);
}

export function leaveImport(): void {
  update({
    door: undefined,
    scan: undefined,
    choices: new Map(),
    wantsCleanup: true,
    problem: undefined,
  });
}

export function scanAgain(): Promise<void> {
  const { scan, door } = getState();
  return scanSources(scan?.repositories.map(({ source }) => source) ?? door?.sources);
}

export function tickFiles(places: Place[], selected: boolean): void {
  update({ choices: withFiles(getState().choices, places, selected) });
}

export async function readAndTick({ repository, file: { path } }: Place): Promise<void> {
  const sources = getState().scan?.repositories.map(({ id, source }) =>
    id === repository.id ? { ...source, alsoRead: [...(source.alsoRead ?? []), path] } : source,
  );
  await scanSources(sources);
  const rescanned = getState().scan?.repositories.find(({ id }) => id === repository.id);
  const file = rescanned?.files.find((each) => each.path === path);
  if (rescanned && file?.items[0]) tickFiles([{ repository: rescanned, file }], true);
}

export function changeItem(place: Place, id: string, change: ItemChoice): void {
  update({ choices: withItem(getState().choices, place, id, change) });
}

export async function openSteeringPr(request: ImportRequest): Promise<void> {
  const { imported } = (await perform(OPENING, 'oxagen/steering/apply', { request })) ?? {};
  if (!imported) return;
  const { proposals, memories, notices } = imported;
  const lines = [
    proposals.length > 0 ? OPENED : 'There was nothing new for a steering PR.',
    ...(memories > 0 ? [`Stored ${counted(memories, 'memory', 'memories')} as waiting.`] : []),
    ...notices,
  ];
  leaveImport();
  await conclude({ lines });
}
