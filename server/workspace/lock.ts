// A lock between processes: a folder whose one entry names its owner. It is renamed into place, so
// it is never seen half made, and a dead owner's entry can be removed without harm to a new one's.
// An owner in another container or on another machine shows that it lives by renewing its entry.
import {
  existsSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { codeOf, Failure } from '../core/failure.ts';
import { draftBeside } from './drafts.ts';
import { namesIn, statusOf } from './look-up.ts';
import { isRunning, markNow } from './processes/process-mark.ts';

const RENEWAL_MS = 2000;
const LEASE_MS = 10_000;
/** Longer than a lease, so that a dead owner's is outwaited. */
const PATIENCE_MS = 15_000;
/** Windows says EPERM for any folder that is in the way. */
const IS_TAKEN = /^(ENOTEMPTY|EEXIST|EPERM)$/;

/** The entry of each lock that this process has. */
const held = new Map<string, string>();

function isAlive(lock: string, owner: string, now: number): boolean {
  const runs = isRunning(owner);
  // An entry of ours that isn't in `held` is one that could not be removed.
  if (runs !== undefined) return runs && Number.parseInt(owner, 10) !== process.pid;
  return now - (statusOf(join(lock, owner))?.mtimeMs ?? 0) < LEASE_MS;
}

function renew(entry: string): void {
  try {
    // A write takes its time from the disk's clock, which all machines share.
    writeFileSync(entry, '\n', { flag: 'r+' });
  } catch {
    // The lock is lost, or will be if this goes on. `isLost` tells.
  }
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

export const isLocked = (lock: string): boolean =>
  held.has(lock) || namesIn(lock).some((owner) => isAlive(lock, owner, Date.now()));

/** Whether a lock that this process took was taken from it, as when it was paused past its lease. */
export function isLost(lock: string): boolean {
  const entry = held.get(lock);
  return entry !== undefined && !existsSync(entry);
}

/** Returns the way to unlock, or undefined when a live process has the lock. */
export function tryLock(lock: string): (() => void) | undefined {
  if (held.has(lock)) return undefined;
  const owner = markNow();
  if (!create(lock, owner)) {
    const others = namesIn(lock);
    // The attempt has just changed this folder, so it has the disk's time.
    const now = statSync(dirname(lock)).mtimeMs;
    if (others.some((other) => isAlive(lock, other, now))) return undefined;
    release(lock, others);
    if (!create(lock, owner)) return undefined;
  }
  const entry = join(lock, owner);
  held.set(lock, entry);
  const renewal = setInterval(renew, RENEWAL_MS, entry).unref();
  return () => {
    clearInterval(renewal);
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
