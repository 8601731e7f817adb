// Takes a scratch copy back to how the project was when a turn began. No snapshot of that moment
// exists, so each file comes from the best evidence that there is for it.
import { existsSync, lstatSync, readdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { copyFile, readFile } from 'node:fs/promises';
import { basename, dirname, join, normalize, relative } from 'node:path';
import { isInside, withSlashes } from '../../core/paths.ts';
import type { EntryOf, RecordedTurn } from '../../history/recorded-turn.ts';
import { conversationsByAge, readConversation } from '../../history/store.ts';
import type { FileChange, FileState } from '../../protocol/log.ts';
import { BlobStore } from '../../workspace/checkpoints/blob-store.ts';
import { applyUndo, type Content, contentOf } from '../../workspace/checkpoints/undo.ts';
import { gitFoldersOf } from '../../workspace/git/folders.ts';
import { git, recordsOf } from '../../workspace/git/git.ts';
import { localWorkspace } from '../../workspace/local-workspace.ts';
import { digestOf } from '../../workspace/places.ts';
import { realPath } from '../../workspace/real-path.ts';
import { firstAndLast } from '../file-diffs.ts';
import { type Copied, DEPENDENCIES, type ScratchCopy } from './scratch-copy.ts';

const MOST_NAMED = 10;

export function listed(names: string[]): string {
  const more = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** Writes a file of the copy, and never through a link that leads out of it. */
export async function putInCopy(folder: string, path: string, wanted: Content): Promise<void> {
  if (!isInside(folder, await realPath(dirname(path)))) return;
  const workspace = localWorkspace(folder, {});
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) rmSync(path, { recursive: true });
  const current = await contentOf(workspace, path);
  const kind = wanted?.kind ?? (current?.kind === 'executable' ? current.kind : undefined);
  await applyUndo(workspace, {
    path,
    action: 'restore',
    current,
    wanted: wanted && { ...wanted, kind },
  });
}

export async function storedContent(
  store: BlobStore,
  state?: FileState,
): Promise<Content | 'lost'> {
  if (!state) return undefined;
  const bytes = await store.get(state.blob);
  return bytes ? { bytes, kind: state.kind } : 'lost';
}

/** The changes of every conversation that was still going on at `time`, oldest first. */
async function changesAround(root: string, time: number): Promise<EntryOf<'change'>[]> {
  const changes: EntryOf<'change'>[] = [];
  for (const { id } of (await conversationsByAge(root)).filter(
    (each) => each.time >= time - 1000,
  )) {
    const { all } = await readConversation(root, id);
    for (const entry of all) if (entry.type === 'change') changes.push(entry);
  }
  return changes.sort((a, b) => a.time - b.time);
}

/** What the turn read of each file before it changed any of it. */
function firstReads({ entries }: RecordedTurn): Map<string, { digest: string; text: string }> {
  const reads = new Map<string, { digest: string; text: string }>();
  const changed = new Set<string>();
  for (const outer of entries) {
    const entry = outer.type === 'nested' ? outer.entry : outer;
    if (entry.type === 'change') for (const { path } of entry.files) changed.add(path);
    if (entry.type !== 'tool-result' || !entry.saw) continue;
    const { path, digest } = entry.saw;
    if (!reads.has(path) && !changed.has(path)) reads.set(path, { digest, text: entry.text });
  }
  return reads;
}

/** A whole read gives the file but for its line ends, and its digest tells which those were. */
function contentsOfRead(text: string): Buffer[] {
  const lines = text.split('\n').map((row) => row.replace(/^\d+\t/, ''));
  const spellings = ['\n', '\r\n'].flatMap((end) => [lines.join(end) + end, lines.join(end)]);
  return ['', ...spellings, ...spellings.map((each) => `\uFEFF${each}`)].map((each) =>
    Buffer.from(each),
  );
}

class Restoration {
  /** Paths in the project whose content back then is a guess. */
  readonly guessed = new Set<string>();
  private readonly store: BlobStore;
  private readonly began: number;

  constructor(
    private readonly root: string,
    private readonly copy: ScratchCopy,
    private readonly turn: RecordedTurn,
    private readonly kept: ReadonlySet<string>,
  ) {
    this.store = new BlobStore(root);
    this.began = turn.listed.time;
  }

  private isNew({ info }: Copied): boolean {
    return info.birthtimeMs >= this.began;
  }

  private remove(path: string): void {
    if ([...this.kept].some((each) => isInside(path, each))) return;
    rmSync(join(this.copy.folder, path), { recursive: true, force: true });
  }

  /** A file whose folder has stayed the same since was already gone. */
  private wasDeletedSince(path: string): boolean {
    let folder = join(this.copy.project, path);
    while (!existsSync(folder)) folder = dirname(folder);
    return statSync(folder).mtimeMs >= this.began;
  }

  /** Puts back what has changed since as it was committed, and removes what is new. */
  async fromCommit(commit: string | undefined, settingsFiles: string[]): Promise<void> {
    const { project, folder, tracked, ignored } = this.copy;
    const inCopy = (args: string[], input?: string): Promise<Buffer> =>
      git(args, { cwd: folder, input });
    if (commit) await inCopy(['read-tree', commit]);
    const committed = new Set(
      commit ? recordsOf(await inCopy(['ls-files', '-z'])).map(normalize) : [],
    );
    const present = new Set(tracked.map(({ path }) => path));
    const due = [...committed].filter((path) => !present.has(path) && this.wasDeletedSince(path));
    for (const entry of tracked) {
      const { path, info } = entry;
      const isTouched = info.mtimeMs >= this.began || this.isNew(entry);
      if (info.isDirectory() || !isTouched || this.kept.has(path)) continue;
      if (committed.has(path)) due.push(path);
      else if (this.isNew(entry)) this.remove(path);
      if (!settingsFiles.includes(path)) this.guessed.add(path);
    }
    for (const path of due) if (!present.has(path)) this.guessed.add(path);
    const names = due.map((path) => `${withSlashes(path)}\0`).join('');
    if (names) await inCopy(['checkout-index', '--force', '-z', '--stdin'], names);

    const ended = this.turn.entries.at(-1)?.time ?? this.began;
    for (const entry of ignored) {
      const { path, info } = entry;
      const isTurnsOwn = info.birthtimeMs <= ended && !DEPENDENCIES.test(basename(path));
      if (this.isNew(entry) && (isTurnsOwn || settingsFiles.includes(path))) this.remove(path);
    }
    // An index that hasn't changed since still says what was staged.
    const index = join(gitFoldersOf(project)?.own ?? '', 'index');
    const isSplit =
      commit && readdirSync(dirname(index)).some((name) => name.startsWith('sharedindex'));
    if (commit && !isSplit && existsSync(index) && statSync(index).mtimeMs < this.began)
      await copyFile(index, join(folder, '.git', 'index'));
  }

  private async put(path: string, state: FileState | undefined): Promise<boolean> {
    const { folder } = this.copy;
    const content = await storedContent(this.store, state);
    if (content !== 'lost') await putInCopy(folder, join(folder, path), content);
    return content !== 'lost';
  }

  private inProject<Value>(byPath: Map<string, Value>): [string, Value][] {
    const { project } = this.copy;
    return [...byPath]
      .filter(([path]) => isInside(project, path))
      .map(([path, value]): [string, Value] => [relative(project, path), value])
      .filter(([path]) => !this.kept.has(path));
  }

  /** Each source overrides the one before it. */
  async fromCheckpoints(committedAt: number): Promise<void> {
    const changes = await changesAround(this.root, this.began);
    const net = (from: number, to: number): [string, FileChange][] =>
      this.inProject(firstAndLast(changes.filter(({ time }) => time >= from && time < to)));
    for (const [path, { after }] of net(committedAt, this.began))
      if (this.guessed.has(path)) await this.put(path, after);
    for (const [path, { before }] of net(this.began, Infinity)) await this.put(path, before);
    for (const [path, { before }] of this.inProject(firstAndLast(this.turn.entries))) {
      if (await this.put(path, before)) this.guessed.delete(path);
      else this.guessed.add(path);
    }
  }

  async fromReads(): Promise<void> {
    const { project, folder } = this.copy;
    for (const [path, { digest, text }] of this.inProject(firstReads(this.turn))) {
      const [inCopy, today] = await Promise.all(
        [folder, project].map((place) => readFile(join(place, path)).catch(() => undefined)),
      );
      const candidates = [inCopy, today, await this.store.get(digest), ...contentsOfRead(text)];
      const bytes = candidates.find((each) => each && digestOf(each) === digest);
      if (bytes && bytes !== inCopy) await putInCopy(folder, join(folder, path), { bytes });
      if (bytes) this.guessed.delete(path);
      else this.guessed.add(path);
    }
  }

  removeNewFolders(): void {
    for (const entry of this.copy.tracked.toReversed()) {
      const path = join(this.copy.folder, entry.path);
      const isNewFolder = entry.info.isDirectory() && this.isNew(entry);
      const info = lstatSync(path, { throwIfNoEntry: false });
      if (isNewFolder && info?.isDirectory() && readdirSync(path).length === 0) rmdirSync(path);
    }
  }
}

export interface Evidence {
  commit?: string;
  /** Relative to the project. Today's rules were read from these, so that they differ is no news. */
  settingsFiles: string[];
  /** Relative to the project: the scripts of today's hooks, which stay as they are. */
  kept: string[];
}

/** Resolves with what can't be known. `root` is the real workspace. */
export async function restoreStart(
  root: string,
  copy: ScratchCopy,
  turn: RecordedTurn,
  { commit, settingsFiles, kept }: Evidence,
): Promise<string[]> {
  const restoration = new Restoration(root, copy, turn, new Set(kept));
  const seconds =
    commit && (await git(['show', '-s', '--format=%ct', commit], { cwd: copy.folder }));
  await restoration.fromCommit(commit, settingsFiles);
  await restoration.fromCheckpoints(Number(seconds?.toString() ?? 0) * 1000);
  await restoration.fromReads();
  restoration.removeNewFolders();
  const guessed = [...restoration.guessed].map(withSlashes).sort();
  if (guessed.length === 0) return [];
  return [
    `Changed since, and not on record from when the turn began, so taken from the nearest commit or checkpoint, if any: ${listed(guessed)}.`,
  ];
}
