import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { projectFolders } from '../places.ts';

export interface GitFolders {
  /** The top of the working tree. */
  top: string;
  /** Holds this tree's index and HEAD. */
  own: string;
  /** Holds objects, configuration and hooks. It differs from `own` in a linked worktree. */
  common: string;
}

function follow(folder: string, pointer: string): string | undefined {
  const file = join(folder, pointer);
  if (!existsSync(file)) return undefined;
  const target = statSync(file).isDirectory()
    ? file
    : resolve(folder, readFileSync(file, 'utf8').replace('gitdir: ', '').trim());
  // A pointer is a file in the workspace, so it must not be able to name just any folder.
  return existsSync(join(target, 'HEAD')) ? realpathSync(target) : undefined;
}

/** Of the repository that holds `folder`, if one does. */
export function gitFoldersOf(folder: string): GitFolders | undefined {
  const [top = folder] = projectFolders(folder);
  const own = follow(top, '.git');
  return own === undefined ? undefined : { top, own, common: follow(own, 'commondir') ?? own };
}
