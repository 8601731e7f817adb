// What is at a path, where a missing one is an answer and no error.
import { lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { undefinedIfMissing } from '../core/failure.ts';

/** A folder that is there but can't be read still throws. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    return undefinedIfMissing(error) ?? [];
  }
}

/** Empty for a folder that is missing or out of reach. */
export function readableNamesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Undefined for what is missing or out of reach. */
export function statusOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Whether a path exists and no link lies on the way to it. */
export function isReal(path: string): boolean {
  try {
    return realpathSync.native(path) === path;
  } catch {
    return false;
  }
}
