// Takes code, a conversation or both back to before a message. It only ever appends to the log,
// and records its own changes, so a rewind can be undone like anything else.
import { randomUUID } from 'node:crypto';
import { Failure, misuse } from '../core/failure.ts';
import { Secrets } from '../core/secrets.ts';
import type { Workspace } from '../core/workspace.ts';
import type { LogFile, LogWriter } from '../history/log-file.ts';
import type { Entry, FileChange } from '../protocol/log.ts';
import type { RewindPlan, RewindScope } from '../protocol/rewind.ts';
import { BlobStore } from '../workspace/checkpoints/blob-store.ts';
import {
  applyUndo,
  type Content,
  contentOf,
  type FileUndo,
  planUndo,
} from '../workspace/checkpoints/undo.ts';

export interface RewindTarget {
  file: LogFile;
  /** The changes of later entries are undone. Absent leaves the code alone. */
  changesAfter?: number;
  /** The entry that the conversation will end with, or 0 for none. Absent leaves it alone. */
  head?: number;
  isUndo?: boolean;
}

export function beforeMessage(file: LogFile, messageId: number, scope: RewindScope): RewindTarget {
  const index = file.entries.findIndex(({ id, type }) => id === messageId && type === 'user');
  if (index < 0)
    throw misuse('That message is no longer in the conversation.', 'Open the conversation again.');
  return {
    file,
    changesAfter: scope === 'conversation' ? undefined : messageId,
    head: scope === 'code' ? undefined : (file.entries[index - 1]?.id ?? 0),
  };
}

/** The conversation's last rewind, as long as no message has followed it. */
export function lastRewind({ all }: LogFile): Extract<Entry, { type: 'rewind' }> | undefined {
  const last = all.findLast(({ type }) => type === 'rewind' || type === 'user');
  return last?.type === 'rewind' ? last : undefined;
}

export function undoing(file: LogFile): RewindTarget {
  const rewind = lastRewind(file);
  if (!rewind)
    throw misuse('There is no rewind to undo.', 'One can be undone until the next message.');
  return { file, changesAfter: rewind.id, head: rewind.from, isUndo: !rewind.isUndo };
}

const changesOf = ({
  file,
  changesAfter = Infinity,
}: RewindTarget): Extract<Entry, { type: 'change' }>[] =>
  file.all.filter((entry) => entry.type === 'change').filter(({ id }) => id > changesAfter);

async function planTarget(
  target: RewindTarget,
  workspace: Workspace,
  planned: Map<string, Content>,
): Promise<FileUndo[]> {
  const behindBuffer = changesOf(target)
    .flatMap(({ files, by }) => (by === 'command' ? files : []))
    .find(({ path }) => workspace.isUnsaved?.(path));
  if (behindBuffer) {
    const message = `A command changed ${workspace.display(behindBuffer.path)} on disk, and it has unsaved changes too.`;
    throw misuse(message, 'Save or revert it, then rewind.');
  }
  const byPath = new Map<string, FileChange[]>();
  for (const change of changesOf(target).flatMap(({ files }) => files)) {
    const changes = byPath.get(change.path) ?? [];
    byPath.set(change.path, changes);
    changes.push(change);
  }
  const store = new BlobStore(workspace.root);
  const undos: FileUndo[] = [];
  for (const [path, changes] of byPath) {
    const current = planned.has(path) ? planned.get(path) : await contentOf(workspace, path);
    const undo = await planUndo(path, current, changes, store);
    if (undo) undos.push(undo);
    if (undo && undo.action !== 'clash') planned.set(path, undo.wanted);
  }
  // Deleting comes first, since a file may have taken the place of a folder.
  return undos.sort((a, b) => Number(b.action === 'delete') - Number(a.action === 'delete'));
}

