// What this machine must remember between opening a steering PR and its merge. See docs/storage.md.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { steeringHome } from '../../config/steering/location.ts';
import { Failure } from '../../core/failure.ts';
import { digestOf } from '../../workspace/places.ts';
import { safeWrite } from '../../workspace/safe-write.ts';

const STATE_FORMAT = 1;

export interface Opened {
  commit: string;
  /** A path that has its content only once it has merged. */
  marker?: string;
  url?: string;
  /** The code repositories to clean up once it, and the rest of its import, has merged. */
  cleansUp?: string[];
}

export interface State {
  opened: Record<string, Opened>;
  /** Code repositories whose import has merged, and whose cleanup is still to open. */
  cleanups: string[];
  /** The working tree was being moved on from this commit. */
  checkoutFrom?: string;
}

const fileOf = (folder: string): string =>
  join(steeringHome(), 'state', `${digestOf(folder).slice(0, 16)}.json`);

export function readState(folder: string): State {
  const file = fileOf(folder);
  if (!existsSync(file)) return { opened: {}, cleanups: [] };
  try {
    const { format, ...state } = JSON.parse(readFileSync(file, 'utf8'));
    if (format === STATE_FORMAT) return state;
  } catch {
    // Reported below, like one of another format.
  }
  const message = `${file} is damaged, or from a later version of Oxagen.`;
  throw new Failure({ code: 'storage', message, hint: 'Move it away.' });
}

/** Call it under the clone's write lock. */
export async function changeState(
  folder: string,
  change: (state: State) => unknown,
): Promise<void> {
  const state = readState(folder);
  change(state);
  await safeWrite(fileOf(folder), JSON.stringify({ format: STATE_FORMAT, ...state }), 0o600);
}
