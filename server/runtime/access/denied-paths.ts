// Finds the files that deny rules name, for the sandbox to hide and the guard to watch.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isInside, withSlashes } from '../../core/paths.ts';
import type { Boundaries } from '../../policy/built-in.ts';
import { anchoredGlobs } from '../../policy/path-pattern.ts';
import type { Rule } from '../../policy/rule.ts';
import type { RuleSource } from '../../policy/sources.ts';
import { statusOf } from '../../workspace/look-up.ts';
import { PathIndex } from '../../workspace/path-index.ts';
import { userFolder } from '../../workspace/places.ts';
import { pathRules } from './path-rules.ts';

type Kind = 'read' | 'write';

/** Other people's files, in their thousands. They are searched only if a rule names the folder. */
const DEPENDENCIES = ['.git', 'node_modules', 'site-packages', '__pycache__'];

/** Every git command changes these. Putting them back would undo or damage a commit. */
const GIT_STATE = /\/\.git\/(?!(hooks|config)(\/|$))/;

export function denialOf(sources: RuleSource[], kind: Kind, path: string): Rule | undefined {
  return sources
    .flatMap((source) => source.opinionsOn({ kind, path, tool: 'bash' }))
    .find(({ rule, isDoubtful }) => rule.effect === 'deny' && rule.pattern && !isDoubtful)?.rule;
}

const real = (path: string): string =>
  existsSync(path) || dirname(path) === path
    ? realpathSync.native(path)
    : join(real(dirname(path)), basename(path));

/** A start that is a link counts both as itself and as where it leads. */
function targetsOf(rules: Rule[]): { start: string; glob: string }[] {
  return rules
    .flatMap(({ pattern = '', dialect, anchors }) => anchoredGlobs(pattern, dialect, anchors))
    .flatMap(([folder, glob]) => {
      const path = resolve(`${folder}/`);
      const starts = new Set([join(real(dirname(path)), basename(path)), real(path)]);
      return [...starts].map((start) => ({ start, glob }));
    });
}

/** Text that every match has in its path. Looking for it is far quicker than asking the rules. */
function clueOf({ start, glob }: { start: string; glob: string }): string {
  const plain = (text: string): string[] => text.split(/\{.*\}|\[.*\]|[^\w.-]/);
  const longest = (pieces: string[]): string => pieces.sort((a, b) => b.length - a.length)[0] ?? '';
  return (longest(plain(glob)) || longest(plain(basename(start)))).toLowerCase();
}

interface RuleSearch {
  starts: string[];
  isInGrounds(path: string): boolean;
  matches(path: string): boolean;
  enters(folder: string): boolean;
}

function searchFor(
  sources: RuleSource[],
  kind: Kind,
  { project, additional, home }: Boundaries,
): RuleSearch {
  const rules = pathRules(sources, kind).filter(({ effect }) => effect === 'deny');
  const targets = targetsOf(rules);
  const grounds = [project, ...additional];
  const clues = [...new Set(targets.map(clueOf))];
  const skipped = DEPENDENCIES.filter((name) =>
    rules.every(({ pattern }) => !pattern?.split('/').includes(name)),
  );
  const starts = targets.flatMap(({ start }) => [
    start,
    ...grounds.filter((folder) => isInside(start, folder)),
  ]);
  const isInGrounds = (path: string): boolean => grounds.some((folder) => isInside(folder, path));
  // A pattern such as `~/**/*.pem` is not followed through the whole disk.
  const wide = starts.filter((start) => [home, project].some((inner) => isInside(start, inner)));
  return {
    starts: [...new Set(starts)],
    isInGrounds,
    matches(path: string): boolean {
      const folded = path.toLowerCase();
      return clues.some((clue) => folded.includes(clue)) && !!denialOf(sources, kind, path);
    },
    enters: (folder: string): boolean =>
      !skipped.includes(basename(folder)) &&
      (starts.includes(folder) || !wide.includes(dirname(folder)) || isInGrounds(folder)),
  };
}

/** Gives a denied folder as a whole, unless something in it may be read. */
export function unreadablePaths(sources: RuleSource[], bounds: Boundaries): PathIndex {
  const { starts, matches, enters } = searchFor(sources, 'read', bounds);
  const exceptions = targetsOf(pathRules(sources, 'read').filter(({ effect }) => effect !== 'deny'))
    .map(({ start, glob }) => (glob ? join(start, glob) : start))
    .filter((path) => !matches(path));
  const isWhole = (path: string): boolean =>
    ![bounds.workspace, ...exceptions].some((inner) => isInside(path, inner));
  return new PathIndex({
    starts,
    matches: (path) => matches(path) && isWhole(path),
    enters: (folder, isMatch) => !isMatch && enters(folder),
  });
}

/** Other programs write all the time outside the project, so there only single files are watched. */
export function guardedPaths(sources: RuleSource[], bounds: Boundaries): PathIndex {
  const { starts, matches, enters, isInGrounds } = searchFor(sources, 'write', bounds);
  const ownData = join(real(userFolder()), 'workspaces');
  const isWatched = (path: string): boolean =>
    !path.startsWith(ownData) && !GIT_STATE.test(withSlashes(path));
  return new PathIndex({
    starts: starts.filter((start) => isInGrounds(start) || statusOf(start)?.isFile()),
    matches: (path) => matches(path) && isWatched(path) && basename(path) !== '.git',
    enters: (folder) => enters(folder) && isWatched(folder),
  });
}
