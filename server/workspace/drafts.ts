// What is written under another name first, so that it appears whole or not at all.
import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { mkdir, readdir, rename, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { statusOf } from './look-up.ts';
import { isRunning, markNow } from './processes/process-mark.ts';

const DRAFT = /^\.oxagen-([\d-]+)-\d+\.tmp$/;
/** For a draft whose process can't be seen from here. */
const ABANDONED_MS = 24 * 60 * 60_000;

let draftCount = 0;

export const draftBeside = (path: string): string =>
  join(dirname(path), `.oxagen-${markNow()}-${draftCount++}.tmp`);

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
    if (owner === undefined) return false;
    const changedAt = statusOf(join(folder, name))?.mtimeMs ?? 0;
    return !(isRunning(owner) ?? Date.now() - changedAt < ABANDONED_MS);
  });
  await Promise.allSettled(stale.map((name) => rm(join(folder, name), { recursive: true })));
}

/**
 * Makes a private folder that appears whole or not at all. False when another is in its place by
 * then, as when a second process was quicker.
 */
export async function createWhole(
  folder: string,
  fill: (draft: string) => Promise<unknown>,
): Promise<boolean> {
  const draft = draftBeside(folder);
  await removeStaleDrafts(dirname(folder));
  await mkdir(draft, { recursive: true, mode: 0o700 });
  try {
    await fill(draft);
    return await rename(draft, folder).then(
      () => true,
      (error) => (existsSync(folder) ? false : Promise.reject(error)),
    );
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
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
