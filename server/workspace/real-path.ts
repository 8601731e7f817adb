import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { undefinedIfMissing } from '../core/failure.ts';

/** Where an absolute path really leads, even if its end doesn't exist or is a dangling link. */
export async function realPath(path: string): Promise<string> {
  const existing = await realpath(path).catch(undefinedIfMissing);
  if (existing !== undefined || dirname(path) === path) return existing ?? path;
  const folder = await realPath(dirname(path));
  const last = join(folder, basename(path));
  const target = await readlink(last).catch(() => undefined);
  return target === undefined ? last : realPath(resolve(folder, target));
}
