// Picks the tools' files out of a tree, without reading any but its links.
import { posix } from 'node:path';
import { type HarnessFile, harnessFileOf } from '../../config/steering/harness-files.ts';
import { LINK_MODE, type TreeEntry } from '../../workspace/git/tree.ts';
import { digestOf } from '../../workspace/places.ts';
import type { SourceTree } from './tree.ts';

const FIXTURE_FOLDER = /(?:^|\/)(fixtures|tests?|__tests__|examples|node_modules)(?=\/|$)/;
const MOST_LINK_HOPS = 8;

export interface Found extends HarnessFile {
  entry: TreeEntry;
  /** The path at which its tool finds it, which differs behind a link. */
  seenAs: string;
  /** The other files of a skill's folder. */
  companions: TreeEntry[];
  /** Set for a symbolic link. */
  target?: string;
}

/** A command called `test` is no fixture, so only the folders above the tool's own count. */
export const fixtureFolderOf = ({ folder }: Found): string | undefined =>
  FIXTURE_FOLDER.exec(folder)?.[1];

export function hashOf({ entry, companions }: Found): string {
  if (companions.length === 0) return entry.id;
  return digestOf([entry, ...companions].map(({ path, id }) => `${path} ${id}`).join('\n'));
}

/** What a link would be, were it a file, or a folder with the usual files in it. */
function roleOfLink(path: string): HarnessFile | undefined {
  const inside = [
    '',
    '/SKILL.md',
    '/a/SKILL.md',
    '/a.md',
    '/a.instructions.md',
    '/skills/a/SKILL.md',
  ];
  return inside.map((rest) => harnessFileOf(path + rest)).find(Boolean);
}

/** The path from the root that each link leads to, through any other links. */
async function linkTargets(tree: SourceTree): Promise<Map<TreeEntry, string>> {
  const links = tree.entries.filter((entry) => entry.mode === LINK_MODE);
  const written = await tree.read(links);
  const steps = new Map(
    links.map(({ path }, index) => {
      const target = String(written[index]).replace(/\/$/, '');
      return [path, posix.isAbsolute(target) ? target : posix.join(posix.dirname(path), target)];
    }),
  );
  return new Map(
    links.map((link) => {
      let target = link.path;
      for (let hop = 0; hop < MOST_LINK_HOPS; hop++) target = steps.get(target) ?? target;
      return [link, target];
    }),
  );
}

/** A skill is its whole folder, whatever else the files in it look like. */
function gatherSkills(found: Map<string, Found>, entries: TreeEntry[]): void {
  const skills = new Map(
    [...found.values()]
      .filter(
        ({ role, entry, target }) =>
          role === 'skill' && !target && /\/SKILL\.md$/i.test(entry.path),
      )
      .map((skill) => [posix.dirname(skill.entry.path), skill]),
  );
  if (skills.size === 0) return;
  for (const entry of entries) {
    let outermost: Found | undefined;
    for (let folder = posix.dirname(entry.path); folder !== '.'; folder = posix.dirname(folder))
      outermost = skills.get(folder) ?? outermost;
    if (!outermost || outermost.entry === entry) continue;
    outermost.companions.push(entry);
    found.delete(entry.path);
  }
}

export async function findFiles(tree: SourceTree): Promise<Found[]> {
  const found = new Map<string, Found>();
  const targets = await linkTargets(tree);
  function add(entry: TreeEntry, seenAs: string): void {
    const file = found.has(entry.path) || targets.has(entry) ? undefined : harnessFileOf(seenAs);
    if (!file) return;
    const isPersonal = tree.ids.length === 0 && file.role === 'instructions';
    const role = isPersonal ? 'personal' : file.role;
    found.set(entry.path, { ...file, role, entry, seenAs, companions: [] });
  }
  for (const entry of tree.entries) add(entry, entry.path);
  for (const [link, target] of targets) {
    const file = roleOfLink(link.path);
    if (!file) continue;
    found.set(link.path, { ...file, entry: link, seenAs: link.path, companions: [], target });
    if (FIXTURE_FOLDER.test(file.folder)) continue;
    for (const entry of tree.entries) {
      if (entry.path === target || entry.path.startsWith(`${target}/`))
        add(entry, link.path + entry.path.slice(target.length));
    }
  }
  gatherSkills(found, tree.entries);
  // Of two equal statements the first is kept, and one nearer the root holds more widely.
  return [...found.values()].sort(
    (a, b) =>
      a.folder.length - b.folder.length ||
      Number(b.role === 'instructions') - Number(a.role === 'instructions') ||
      Number(a.entry.path.startsWith('.')) - Number(b.entry.path.startsWith('.')) ||
      (a.entry.path < b.entry.path ? -1 : 1),
  );
}
