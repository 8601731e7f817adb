import { constants, type Stats } from 'node:fs';
import { access, lstat, mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { codeOf, undefinedIfMissing } from '../core/failure.ts';
import { draftBeside, removeStaleDrafts } from './drafts.ts';
import { realPath } from './real-path.ts';

/** On Windows a virus scanner or another reader holds a file for a moment, and blocks a rename. */
const WINDOWS_PAUSES_MS = [10, 40, 150, 400];

const sweptFolders = new Set<string>();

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

  const folder = dirname(target);
  const sweeping = sweptFolders.has(folder) || removeStaleDrafts(folder);
  sweptFolders.add(folder);

  const draft = draftBeside(target);
  try {
    const canRename = await writeCopy(draft, bytes, old, mode ?? old?.mode);
    if (canRename && (await replace(target, draft, old !== undefined))) return;
    const { writeInPlace } = await import('./write-in-place.ts');
    await writeInPlace(target, Buffer.from(bytes), draft, mode);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  } finally {
    await sweeping;
  }
}

/** The file appears whole or not at all. False, with nothing written, when the name is taken. */
export async function safeCreate(path: string, text: string, mode?: number): Promise<boolean> {
  if (await lstat(path).catch(undefinedIfMissing)) return false;
  await safeWrite(path, text, mode);
  return true;
}

/** False when the old file can't be moved aside: it is a mount point, or open on Windows. */
async function replace(target: string, draft: string, exists: boolean): Promise<boolean> {
  const isWindows = process.platform === 'win32';
  const isHeld = isWindows ? /^(EBUSY|EPERM|EACCES)$/ : /^EBUSY$/;
  const pauses = isWindows ? [...WINDOWS_PAUSES_MS] : [];
  for (;;) {
    try {
      await rename(draft, target);
      return true;
    } catch (error) {
      if (!isHeld.test(codeOf(error) ?? '') || (!exists && pauses.length === 0)) throw error;
      if (pauses.length === 0) return false;
      await delay(pauses.shift());
    }
  }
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
