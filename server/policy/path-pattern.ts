import { existsSync, realpathSync } from 'node:fs';
import type { Dialect } from '../protocol/configuration.ts';
import { hasHole, piecesOf } from './act.ts';
import { globMatcher } from './glob.ts';
import { keepingLast } from './last-result.ts';
import { foldCase } from './spelling.ts';
import { type Match, matchWithHoles } from './wildcard.ts';

/** The folders that a rule's paths start from. */
export interface Anchors {
  /** For `a` and `./a`. */
  relative: string[];
  /** For Claude Code's `/a`, which is not absolute. */
  slash: string;
  home: string;
  ignoresCase: boolean;
  isWindows: boolean;
}

const GLOB = /[*?[{\\]/;

/** A pattern as pairs of a folder and a glob under it. */
function anchor(
  pattern: string,
  dialect: Dialect,
  restricts: boolean,
  anchors: Anchors,
): [string, string][] {
  const from = (folders: string[], glob: string): [string, string][] =>
    folders.map((folder) => [folder, glob]);
  const home = /^(~|\$HOME)(\/|$)/.exec(pattern)?.[0];
  if (home) return from([anchors.home], pattern.slice(home.length));
  if (anchors.isWindows && /^(\/\/[a-z]\/|[a-z]:\/)/i.test(pattern)) {
    return from([`${pattern.replace(/^\/\//, '')[0]}:`], pattern.replace(/^(\/\/.|..)\//, ''));
  }
  if (pattern.startsWith('//')) return from([''], pattern.slice(2));
  if (pattern.startsWith('/')) {
    // People mistake each convention for the other, so a restriction takes both readings.
    const readings = dialect === 'claude' ? [anchors.slash, ''] : ['', anchors.slash];
    return from(restricts ? readings : readings.slice(0, 1), pattern.slice(1));
  }
  const isBareName = !pattern.includes('/') && pattern !== '.' && pattern !== '..';
  const isOneFolder = dialect === 'claude' && restricts && /^[^/.][^/]*\/\*\*$/.test(pattern);
  const isAnyDepth = (isBareName && (restricts || dialect === 'claude')) || isOneFolder;
  return from(anchors.relative, isAnyDepth ? `**/${pattern}` : pattern);
}

/** Moves a glob's plain leading folders, `..` among them, into its folder. */
function settle(folder: string, glob: string): [string, string] {
  const base = folder.split('/');
  const segments = glob.split('/').filter((segment) => segment !== '' && segment !== '.');
  while (segments[0] !== undefined && !GLOB.test(segments[0])) {
    const segment = segments.shift() ?? '';
    if (segment !== '..') base.push(segment);
    else if (base.length > 1) base.pop();
  }
  return [base.join('/'), segments.join('/')];
}

const normalized = keepingLast((path: string) => path.normalize());
const isUnknown = keepingLast(hasHole);

const slashed = (path: string, anchors: Anchors): string =>
  anchors.isWindows ? path.replaceAll('\\', '/') : path;

function tidied(written: string, restricts: boolean, anchors: Anchors): string {
  // No letter needs escaping, so in a restriction `src\a.ts` was written by a Windows user.
  const pattern = restricts ? written.replace(/\\(?=[\p{L}\d_.])/gu, '/') : written;
  return slashed(pattern, anchors).replace(/(?<=.)\/$/, '');
}

/** Where a pattern's matches can lie: pairs of a plain path and a glob under it. */
export function anchoredGlobs(
  written: string,
  dialect: Dialect,
  anchors: Anchors,
  restricts = true,
): [string, string][] {
  return anchor(tidied(written, restricts, anchors), dialect, restricts, anchors).map(
    ([folder, glob]) => settle(slashed(folder, anchors).replace(/\/$/, ''), glob),
  );
}

/** A match on a folder covers what is in it. Paths are absolute. */
export function pathMatcher(
  written: string,
  dialect: Dialect,
  restricts: boolean,
  anchors: Anchors,
): (path: string) => Match {
  const fold = (text: string): string => normalized(anchors.ignoresCase ? foldCase(text) : text);
  const pattern = tidied(written, restricts, anchors);

  const starts: string[] = [];
  const tests = anchoredGlobs(written, dialect, anchors, restricts).flatMap(([base, glob]) => {
    // A restriction on a link holds for where it leads.
    const bases =
      restricts && base && existsSync(base)
        ? [base, slashed(realpathSync.native(base), anchors)]
        : [base];
    starts.push(...bases.map(fold));
    const literal = fold(glob).replace(/(?<!\\)[()!+|]/g, '\\$&');
    // Outside Claude Code's files, `*` crosses folders.
    const options = { dot: true, bash: dialect !== 'claude' };
    const matches = glob && globMatcher([literal, `${literal}/**`], options);
    return [...new Set(bases.map(fold))].map((start) => (path: string): boolean | undefined => {
      if (path === start) return glob === '' || glob === '**';
      return (
        path[start.length] === '/' &&
        path.startsWith(start) &&
        (!matches || matches(path.slice(start.length + 1)))
      );
    });
  });

  const name = fold(pattern.slice(pattern.lastIndexOf('/') + 1));
  const nameMatches =
    restricts && !pattern.includes('/') && name ? globMatcher([name], { dot: true }) : undefined;
  const nameWildcard = name.replace(/\?|\[.*\]|\{.*\}/g, '*');
  // A last part with no dot is most likely a folder, which an unknown path could go through.
  const mayBeFolder = !name.includes('.');

  return (given) => {
    const path = fold(slashed(given, anchors));
    const answers = tests.map((test) => test(path));
    if (nameMatches) answers.push(nameMatches(path.slice(path.lastIndexOf('/') + 1)));
    if (answers.includes(true)) return 'yes';
    if (answers.includes(undefined)) return 'maybe';
    if (!isUnknown(path)) return 'no';
    const [known = ''] = piecesOf(path);
    const isOnTheWay = (start: string): boolean =>
      start.startsWith(known) || known.startsWith(`${start}/`);
    if (!nameMatches && !starts.some(isOnTheWay)) return 'no';
    const couldBe = matchWithHoles(nameWildcard, path.slice(path.lastIndexOf('/') + 1)) !== 'no';
    return couldBe || mayBeFolder ? 'maybe' : 'no';
  };
}
