// Reads commits without a checkout.
import { git, recordsOf } from './git.ts';

export const LINK_MODE = '120000';
export const EXECUTABLE_MODE = '100755';

const MANY_BLOBS = 200;

export interface TreeEntry {
  path: string;
  mode: string;
  /** The blob's id. */
  id: string;
}

/** Every file of a commit, without submodules. */
export async function listTree(cwd: string, commit: string): Promise<TreeEntry[]> {
  const listing = await git(['ls-tree', '-r', '-z', '--full-tree', commit], { cwd });
  return recordsOf(listing).flatMap((record) => {
    const tab = record.indexOf('\t');
    const [mode = '', type, id = ''] = record.slice(0, tab).split(' ');
    return type === 'blob' ? { path: record.slice(tab + 1), mode, id } : [];
  });
}

async function readBatch(cwd: string, ids: string[]): Promise<Buffer[]> {
  if (ids.length === 0) return [];
  const input = `${ids.join('\n')}\n`;
  const output = await git(['cat-file', '--batch=%(objectsize)', '--buffer'], { cwd, input });
  let position = 0;
  return ids.map((id) => {
    const start = output.indexOf('\n', position) + 1;
    const size = Number(output.toString('latin1', position, start));
    if (Number.isNaN(size)) throw new Error(`The repository at ${cwd} lacks the object ${id}.`);
    position = start + size + 1;
    return output.subarray(start, start + size);
  });
}

/** In the order of `ids`. Git opens loose objects one at a time, so many are shared between two. */
export async function readBlobs(cwd: string, ids: string[]): Promise<Buffer[]> {
  const half = ids.length > MANY_BLOBS ? ids.length >> 1 : 0;
  const batches = [ids.slice(0, half), ids.slice(half)];
  return (await Promise.all(batches.map((batch) => readBatch(cwd, batch)))).flat();
}

export interface Ref {
  commit: string;
  /** Where a symbolic ref points. */
  target?: string;
}

/** By full name. */
export async function listRefs(cwd: string, ...prefixes: string[]): Promise<Map<string, Ref>> {
  const format = '--format=%(refname) %(objectname) %(symref)';
  const listing = await git(['for-each-ref', format, ...prefixes], { cwd });
  const rows = listing.toString().split('\n').slice(0, -1);
  return new Map(
    rows.map((row) => {
      const [name = '', commit = '', target] = row.split(' ');
      return [name, { commit, target: target || undefined }];
    }),
  );
}
