import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';

export const userFolder = (): string => join(homedir(), '.oxagen');

export const userConfigFolder = (): string => join(homedir(), '.config', 'oxagen');

/** Outside `userFolder`, which the sandbox hides, since a skill's scripts are there to be run. */
export const fetchedSkillsFolder = (url: string): string =>
  join(homedir(), '.cache', 'oxagen', 'skills', digestOf(url).slice(0, 16));

export const publishedSkillsFolder = (repository: string): string =>
  join(homedir(), '.cache', 'oxagen', 'steering', digestOf(repository).slice(0, 16));

export const digestOf = (content: string | Buffer): string =>
  createHash('sha256').update(content).digest('hex');

/** Where a workspace's conversations and trust are stored. `root` is a real path. */
export function dataFolder(root: string): string {
  const name = basename(root)
    .replace(/[^\w.-]/g, '_')
    .slice(0, 40);
  return join(userFolder(), 'workspaces', `${name}-${digestOf(root).slice(0, 16)}`);
}

/** The folders from the git root down to `root`; just `root` outside a repository. */
export function projectFolders(root: string): string[] {
  const folders: string[] = [];
  // A home folder kept in git is not the project of everything under it.
  for (let folder = root; folder !== homedir(); folder = dirname(folder)) {
    folders.unshift(folder);
    if (existsSync(join(folder, '.git'))) return folders;
    if (dirname(folder) === folder) break;
  }
  return [root];
}
