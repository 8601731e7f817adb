import { git, recordsOf } from './git.ts';
import type { TreeEntry } from './tree.ts';

export interface Change {
  path: string;
  before?: TreeEntry;
  after?: TreeEntry;
}

/** `range` is `a..b`, or `a...b` for what b did since it left a. */
export async function changesIn(cwd: string, range: string): Promise<Change[]> {
  const args = ['diff', '--raw', '-z', '--no-renames', '--no-abbrev', range, '--'];
  const records = recordsOf(await git(args, { cwd }));
  return records.flatMap((record, index) => {
    if (index % 2) return [];
    const path = records[index + 1] ?? '';
    const [oldMode, newMode, oldId, newId] = record.slice(1).split(' ');
    const side = (mode = '', id = ''): TreeEntry | undefined =>
      Number(mode) ? { path, mode, id } : undefined;
    return { path, before: side(oldMode, oldId), after: side(newMode, newId) };
  });
}
