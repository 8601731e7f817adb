// Works out what undoing some changes would do to each file, keeping what others did since.

import { chmod, lstat, readlink, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { undefinedIfMissing } from '../../core/failure.ts';
import { isInside } from '../../core/paths.ts';
import type { Workspace } from '../../core/workspace.ts';
import type { FileChange, FileState } from '../../protocol/log.ts';
import type { RewindFile } from '../../protocol/rewind.ts';
import { replaceEntry } from '../drafts.ts';
import { git } from '../git/git.ts';
import { realPath } from '../real-path.ts';
import { tempFolder } from '../temp-folder.ts';
import type { BlobStore } from './blob-store.ts';

/** Undefined is no file. */
export type Content = { bytes: Buffer; kind?: FileState['kind'] } | undefined;

export interface FileUndo extends RewindFile {
  current: Content;
  /** What the file becomes. After a clash, what it was before the changes. */
  wanted: Content;
}

export const isSame = (a: Content, b: Content): boolean =>
  a && b ? a.bytes.equals(b.bytes) && (a.kind === 'link') === (b.kind === 'link') : a === b;

let mergeCount = 0;

/** Takes the step from `base` to `other` in `current`. Undefined when they touch the same lines. */
export async function mergeBytes(
  current: Buffer,
  base: Buffer,
  other: Buffer,
): Promise<Buffer | undefined> {
  const paths = ['current', 'base', 'other'].map((name) =>
    join(tempFolder(), `${name}-${mergeCount++}`),
  );
  try {
    await Promise.all(
      [current, base, other].map((bytes, index) => writeFile(paths[index] ?? '', bytes)),
    );
    return await git(['merge-file', '--stdout', '--quiet', ...paths], { cwd: tempFolder() });
  } catch {
    return undefined;
  } finally {
    await Promise.all(paths.map((path) => rm(path, { force: true })));
  }
}

export async function contentOf(workspace: Workspace, path: string): Promise<Content> {
  const info = await lstat(path).catch(undefinedIfMissing);
  if (info?.isSymbolicLink()) return { bytes: await readlink(path, 'buffer'), kind: 'link' };
  const bytes = info?.isDirectory() ? undefined : await workspace.read(path);
  return bytes && { bytes, kind: (info?.mode ?? 0) & 0o100 ? 'executable' : undefined };
}

/** Steps that follow on from each other, with nobody else's change between, are one step. */
function joined(changes: FileChange[]): FileChange[] {
  const steps: FileChange[] = [];
  for (const change of changes) {
    const last = steps.at(-1);
    if (last && last.after?.blob === change.before?.blob)
      steps[steps.length - 1] = { ...last, after: change.after };
    else steps.push(change);
  }
  return steps;
}

/** `changes` are one file's, oldest first. Undefined when there is nothing to do. */
export async function planUndo(
  path: string,
  current: Content,
  changes: FileChange[],
  store: BlobStore,
): Promise<FileUndo | undefined> {
  const load = async (state?: FileState): Promise<Content | 'lost'> => {
    const bytes = state && (await store.get(state.blob));
    return state && (bytes ? { bytes, kind: state.kind } : 'lost');
  };
  // Through a folder that has become a link, the path would lead to some other file.
  const hasMoved = (await realPath(dirname(path))) !== dirname(path);
  const original = await load(changes[0]?.before);
  if (original === 'lost' || hasMoved)
    return { path, action: 'unavailable', current, wanted: current };

  let wanted = current;
  let wasMerged = false;
  for (const step of joined(changes).reverse()) {
    const [before, after] = await Promise.all([load(step.before), load(step.after)]);
    if (before === 'lost' || after === 'lost')
      return { path, action: 'clash', current, wanted: original };
    if (isSame(wanted, after))
      wanted = before && {
        ...before,
        kind: before.kind === after?.kind ? wanted?.kind : before.kind,
      };
    else if (!isSame(wanted, before) && !isSame(before, after)) {
      const isText =
        wanted && before && after && [wanted, before, after].every(({ kind }) => kind !== 'link');
      const bytes = isText
        ? await mergeBytes(wanted?.bytes as Buffer, after.bytes, before.bytes)
        : undefined;
      if (!bytes) return { path, action: 'clash', current, wanted: original };
      wanted = { ...wanted, bytes };
      wasMerged = true;
    }
  }
  if (isSame(wanted, current) && wanted?.kind === current?.kind) return undefined;
  return { path, action: wasMerged ? 'merge' : wanted ? 'restore' : 'delete', current, wanted };
}

export async function applyUndo(
  workspace: Workspace,
  { path, current, wanted }: FileUndo,
): Promise<void> {
  if (!wanted) {
    if (current) await rm(path, { force: true });
    // Removing a folder that still holds anything fails, which ends this.
    for (
      let folder = dirname(path);
      folder !== workspace.root && isInside(workspace.root, folder);
      folder = dirname(folder)
    ) {
      if (
        !(await rmdir(folder).then(
          () => true,
          () => false,
        ))
      )
        return;
    }
  } else if (wanted.kind === 'link') {
    await replaceEntry(path, wanted.bytes, true);
  } else {
    if (current?.kind === 'link') await replaceEntry(path, wanted.bytes, false);
    else await workspace.write(path, wanted.bytes, current?.bytes);
    if (wanted.kind === current?.kind) return;
    const { mode } = await lstat(path);
    await chmod(path, wanted.kind ? mode | ((mode & 0o444) >> 2) : mode & ~0o111);
  }
}
