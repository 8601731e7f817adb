// What a worktree needs that git doesn't carry.
import { cpSync, existsSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { isInside } from '../../core/paths.ts';

const AGENT_FOLDER = /(^|\/)\.(oxagen|claude|neoism|oculus)(\/|$)/;
const AGENT_FILE = /(^|\/)(\.mcp\.json|neoism\.jsonc?|(AGENTS|CLAUDE|OCULUS)(\.local)?\.md)$/;
/** Tools write to these while they run, or take them for the truth about the folder. */
const NOT_SHARED = /^\.(?!bin$|pnpm$|store$)/;

/** Whether a worktree gets this path, which git ignores. */
export const isLent = (path: string): boolean =>
  basename(path) === 'node_modules' || AGENT_FOLDER.test(path) || AGENT_FILE.test(path);

/**
 * Links each package, rather than the folder. An install then replaces links, and a link to one of
 * the project's own packages leads to the worktree's copy.
 */
function shareModules(from: string, to: string, move: (path: string) => string): void {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, link] = [join(from, entry.name), join(to, entry.name)];
    if (NOT_SHARED.test(entry.name)) continue;
    if (entry.isSymbolicLink()) symlinkSync(move(readlinkSync(source)), link, 'junction');
    else if (entry.isDirectory() && /^@|^\.bin$/.test(entry.name)) shareModules(source, link, move);
    else if (entry.isDirectory()) symlinkSync(source, link, 'junction');
    else cpSync(source, link);
  }
}

/** `lent` is from the project's root. Ignored settings come too, since they may hold deny rules. */
export function addUntracked(
  project: string,
  worktree: string,
  lent: string[],
  sharesModules: boolean,
): void {
  const move = (path: string): string =>
    isAbsolute(path) && isInside(project, path) ? join(worktree, relative(project, path)) : path;
  for (const path of lent) {
    const [from, to] = [join(project, path), join(worktree, path)];
    if (!existsSync(from)) continue;
    if (basename(path) === 'node_modules') {
      if (sharesModules && existsSync(dirname(to))) shareModules(from, to, move);
    } else {
      // Claude Code keeps whole checkouts there.
      const filter = (source: string): boolean =>
        !/^(worktrees|node_modules)$/.test(basename(source));
      cpSync(from, to, { recursive: true, dereference: true, filter });
    }
  }
}
