import { constants, type Stats } from 'node:fs';
import { access, mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf, undefinedIfMissing } from '../core/failure.ts';
import { realPath } from './real-path.ts';

let writeCount = 0;

/**
 * Replaces a file so that a crash leaves the old content or the new. Links, mode and owner stay.
 * `mode` sets the permissions instead.
 */
export async function safeWrite(
  path: string,
  bytes: Buffer | string,
  mode?: number,
): Promise<void> {
  const target = await realPath(path);
  const old = await stat(target).catch(undefinedIfMissing);
  // Renaming would get round a read-only file.
  if (old) await access(target, constants.W_OK);
  else await mkdir(dirname(target), { recursive: true });

  const copy = join(dirname(target), `.oxagen-${process.pid}-${Date.now()}-${writeCount++}.tmp`);
  let canRename: boolean;
  try {
    canRename = await writeCopy(copy, bytes, old, mode ?? old?.mode);
    if (canRename) return await rename(copy, target);
  } catch (error) {
    await rm(copy, { force: true });
    throw error;
  }
  // Only writing in place keeps hard links and another user's ownership. If that is cut short,
  // the copy stays beside the file with the whole new content.
  await writeInPlace(target, Buffer.from(bytes), mode);
  await rm(copy);
}

/** Says whether the copy can take the old file's place. */
async function writeCopy(
  path: string,
  bytes: Buffer | string,
  old: Stats | undefined,
  mode: number | undefined,
): Promise<boolean> {
  const file = await open(path, 'wx', mode);
  try {
    await file.writeFile(bytes);
    const keptOwner = await (old ? file.chown(old.uid, old.gid) : Promise.resolve()).then(
      () => true,
      (error) => (codeOf(error) === 'EPERM' ? false : Promise.reject(error)),
    );
    if (mode !== undefined) await file.chmod(mode);
    await file.datasync();
    return keptOwner && (old?.nlink ?? 1) === 1;
  } finally {
    await file.close();
  }
}

async function writeInPlace(path: string, bytes: Buffer, mode: number | undefined): Promise<void> {
  const file = await open(path, 'r+');
  try {
    if (mode !== undefined) await file.chmod(mode);
    await file.writeFile(bytes);
    await file.truncate(bytes.length);
    await file.datasync();
  } finally {
    await file.close();
  }
}
