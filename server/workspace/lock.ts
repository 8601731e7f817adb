import { readFile, rm, stat, writeFile } from 'node:fs/promises';
import { uptime } from 'node:os';
import { codeOf, undefinedIfMissing } from '../core/failure.ts';
import { signalProcess } from './process-tree.ts';

/** A lock that is still empty after this long was left by a crash. */
const WRITE_TIME_MS = 2000;

const held = new Set<string>();

async function isHeld(file: string): Promise<boolean> {
  const [text, info] = await Promise.all([
    readFile(file, 'utf8').catch(undefinedIfMissing),
    stat(file).catch(undefinedIfMissing),
  ]);
  if (!info) return false;
  if (!text) return Date.now() - info.mtimeMs < WRITE_TIME_MS;
  // After a restart the number may be another process's, or in a container our own.
  const isOlderThanBoot = info.mtimeMs < Date.now() - uptime() * 1000;
  return !isOlderThanBoot && Number(text) !== process.pid && signalProcess(Number(text), 0);
}

/** Returns the way to unlock, or undefined when a live process has the lock. */
export async function tryLock(file: string): Promise<(() => Promise<void>) | undefined> {
  if (held.has(file)) return undefined;
  held.add(file);
  let isTaken = false;
  try {
    isTaken = await create(file);
    if (!isTaken && !(await isHeld(file))) {
      await rm(file, { force: true });
      isTaken = await create(file);
    }
  } finally {
    if (!isTaken) held.delete(file);
  }
  if (!isTaken) return undefined;
  return async () => {
    await rm(file, { force: true });
    held.delete(file);
  };
}

function create(file: string): Promise<boolean> {
  return writeFile(file, String(process.pid), { flag: 'wx', mode: 0o600 }).then(
    () => true,
    (error) => (codeOf(error) === 'EEXIST' ? false : Promise.reject(error)),
  );
}
