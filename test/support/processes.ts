import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';

/** A zombie counts as ended: in a container, nothing may be there to collect it. */
export function isRunning(pid) {
  try {
    const state = existsSync('/proc')
      ? readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)
      : execFileSync('ps', ['-o', 'state=', '-p', String(pid)], { encoding: 'utf8' });
    return !state.startsWith('Z');
  } catch {
    return false;
  }
}

/** There is no event for the end of a process that isn't our child. The test's limit bounds this. */
export async function whenEnded(pid) {
  while (isRunning(pid)) await delay(10, undefined, { ref: false });
}
