// A lock between processes: a file that holds its owner's process id. Each step is synchronous,
// so that as little as possible can happen between looking at a lock and acting on it.
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { codeOf, Failure, undefinedIfMissing } from '../core/failure.ts';
import { signalProcess } from './process-tree.ts';

/** A lock that is still empty after this long was left by a crash. */
const WRITE_TIME_MS = 2000;
const PATIENCE_MS = 15_000;

const held = new Set<string>();

function create(file: string): boolean {
  try {
    writeFileSync(file, String(process.pid), { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

function isAbandoned(file: string): boolean {
  try {
    const owner = readFileSync(file, 'utf8');
    const age = Date.now() - statSync(file).mtimeMs;
    if (!owner) return age > WRITE_TIME_MS;
    // After a restart the number may be another process's, or in a container our own.
    const isGone =
      age > uptime() * 1000 || Number(owner) === process.pid || !signalProcess(Number(owner), 0);
    // An owner that ended in good order has been replaced, or has taken its file with it.
    return isGone && readFileSync(file, 'utf8') === owner;
  } catch (error) {
    return undefinedIfMissing(error) ?? false;
  }
}

export const isLocked = (file: string): boolean =>
  held.has(file) || (existsSync(file) && !isAbandoned(file));

/** Returns the way to unlock, or undefined when a live process has the lock. */
export function tryLock(file: string): (() => void) | undefined {
  if (held.has(file)) return undefined;
  if (!create(file)) {
    if (isAbandoned(file)) rmSync(file, { force: true });
    if (!create(file)) return undefined;
  }
  held.add(file);
  return () => {
    held.delete(file);
    rmSync(file, { force: true });
  };
}

export async function withLock<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  const deadline = Date.now() + PATIENCE_MS;
  let unlock = tryLock(file);
  for (; !unlock; unlock = tryLock(file)) {
    if (Date.now() > deadline) {
      const hint = 'Try again, or remove that file if no Oxagen is running.';
      throw new Failure({ code: 'busy', message: `Another process holds ${file}.`, hint });
    }
    await delay(5 + Math.random() * 20);
  }
  try {
    return await work();
  } finally {
    unlock();
  }
}
