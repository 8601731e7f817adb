import { isAbsolute, relative, sep } from 'node:path';

export type Environment = Record<string, string | undefined>;

/** True for the folder itself too. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

export const withSlashes = (path: string): string => path.replaceAll(sep, '/');

/** Relative to `root` when inside it, and with `/`. */
export function displayPath(root: string, path: string): string {
  return withSlashes(isInside(root, path) ? relative(root, path) || '.' : path);
}