/** With no editor to ask, an edit of unsaved text that the disk lacks may still be in its buffer. */
function outOfReach(targets: RewindTarget[], undos: FileUndo[], workspace: Workspace): string[] {
  if (workspace.isUnsaved) return [];
  const undone = new Set(undos.flatMap(({ path, action }) => (action === 'clash' ? [] : path)));
  return targets
    .flatMap(changesOf)
    .flatMap(({ files, isUnsaved }) => (isUnsaved ? files : []))
    .filter(({ path }) => !undone.has(path))
    .map(
      ({ path }) =>
        `${workspace.display(path)}: the edit went into unsaved text. If the editor still has it, save the file first or undo it there`,
    );
}

function summary(targets: RewindTarget[], undos: FileUndo[], workspace: Workspace): RewindPlan {
  const uncovered = targets.flatMap(changesOf).flatMap((change) => change.uncovered ?? []);
  const actions = new Map<string, FileUndo['action']>();
  for (const { path, action } of undos)
    if (actions.get(path) !== 'clash') actions.set(path, action);
  return {
    files: [...actions]
      .map(([path, action]) => ({ path, action }))
      .sort((a, b) => (a.path < b.path ? -1 : 1)),
    uncovered: [...new Set([...uncovered, ...outOfReach(targets, undos, workspace)])],
  };
}

/** The plan with its paths as people see them. */
export function shownPlan({ files, uncovered }: RewindPlan, workspace: Workspace): RewindPlan {
  return {
    files: files.map(({ path, action }) => ({ path: workspace.display(path), action })),
    uncovered,
  };
}

/** `targets` are newest first. Nothing is changed. */
export async function planRewind(
  targets: RewindTarget[],
  workspace: Workspace,
): Promise<RewindPlan> {
  const planned = new Map<string, Content>();
  const undos: FileUndo[] = [];
  for (const target of targets) undos.push(...(await planTarget(target, workspace, planned)));
  return summary(targets, undos, workspace);
}

async function rewindOne(
  target: RewindTarget,
  writer: LogWriter,
  batch: string,
  workspace: Workspace,
  overwrite: string[],
): Promise<FileUndo[]> {
  const { file, head, isUndo } = target;
  const undos = (await planTarget(target, workspace, new Map())).map(
    (undo): FileUndo =>
      undo.action === 'clash' && overwrite.includes(undo.path)
        ? { ...undo, action: undo.wanted ? 'restore' : 'delete' }
        : undo,
  );
  const doable = undos.filter(({ action }) => action !== 'clash' && action !== 'unavailable');
  const store = new BlobStore(workspace.root);
  const stateOf = (content: Content): FileChange['before'] =>
    content && { blob: store.put(content.bytes), kind: content.kind };
  const files = doable.map(({ path, current, wanted }) => ({
    path,
    before: stateOf(current),
    after: stateOf(wanted),
  }));
  writer.append({ type: 'rewind', batch, head, isUndo, from: file.entries.at(-1)?.id ?? 0 });
  if (files.length > 0) writer.append({ type: 'change', files, by: 'rewind' });
  for (const undo of doable) await applyUndo(workspace, undo);
  if (head === undefined && doable.length > 0) {
    const names = doable.map(({ path }) => workspace.display(path)).slice(0, 50);
    writer.append({
      type: 'context',
      source: 'a rewind',
      text: `The user undid your changes to: ${names.join(', ')}.`,
    });
  }
  return undos;
}

/** `overwrite` lists the clashing files that are to be put back anyway. Returns what was done. */
export async function rewind(
  targets: RewindTarget[],
  workspace: Workspace,
  overwrite: string[],
): Promise<RewindPlan> {
  const batch = randomUUID();
  const writers: LogWriter[] = [];
  try {
    for (const { file } of targets) {
      const writer = await file.lock(undefined, new Secrets([]));
      if (!writer)
        throw new Failure({
          code: 'busy',
          message: 'A turn is still running.',
          hint: 'Stop it first.',
        });
      writers.push(writer);
    }
    const undos: FileUndo[] = [];
    for (const [index, target] of targets.entries()) {
      undos.push(
        ...(await rewindOne(target, writers[index] as LogWriter, batch, workspace, overwrite)),
      );
    }
    return summary(targets, undos, workspace);
  } finally {
    for (const writer of writers) writer.close();
  }
}
