// A lock between processes: a folder whose one entry names its owner. It is renamed into place, so
// it is never seen half made, and a dead owner's entry can be removed without harm to a new one's.
import { mkdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { codeOf, Failure } from '../core/failure.ts';
import { draftBeside } from './drafts.ts';
import { namesIn } from './look-up.ts';
import { signalProcess } from './processes/process-tree.ts';

const PATIENCE_MS = 15_000;
/** Windows says EPERM for any folder that is in the way. */
const IS_TAKEN = /^(ENOTEMPTY|EEXIST|EPERM)$/;

const held = new Set<string>();

function isAlive(owner: string): boolean {
  const [pid = 0, since = 0] = owner.split('-').map(Number);
  // After a restart the number may be another process's, or in a container our own.
  return Date.now() - since < uptime() * 1000 && pid !== process.pid && signalProcess(pid, 0);
}

function release(lock: string, owners: string[]): void {
  for (const owner of owners) rmSync(join(lock, owner), { force: true });
  try {
    rmdirSync(lock);
  } catch {
    // It is gone, or has a new owner already.
  }
}

function create(lock: string, owner: string): boolean {
  const draft = draftBeside(lock);
  mkdirSync(draft);
  try {
    writeFileSync(join(draft, owner), '');
    renameSync(draft, lock);
    return true;
  } catch (error) {
    release(draft, [owner]);
    if (IS_TAKEN.test(codeOf(error) ?? '')) return false;
    throw error;
  }
}

export const isLocked = (lock: string): boolean => held.has(lock) || namesIn(lock).some(isAlive);

/** Returns the way to unlock, or undefined when a live process has the lock. */
export function tryLock(lock: string): (() => void) | undefined {
  if (held.has(lock)) return undefined;
  const owner = `${process.pid}-${Date.now()}`;
  if (!create(lock, owner)) {
    const others = namesIn(lock);
    if (others.some(isAlive)) return undefined;
    release(lock, others);
    if (!create(lock, owner)) return undefined;
  }
  held.add(lock);
  return () => {
    held.delete(lock);
    release(lock, [owner]);
  };
}

export async function withLock<Result>(lock: string, work: () => Promise<Result>): Promise<Result> {
  const deadline = Date.now() + PATIENCE_MS;
  let unlock = tryLock(lock);
  for (; !unlock; unlock = tryLock(lock)) {
    if (Date.now() > deadline) {
      const hint = 'Try again, or remove that folder if no Oxagen is running.';
      throw new Failure({ code: 'busy', message: `Another process holds ${lock}.`, hint });
    }
    await delay(5 + Math.random() * 20);
  }
  try {
    return await work();
  } finally {
    unlock();
  }
}
