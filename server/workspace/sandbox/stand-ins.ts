// What a command finds in place of a hidden file, and how git is kept from committing that.
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  type Stats,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Environment } from '../../core/paths.ts';
import { gitFoldersOf } from '../git/folders.ts';
import { statusOf } from '../look-up.ts';
import { digestOf } from '../places.ts';
import { tempFolder } from '../temp-folder.ts';

export const STAND_IN_TEXT = '# Hidden by the sandbox';
const MOST_PADDING = 64 * 1024;

/** It has the size and mode of the file, or git would report a change without looking further. */
export function standInFor({ size, mode }: Stats): string {
  const isExecutable = (mode & 0o100) !== 0;
  const path = join(tempFolder(), `hidden-${size}-${isExecutable}`);
  if (existsSync(path)) return path;
  const text = STAND_IN_TEXT.padEnd(Math.min(size, MOST_PADDING), '\n');
  writeFileSync(path, text, { mode: isExecutable ? 0o700 : 0o600 });
  truncateSync(path, size);
  return path;
}

/** A pattern for one path. Attributes end a pattern at a space, so `?` stands for those. */
const patternFor = (path: string): string =>
  `/${path.replace(/[\\*?[]/g, '\\$&').replace(/[ \t\r\n]/g, '?')}`;

function amendedInfo(info: string, patterns: string[]): string {
  const times = ['exclude', 'attributes', 'sparse-checkout'].map(
    (name) => statusOf(join(info, name))?.ctimeMs,
  );
  const copy = join(tempFolder(), `info-${digestOf(JSON.stringify([info, times, patterns]))}`);
  if (existsSync(copy)) return copy;
  mkdirSync(info, { recursive: true });
  cpSync(info, copy, { recursive: true, dereference: true });
  const attributes = patterns.map((pattern) =>
    pattern.endsWith('/') ? `${pattern}** -diff` : `${pattern} filter=oxagen-hidden -text`,
  );
  const files = patterns.filter((pattern) => !pattern.endsWith('/'));
  appendFileSync(join(copy, 'exclude'), `\n${files.join('\n')}\n`);
  appendFileSync(join(copy, 'attributes'), `\n${attributes.join('\n')}\n`);
  return copy;
}

/**
 * For each repository with hidden files, a copy of its `info` folder to show in its place. There,
 * git ignores those that are untracked, and takes the others to be as the index has them.
 * `git diff HEAD` takes a hidden folder's files for deleted, so there they count as binary, and
 * their lines aren't printed.
 */
export function gitOverlays(files: string[], folders: string[]): [folder: string, copy: string][] {
  const patterns = new Map<string, string[]>();
  for (const path of [...files, ...folders]) {
    const git = gitFoldersOf(dirname(path));
    if (!git) continue;
    const info = join(git.common, 'info');
    const pattern = patternFor(relative(git.top, path)) + (folders.includes(path) ? '/' : '');
    patterns.set(info, [...(patterns.get(info) ?? []), pattern]);
  }
  return [...patterns].map(([info, list]) => [info, amendedInfo(info, list)]);
}

/** Defines the filter that the overlays name. */
export function gitFilterVariables(env: Environment): Environment {
  const filter = Object.entries({ clean: 'git cat-file blob :0:%f', smudge: 'cat', required: '1' });
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  return Object.fromEntries([
    ['GIT_CONFIG_COUNT', String(first + filter.length)],
    ...filter.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, `filter.oxagen-hidden.${key}`],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]),
  ]);
}
