// What is written under another name first, so that it appears whole or not at all.
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { mkdir, readdir, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { signalProcess } from './processes/process-tree.ts';

const DRAFT = /^\.oxagen-(\d+)-\d+-\d+\.tmp$/;

let draftCount = 0;

export const draftBeside = (path: string): string =>
  join(dirname(path), `.oxagen-${process.pid}-${Date.now()}-${draftCount++}.tmp`);

/** For a private file of our own. One that didn't fit leaves nothing on the disk. */
export function replaceSync(path: string, bytes: Buffer | string): void {
  const draft = draftBeside(path);
  try {
    writeFileSync(draft, bytes, { mode: 0o600 });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Removes the drafts of processes that were killed. Never rejects: they are only clutter. */
export async function removeStaleDrafts(folder: string): Promise<void> {
  const stale = (await readdir(folder).catch(() => [])).filter((name) => {
    const owner = DRAFT.exec(name)?.[1];
    return owner !== undefined && !signalProcess(Number(owner), 0);
  });
  await Promise.allSettled(stale.map((name) => rm(join(folder, name), { recursive: true })));
}

/** Puts a link, or a file, in the place of what is there, without following a link that is. */
export async function replaceEntry(path: string, bytes: Buffer, isLink: boolean): Promise<void> {
  const draft = draftBeside(path);
  await mkdir(dirname(path), { recursive: true });
  try {
    await (isLink ? symlink(bytes, draft) : writeFile(draft, bytes, { flag: 'wx' }));
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
