// Brings a fleet's result into the person's files, around whatever they did meanwhile.
// Doing it again changes nothing, so one that was cut short is simply repeated.

import { chmod, lstat, readlink, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { undefinedIfMissing } from '../../core/failure.ts';
import { isInside } from '../../core/paths.ts';
import type { RecordingWorkspace } from '../../runtime/checkpoints.ts';
import { mergeBytes } from '../../workspace/checkpoints/undo.ts';
import { replaceEntry } from '../../workspace/drafts.ts';
import { type Change, changesIn } from '../../workspace/git/changes.ts';
import { git } from '../../workspace/git/git.ts';
import { EXECUTABLE_MODE, LINK_MODE, type TreeEntry } from '../../workspace/git/tree.ts';
import { realPath } from '../../workspace/real-path.ts';
import { SUBMODULE_MODE } from './repository.ts';

export interface Arrival {
  project: string;
  /** The folder in it where the person works. */
  root: string;
  workspace: RecordingWorkspace;
  from: string;
  to: string;
  /** An arrival that brought all of `commit` but `left`. What it brought is the person's since. */
  earlier?: { commit: string; left: string[] };
}

const isSame = (a?: Buffer, b?: Buffer): boolean => (a && b ? a.equals(b) : a === b);

const hasCrlf = (bytes: Buffer): boolean => bytes.includes('\r\n');
const hasBareLf = (bytes: Buffer): boolean => /(?<!\r)\n/.test(bytes.toString('latin1'));

/**
 * Where git converts line ends, a file that it never checked out has those that it was written with.
 * Gives the fleet's two versions with the person's line ends.
 */
function withLineEndsOf(mine?: Buffer, base?: Buffer, theirs?: Buffer): (Buffer | undefined)[] {
  if (!mine || !base || [mine, base, theirs].some((bytes) => bytes?.includes(0)))
    return [base, theirs];
  const isCrlf = hasCrlf(mine);
  const isUniform = isCrlf !== hasBareLf(mine);
  if (!isUniform || !(isCrlf ? hasBareLf(base) : hasCrlf(base))) return [base, theirs];
  const end = isCrlf ? '\r\n' : '\n';
  return [base, theirs].map(
    (bytes) => bytes && Buffer.from(bytes.toString('latin1').replace(/\r?\n/g, end), 'latin1'),
  );
}

/** As a checkout would write it, line ends and filters included. */
function checkedOut(cwd: string, entry?: TreeEntry): Promise<Buffer> | undefined {
  if (!entry) return undefined;
  const form = entry.mode === LINK_MODE ? ['blob'] : ['--filters', `--path=${entry.path}`];
  return git(['cat-file', ...form, entry.id], { cwd });
}

/** As git does, up to the first folder that holds anything, or that the person works in. */
async function removeEmptied(root: string, folder: string): Promise<void> {
  if (isInside(folder, root)) return;
  await rmdir(folder).then(
    () => removeEmptied(root, dirname(folder)),
    () => {},
  );
}

/** What a text edit can't do. The checkpoint around them records these. */
type Deed = () => Promise<unknown>;

/** False when the file is left as the person has it. */
async function bring(
  { project, root, workspace }: Arrival,
  { path: name, before, after }: Change,
  deeds: Deed[],
): Promise<boolean> {
  const path = join(project, name);
  const info = await lstat(path).catch(undefinedIfMissing);
  const isBehindLink = (await realPath(dirname(path))) !== dirname(path);
  if (isBehindLink || info?.isDirectory() || [before?.mode, after?.mode].includes(SUBMODULE_MODE))
    return false;
  const versions = await Promise.all([checkedOut(project, before), checkedOut(project, after)]);
  const mine = info?.isSymbolicLink() ? await readlink(path, 'buffer') : await workspace.read(path);
  const [base, theirs] = withLineEndsOf(mine, ...versions);
  const isUntouched = isSame(mine, base);
  const isThere = isSame(mine, theirs);

  if (!theirs || after?.mode === LINK_MODE || info?.isSymbolicLink()) {
    if (isThere || !isUntouched) return isThere;
    deeds.push(async () => {
      if (theirs) return replaceEntry(path, theirs, after?.mode === LINK_MODE);
      await rm(path, { force: true });
      return removeEmptied(root, dirname(path));
    });
    return true;
  }
  const merged =
    isThere || isUntouched ? theirs : mine && base && (await mergeBytes(mine, base, theirs));
  if (!merged) return false;
  if (!isSame(merged, mine)) await workspace.write(path, merged, mine);
  const isProgram = after?.mode === EXECUTABLE_MODE;
  if (isProgram !== (before?.mode === EXECUTABLE_MODE)) {
    deeds.push(async () => {
      const { mode } = await lstat(path);
      await chmod(path, isProgram ? mode | ((mode & 0o444) >> 2) : mode & ~0o111);
    });
  }
  return true;
}

async function changesDue({ project, from, to, earlier }: Arrival): Promise<Change[]> {
  const changes = await changesIn(project, `${from}..${to}`);
  if (!earlier) return changes;
  const left = new Set(earlier.left);
  const since = await changesIn(project, `${earlier.commit}..${to}`);
  return [
    ...changes.filter(({ path }) => left.has(path)),
    ...since.filter(({ path }) => !left.has(path)),
  ];
}

/** Resolves with the paths that were left alone. */
export async function bringHome(arrival: Arrival): Promise<string[]> {
  const { workspace } = arrival;
  const changes = await changesDue(arrival);
  const left: string[] = [];
  // What is deleted goes first, since a folder may take a file's place.
  for (const isKept of [false, true]) {
    const deeds: Deed[] = [];
    for (const change of changes.filter(({ after }) => Boolean(after) === isKept))
      if (!(await bring(arrival, change, deeds).catch(() => false))) left.push(change.path);
    if (deeds.length === 0) continue;
    await workspace.watching(async () => {
      for (const deed of deeds) await deed();
    });
  }
  await workspace.settled();
  return left;
}
