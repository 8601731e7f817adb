// Reads sources into drafts, and decides what starts ticked. Scanning and importing both do this.
import type { Role } from '../config/steering/harness-files.ts';
import type { Published } from '../config/steering/published.ts';
import { readableMemories } from '../history/memories.ts';
import type { Becomes, ImportSource, ScannedFile } from '../protocol/import.ts';
import type { Reading } from './files/draft.ts';
import type { FileReading } from './files/read.ts';
import { isLinked } from './links.ts';
import { type History, historyOf, itemDigest, stateOf } from './manifest.ts';
import { markNamesakes } from './namesakes.ts';
import { Rivals } from './rivals.ts';
import { type Found, findFiles, fixtureFolderOf, hashOf } from './sources/find.ts';
import { openTree, type SourceTree } from './sources/tree.ts';
import type { Steering } from './steering.ts';

const BECOMES: Record<Role, Becomes> = {
  instructions: 'records',
  personal: 'memories',
  rule: 'record',
  skill: 'skill',
  command: 'skill',
  subagent: 'skill',
  modes: 'skill',
  settings: 'policies',
  mcp: 'servers',
  hooks: 'nothing',
};

export interface SurveyedFile {
  found: Found;
  scanned: ScannedFile;
  /** Absent for a link, and for a fixture that nobody ticked. */
  reading?: FileReading;
}

export interface Survey {
  source: ImportSource;
  tree: SourceTree;
  history: History;
  isLinked: boolean;
  files: SurveyedFile[];
}

/** Whose memories a personal file becomes: a project's, or with none everyone's on this machine. */
export const memoryHomeOf = (tree: SourceTree): string | undefined =>
  tree.ids.length > 0 ? tree.folder : undefined;

function untick({ drafts }: Reading, isMeant: (text: string) => boolean, reason: string): void {
  for (const { item } of drafts)
    if (item.selected && isMeant(item.text)) Object.assign(item, { selected: false, reason });
}

function whyUnticked({ found, reading, scanned }: SurveyedFile): string | null {
  const { state, items, leftOut } = scanned;
  if (found.target) return `Skipped: it is a symbolic link to ${found.target}.`;
  if (!reading) return `It is under ${fixtureFolderOf(found)}/, so it was not read.`;
  if (state === 'imported') return 'It has not changed since the import.';
  if (state === 'skipped') return 'It was skipped in an earlier import.';
  if (items.some(({ selected }) => selected)) return null;
  const reasons = new Set((items.length > 0 ? items : leftOut).map(({ reason }) => reason));
  if (reasons.size === 1) return [...reasons][0] ?? null;
  return items.length > 0 ? 'None of its items starts ticked.' : 'It gives nothing to import.';
}

function describe(found: Found, reading: SurveyedFile['reading'], history: History): ScannedFile {
  const { entry, harness, role, target } = found;
  const items = reading?.drafts.map(({ item }) => item) ?? [];
  const hash = hashOf(found);
  let becomes = target ? 'nothing' : BECOMES[role];
  if (becomes === 'records' && items[0]?.id === 'file') becomes = 'record';
  if (role === 'settings' && items[0] && items.every(({ type }) => type === 'server'))
    becomes = 'servers';
  return {
    path: entry.path,
    hash,
    harness,
    becomes,
    state: stateOf(hash, history.files.get(entry.path)),
    selected: false,
    reason: null,
    isUnread: (!reading && !target) || undefined,
    items,
    leftOut: reading?.leftOut ?? [],
  };
}

async function readFiles(
  tree: SourceTree,
  history: History,
  alsoRead: string[],
): Promise<SurveyedFile[]> {
  const all = await findFiles(tree);
  const asked = new Set(alsoRead);
  const isRead = (found: Found): boolean =>
    !found.target && (!fixtureFolderOf(found) || asked.has(found.entry.path));
  const entries = all.filter(isRead).flatMap(({ entry, companions }) => [entry, ...companions]);
  // The readers load while git works.
  const [contents, { readFound }] = await Promise.all([
    tree.read(entries),
    import('./files/read.ts'),
  ]);
  const bytes = new Map(entries.map((entry, index) => [entry, contents[index] as Buffer]));
  const files: SurveyedFile[] = [];
  for (const found of all) {
    const reading = isRead(found)
      ? await readFound(found, tree.ids[0], (entry) => bytes.get(entry) as Buffer)
      : undefined;
    files.push({ found, reading, scanned: describe(found, reading, history) });
  }
  return files;
}

export async function survey(
  steering: Steering,
  published: Published | undefined,
  sources: ImportSource[],
): Promise<Survey[]> {
  const rivals = new Rivals(published?.records ?? []);
  const servers = new Map<string, string>();
  const surveys: Survey[] = [];
  for (const source of sources) {
    const tree = await openTree(source, steering);
    // Two folders of a workspace may be one repository.
    if (tree.ids[0] && surveys.some((done) => done.tree.ids[0] === tree.ids[0])) continue;
    const history = historyOf(published, tree.ids);
    const files = await readFiles(tree, history, source.alsoRead ?? []);
    for (const file of files) {
      const { reading, scanned, found } = file;
      const isExcluded = source.excluded?.includes(scanned.path);
      const declined = history.files.get(scanned.path)?.declined ?? [];
      if (reading && declined.length > 0)
        untick(
          reading,
          (text) => declined.includes(itemDigest(text)),
          'It was turned down before.',
        );
      if (reading && found.role === 'personal') {
        const known = new Set(readableMemories(memoryHomeOf(tree)).map(({ text }) => text));
        untick(reading, (text) => known.has(text), 'It is a memory already.');
      } else if (reading?.settings)
        markNamesakes(reading, published, isExcluded ? new Map() : servers);
      else if (reading && !isExcluded) rivals.compare(reading.drafts, scanned, tree.ids);
      scanned.reason = whyUnticked(file) ?? (isExcluded ? 'It is excluded.' : null);
      scanned.selected = scanned.reason === null;
    }
    surveys.push({ source, tree, history, files, isLinked: isLinked(published, tree) });
  }
  return surveys;
}
