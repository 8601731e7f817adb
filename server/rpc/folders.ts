// The workspace folder that a request is about, and paths as they are shown from there.
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { sep } from 'node:path';
import { Failure } from '../core/failure.ts';
import { displayPath, isInside } from '../core/paths.ts';
import type { Problem } from '../protocol/problem.ts';
import type { InFolder } from '../protocol/rpc.ts';
import type { Host } from '../runtime/setup.ts';

export const NO_FOLDER: Problem = {
  code: 'no-folder',
  message: 'No folder is open.',
  hint: 'Open the project that Oxagen should work on.',
  remedy: { kind: 'open-folder' },
};

/** It doesn't wait, so that requests about one conversation keep their order. */
export function hostIn(host: Host, { folder }: InFolder): Host {
  if (folder === undefined) return host;
  return { ...host, root: existsSync(folder) ? realpathSync.native(folder) : undefined };
}

export function requireRoot({ root }: Host): string {
  if (root === undefined) throw new Failure(NO_FOLDER);
  return root;
}

export function labelOf(root: string | undefined, path: string): string {
  if (root !== undefined && isInside(root, path)) return displayPath(root, path);
  return isInside(homedir(), path) ? `~/${displayPath(homedir(), path)}` : path;
}

/** A sentence in which each path inside `root` is relative to it. */
export function withShortPaths(root: string | undefined, text: string): string {
  if (root === undefined) return text;
  const prefix = `${root}${sep}`;
  // The same characters can also stand in the middle of another path.
  return text.replaceAll(prefix, (_prefix, offset: number) =>
    /^[\s"'`(]?$/.test(text.charAt(offset - 1)) ? '' : prefix,
  );
}

export function problemIn(root: string | undefined, problem: Problem): Problem {
  const { message, hint } = problem;
  return { ...problem, message: withShortPaths(root, message), hint: withShortPaths(root, hint) };
}
