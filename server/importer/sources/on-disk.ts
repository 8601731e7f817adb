// Files that are in no commit, presented as if they were.
import { createHash } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { codeOf, Failure } from '../../core/failure.ts';
import { withSlashes } from '../../core/paths.ts';
import { EXECUTABLE_MODE, LINK_MODE, type TreeEntry } from '../../workspace/git/tree.ts';

const MOST_FILES = 1_000_000;

export const blobIdOf = (bytes: Buffer): string =>
  createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');

export const readOnDisk = (root: string, { path, mode }: TreeEntry): Buffer =>
  mode === LINK_MODE
    ? Buffer.from(withSlashes(readlinkSync(join(root, path))))
    : readFileSync(join(root, path));

function entryOf(root: string, path: string, isLink: boolean): TreeEntry {
  return {
    path,
    // Most files are never asked about.
    get mode() {
      if (isLink) return LINK_MODE;
      return statSync(join(root, path)).mode & 0o100 ? EXECUTABLE_MODE : '100644';
    },
    get id() {
      return blobIdOf(readOnDisk(root, this));
    },
  };
}

/** The files at or under each of `paths`. In a home folder, links lead to a person's dotfiles. */
export function filesOnDisk(root: string, paths: string[], followsLinks = false): TreeEntry[] {
  const entries: TreeEntry[] = [];
  const visited = new Set<string>();
  const inspect = followsLinks ? statSync : lstatSync;
  function visit(path: string): void {
    const info = inspect(join(root, path), { throwIfNoEntry: false });
    if (info?.isFile() || info?.isSymbolicLink()) entries.push(entryOf(root, path, !info.isFile()));
    else if (info?.isDirectory()) visitFolder(path);
  }
  function visitFolder(folder: string): void {
    const real = realpathSync(join(root, folder));
    if (visited.has(real)) return;
    visited.add(real);
    if (entries.length > MOST_FILES) {
      const message = `${root} has more than ${MOST_FILES} files.`;
      throw new Failure({ code: 'usage', message, hint: 'Import from a project’s own folder.' });
    }
    try {
      for (const child of readdirSync(real, { withFileTypes: true })) {
        const path = folder ? `${folder}/${child.name}` : child.name;
        if (child.isFile()) entries.push(entryOf(root, path, false));
        else if (child.name !== '.git') visit(path);
      }
    } catch (error) {
      if (codeOf(error) !== 'EACCES') throw error;
    }
  }
  for (const path of paths) if (existsSync(join(root, path))) visit(path);
  return entries.sort((a, b) => (a.path < b.path ? -1 : 1));
}
