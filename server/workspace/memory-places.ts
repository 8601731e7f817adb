import { basename, dirname, join } from 'node:path';
import { gitFoldersOf } from './git/folders.ts';
import { dataFolder, userFolder } from './places.ts';

/** The project whose memories hold in `folder`: its git root, or a linked worktree's owner. */
export function memoryOwnerOf(folder: string): string {
  const git = gitFoldersOf(folder);
  if (!git || git.own === git.common) return git?.top ?? folder;
  return basename(git.common) === '.git' ? dirname(git.common) : git.common;
}

/** With no folder, the file of those that hold everywhere. */
export const memoriesFileOf = (folder?: string): string =>
  join(folder === undefined ? userFolder() : dataFolder(memoryOwnerOf(folder)), 'memories.json');
