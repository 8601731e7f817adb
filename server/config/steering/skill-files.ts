// Puts published skills on disk, where their scripts can be read and run.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside } from '../../core/paths.ts';
import { createWhole } from '../../workspace/drafts.ts';
import { EXECUTABLE_MODE, LINK_MODE, listTree, readBlobs } from '../../workspace/git/tree.ts';
import { publishedSkillsFolder } from '../../workspace/places.ts';
import type { Steering } from './published.ts';

/** A conversation that is under way may still name the files of an earlier commit. */
const KEPT_COMMITS = 3;

export interface SkillFile {
  /** The record's path in the steering repository. */
  source: string;
  /** Where its SKILL.md goes, and what that holds. */
  path: string;
  text: string;
}

export const skillPathOf = ({ folder, commit }: Steering, lineage: string): string =>
  join(publishedSkillsFolder(folder), commit.slice(0, 12), lineage, 'SKILL.md');

function prune(folder: string): void {
  const timeOf = (name: string): number =>
    statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const newestFirst = readdirSync(folder).sort((a, b) => timeOf(b) - timeOf(a));
  for (const name of newestFirst.slice(KEPT_COMMITS))
    rmSync(join(folder, name), { recursive: true, force: true });
}

async function write(
  { path, text }: SkillFile,
  files: [string, Buffer | undefined, string][],
): Promise<void> {
  await createWhole(dirname(path), async (draft) => {
    for (const [name, bytes = '', mode] of files) {
      const target = join(draft, name);
      if (!isInside(draft, target)) continue;
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, bytes, { mode: mode === EXECUTABLE_MODE ? 0o755 : 0o644 });
    }
    writeFileSync(join(draft, 'SKILL.md'), text);
  });
}

export async function materialise(
  { folder, commit }: Steering,
  skills: SkillFile[],
): Promise<void> {
  const missing = skills.filter(({ path }) => !existsSync(dirname(path)));
  if (missing.length === 0) return;
  const sources = new Set(missing.map(({ source }) => source));
  const sideFiles = (await listTree(folder, commit)).flatMap((entry) => {
    const [, home, name = ''] = /^(steering\/skills\/[^/]+\/)(.+)$/s.exec(entry.path) ?? [];
    const source = `${home}SKILL.md`;
    const isWanted = sources.has(source) && name !== 'SKILL.md' && entry.mode !== LINK_MODE;
    return isWanted ? { ...entry, source, name } : [];
  });
  const blobs = await readBlobs(
    folder,
    sideFiles.map(({ id }) => id),
  );
  const bySource = Map.groupBy(sideFiles.entries(), ([, { source }]) => source);
  for (const skill of missing) {
    const own = bySource.get(skill.source) ?? [];
    await write(
      skill,
      own.map(([index, { name, mode }]) => [name, blobs[index], mode]),
    );
  }
  prune(publishedSkillsFolder(folder));
}
