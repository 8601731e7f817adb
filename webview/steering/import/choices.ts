// What the person has changed of a scan, and what that adds up to.
import type {
  FileChoice,
  ImportItem,
  ImportRequest,
  ItemChoice,
  Scan,
  ScannedFile,
  ScannedRepository,
} from '../../../server/protocol/import.ts';
import { type Force, LOADS, type Load, tokensOf } from '../../../server/protocol/steering.ts';

/** The hash is in the key, so a new scan keeps the choices on unchanged files, and no others. */
export type Choices = ReadonlyMap<string, FileChoice>;

export interface Place {
  repository: ScannedRepository;
  file: ScannedFile;
}

export type ChosenItem = ImportItem & ItemChoice;

export interface Tally {
  files: number;
  items: number;
  /** Of always-on text. */
  tokens: number;
  /** Ticked conflicts that have no choice yet. */
  undecided: number;
}

const keyOf = ({ repository, file }: Place): string =>
  `${repository.id}\n${file.path}\n${file.hash}`;

const defaults = new WeakMap<ScannedFile, FileChoice>();

export function choiceAt(choices: Choices, place: Place): FileChoice {
  const { file } = place;
  const unchanged = defaults.get(file) ?? {
    path: file.path,
    hash: file.hash,
    selected: file.selected,
  };
  defaults.set(file, unchanged);
  return choices.get(keyOf(place)) ?? unchanged;
}

export const chosenItem = (choice: FileChoice, item: ImportItem): ChosenItem => ({
  ...item,
  ...choice.items?.[item.id],
});

export function withFiles(choices: Choices, places: Place[], selected: boolean): Choices {
  const next = new Map(choices);
  for (const place of places) next.set(keyOf(place), { ...choiceAt(choices, place), selected });
  return next;
}

/** Ticking an item ticks its file, but not the file's other items. */
export function withItem(choices: Choices, place: Place, id: string, change: ItemChoice): Choices {
  const choice = choiceAt(choices, place);
  const ticksFile = !choice.selected && change.selected === true;
  const items = { ...choice.items };
  if (ticksFile)
    for (const other of place.file.items) items[other.id] = { ...items[other.id], selected: false };
  items[id] = { ...items[id], ...change };
  const selected = choice.selected || ticksFile;
  return new Map(choices).set(keyOf(place), { ...choice, selected, items });
}

const isStrong = (force?: Force): boolean => force === 'must' || force === 'should';

/** Without those under which the record would never reach a run. */
export const loadsOf = ({ force, appliesTo = [] }: ChosenItem): Load[] =>
  LOADS.filter((load) =>
    load === 'always' ? isStrong(force) : load !== 'match' || appliesTo.length > 0,
  );

/** A new kind or force, with a load that still fits. */
export function reweighed(item: ChosenItem, change: ItemChoice): ItemChoice {
  const isStranded = item.load === 'always' && !isStrong(change.force);
  return isStranded ? { ...change, load: 'relevant' } : change;
}

const isAlwaysOn = ({ type, load, force }: ChosenItem): boolean =>
  type === 'record' && load === 'always' && isStrong(force);

interface FileTally extends Tally {
  /** The `path:line` of each statement of this scan that one of the file's replaces. */
  replaced: string[];
  /** The same, of the other side of each undecided conflict. */
  rivals: string[];
}

/** Kept, so that a key press in one file doesn't weigh ten thousand others again. */
const tallies = new WeakMap<FileChoice, { file: ScannedFile; tally: FileTally }>();

export function tallyOfFile(file: ScannedFile, choice: FileChoice): FileTally {
  const known = tallies.get(choice);
  if (known?.file === file) return known.tally;
  const files = Number(choice.selected);
  const tally: FileTally = { files, items: 0, tokens: 0, undecided: 0, replaced: [], rivals: [] };
  for (const scanned of choice.selected ? file.items : []) {
    const item = chosenItem(choice, scanned);
    if (!item.selected || item.resolution === 'keep') continue;
    tally.items++;
    if (isAlwaysOn(item)) tally.tokens += tokensOf(item.text);
    if (item.conflictsWith && !item.resolution) tally.undecided++;
    if (item.conflictsWith?.isPublished !== false) continue;
    if (item.resolution === 'replace') tally.replaced.push(item.conflictsWith.source);
    if (!item.resolution) tally.rivals.push(item.conflictsWith.source);
  }
  tallies.set(choice, { file, tally });
  return tally;
}

/** The items that a tally counts, of those at some places written as `path:line`. */
function countedAt(
  sources: Set<string>,
  repository: ScannedRepository,
  choices: Choices,
): (ChosenItem & { source: string })[] {
  if (sources.size === 0) return [];
  const paths = new Set([...sources].map((source) => source.replace(/:\d+$/, '')));
  return repository.files
    .filter(({ path }) => paths.has(path))
    .flatMap((file) => {
      const choice = choiceAt(choices, { repository, file });
      return (choice.selected ? file.items : [])
        .filter(({ line }) => sources.has(`${file.path}:${line}`))
        .map((item) => ({ ...chosenItem(choice, item), source: `${file.path}:${item.line}` }))
        .filter(({ selected, resolution }) => selected && resolution !== 'keep');
    });
}

/** A conflict whose other side is unticked needs no choice. */
export function undecidedAt(choices: Choices, place: Place): number {
  const { undecided, rivals } = tallyOfFile(place.file, choiceAt(choices, place));
  const counted = countedAt(new Set(rivals), place.repository, choices);
  const standing = new Set(counted.map(({ source }) => source));
  return undecided - rivals.filter((source) => !standing.has(source)).length;
}

export function tallyOf({ repositories }: Scan, choices: Choices): Tally {
  const sum: Tally = { files: 0, items: 0, tokens: 0, undecided: 0 };
  for (const repository of repositories) {
    const replaced = new Set<string>();
    for (const file of repository.files) {
      const tally = tallyOfFile(file, choiceAt(choices, { repository, file }));
      sum.files += tally.files;
      sum.items += tally.items;
      sum.tokens += tally.tokens;
      if (tally.undecided > 0) sum.undecided += undecidedAt(choices, { repository, file });
      for (const source of tally.replaced) replaced.add(source);
    }
    for (const item of countedAt(replaced, repository, choices)) {
      sum.items--;
      if (isAlwaysOn(item)) sum.tokens -= tokensOf(item.text);
    }
  }
  return sum;
}

export function requestOf(scan: Scan, choices: Choices, wantsCleanup: boolean): ImportRequest {
  const repositories = scan.repositories.map((repository) => ({
    source: repository.source,
    files: repository.files.map((file) => choiceAt(choices, { repository, file })),
  }));
  return { repositories, cleanup: wantsCleanup && scan.offersCleanup };
}
