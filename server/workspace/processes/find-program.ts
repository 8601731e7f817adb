import { delimiter, dirname, join } from 'node:path';
import which from 'which';
import { type Environment, isInside } from '../../core/paths.ts';
import { pathFolders } from './system-programs.ts';

/** From `folder` up to the project's root, nearest first. */
export function foldersUp(folder: string, project: string): string[] {
  if (!isInside(project, folder)) return [];
  return folder === project ? [folder] : [folder, ...foldersUp(dirname(folder), project)];
}

/** A project's own copy of a tool wins over the machine's. Undefined when there is neither. */
export function findProgram(name: string, folders: string[], env: Environment): string | undefined {
  const own = folders.flatMap((folder) =>
    ['node_modules/.bin', '.venv/bin', '.venv/Scripts'].map((bin) => join(folder, bin)),
  );
  const shared = pathFolders(env);
  return (
    which.sync(name, { path: [...own, ...shared].join(delimiter), nothrow: true }) ?? undefined
  );
}
