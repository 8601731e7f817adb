// A copy of a project as it is now, with a repository of its own that borrows the real one's objects.
import {
  accessSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  type Stats,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { Failure } from '../../core/failure.ts';
import { isInside } from '../../core/paths.ts';
import { formatBytes } from '../../core/text.ts';
import type { GitHead } from '../../protocol/log.ts';
import { gitFoldersOf } from '../../workspace/git/folders.ts';
import { git, ignoredIn } from '../../workspace/git/git.ts';
import { readableNamesIn } from '../../workspace/look-up.ts';

const MOST_BYTES = 4 * 1024 ** 3;
/** What a file costs on disk, however small it is. */
const BLOCK_BYTES = 4096;
const CARRIED_SETTINGS = '^(user\\.(name|email)|core\\.(autocrlf|eol|filemode))$';

export const DEPENDENCIES = /^(node_modules|\.?venv|vendor)$/;

/** `path` is relative to the project. */
export interface Copied {
  path: string;
  info: Stats;
}

export interface ScratchCopy {
  project: string;
  folder: string;
  /** The files and folders that git doesn't ignore. */
  tracked: Copied[];
  /** The outermost of those that it does. */
  ignored: Copied[];
  caveats: string[];
}

async function ignoreTestOf(project: string): Promise<(path: string) => boolean> {
  if (!gitFoldersOf(project))
    return (path) => /^(node_modules|\.venv|__pycache__)$/.test(basename(path));
  const paths = new Set((await ignoredIn(project)).map((path) => resolve(project, path)));
  return (path) => paths.has(join(project, path));
}

/** A container's data, for one, belongs to another user. The turn could not read it either. */
function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** Each folder comes before what is in it. */
function* entriesUnder(
  project: string,
  entry: Copied,
  isWanted = (_entry: Copied): boolean => true,
): Generator<Copied> {
  yield entry;
  if (!entry.info.isDirectory()) return;
  for (const name of readableNamesIn(join(project, entry.path))) {
    const path = join(entry.path, name);
    const info = lstatSync(join(project, path), { throwIfNoEntry: false });
    // A `.git` file points back into the real repository.
    const isGit = name === '.git' && (path === name || !info?.isDirectory());
    if (info && !isGit && isWanted({ path, info }))
      yield* entriesUnder(project, { path, info }, isWanted);
  }
}

/** Whether they fit `room.bytes`, which is then reduced. It keeps none: there may be millions. */
function fitInto(room: { bytes: number }, entries: Iterable<Copied>): boolean {
  let left = room.bytes;
  for (const { info } of entries) {
    left -= info.size + BLOCK_BYTES;
    if (left < 0) return false;
  }
  room.bytes = left;
  return true;
}

function copyEntry(project: string, folder: string, { path, info }: Copied): void {
  const [from, to] = [join(project, path), join(folder, path)];
  if (info.isDirectory()) {
    mkdirSync(to, { recursive: true });
  } else if (info.isSymbolicLink()) {
    const written = readlinkSync(from);
    const target = resolve(dirname(from), written);
    const inCopy = isAbsolute(written) ? join(folder, relative(project, target)) : written;
    symlinkSync(isInside(project, target) ? inCopy : target, to);
  } else if (info.isFile() && isReadable(from)) {
    copyFileSync(from, to, constants.COPYFILE_FICLONE);
    // Build tools go by these.
    utimesSync(to, info.atime, info.mtime);
  }
}

/** An ignored folder is left empty unless it `isNeeded`. */
export async function copyProject(
  project: string,
  folder: string,
  isNeeded: (path: string) => boolean,
): Promise<ScratchCopy> {
  const isIgnored = await ignoreTestOf(project);
  const ignored: Copied[] = [];
  const room = { bytes: MOST_BYTES };
  const top = { path: '', info: lstatSync(project) };
  const isTracked = ({ path }: Copied): boolean =>
    !isIgnored(path) && join(project, path) !== dirname(folder);
  if (!fitInto(room, entriesUnder(project, top, isTracked))) {
    const message = `${project} holds over ${formatBytes(MOST_BYTES)}, which is too much to copy.`;
    throw new Failure({ code: 'too-large', message, hint: 'Have git ignore what is generated.' });
  }
  const tracked = [
    ...entriesUnder(project, top, (entry) => {
      if (isIgnored(entry.path)) ignored.push(entry);
      return isTracked(entry);
    }),
  ];
  const caveats: string[] = [];
  const contents = ignored.flatMap((entry) => {
    if (entry.info.isDirectory() && !isNeeded(entry.path)) return entry;
    if (fitInto(room, entriesUnder(project, entry))) return [...entriesUnder(project, entry)];
    caveats.push(`${entry.path} is too large to copy, and was left out.`);
    return [];
  });
  for (const entry of [...tracked, ...contents]) copyEntry(project, folder, entry);
  return { project, folder, tracked: tracked.slice(1), ignored, caveats };
}

/** Resolves with the commit that the copy is on: the one of `time`, if there was one. */
export async function copyRepository(
  { project, folder, caveats }: ScratchCopy,
  { branch, commit: recorded }: GitHead,
  time: number,
): Promise<string | undefined> {
  const folders = gitFoldersOf(project);
  if (!folders) return undefined;
  const ask = async (...args: string[]): Promise<string> =>
    (await git(args, { cwd: project, accepts: () => true })).toString().trim();
  const tell = (args: string[], input?: string): Promise<Buffer> =>
    git(args, { cwd: folder, input });
  const tip = branch ? `refs/heads/${branch}` : 'HEAD';
  const [format, refs, settings, commit] = await Promise.all([
    ask('rev-parse', '--show-object-format'),
    ask('for-each-ref', '--format=update %(refname) %(objectname)'),
    ask('config', '--local', '--get-regexp', CARRIED_SETTINGS),
    recorded !== undefined
      ? recorded &&
        ask('rev-parse', '--verify', '--quiet', '--end-of-options', `${recorded}^{commit}`)
      : ask('rev-list', '-1', '--first-parent', `--before=@${Math.floor(time / 1000)}`, tip, '--'),
  ]);
  if (recorded && !commit) caveats.push('The commit that the turn began on no longer exists.');

  await tell(['init', '--quiet', '--template=', `--object-format=${format}`]);
  const own = join(folder, '.git');
  writeFileSync(join(own, 'objects/info/alternates'), `${join(folders.common, 'objects')}\n`);
  for (const name of ['info/exclude', 'shallow'].filter((each) =>
    existsSync(join(folders.common, each)),
  )) {
    mkdirSync(dirname(join(own, name)), { recursive: true });
    copyFileSync(join(folders.common, name), join(own, name));
  }
  for (const [, key = '', value = ''] of settings.matchAll(/^(\S+) (.*)/gm))
    await tell(['config', '--', key, value]);
  if (refs) await tell(['update-ref', '--no-deref', '--stdin'], `${refs}\n`);
  if (branch) await tell(['symbolic-ref', 'HEAD', tip]);
  if (commit) await tell(['update-ref', '--no-deref', tip, commit]);
  else if (branch) await tell(['update-ref', '-d', tip]);
  return commit || undefined;
}
