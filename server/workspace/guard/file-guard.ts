// Records guarded paths before a command, and puts back what it changed.
import {
  chmodSync,
  existsSync,
  lchownSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, messageOf } from '../../core/failure.ts';
import { isReal, statusOf } from '../look-up.ts';
import { type PathIndex, stampOf } from '../path-index.ts';
import { dataFolder } from '../places.ts';
import { KeptCopies } from './kept-copies.ts';
import { type Deposit, Vault } from './vault.ts';

const LARGEST_FILE = 100 * 1024 * 1024;

interface Original {
  status: Stats;
  stamp: string | undefined;
  /** The guarded path: this one, or a link that leads here. */
  guardedAs: string;
  /** Absent for a folder, a link, and a file that is too large or can't be read. */
  content?: Deposit;
  target?: string;
}

/** By path, with each folder before what is in it. */
export type Snapshot = Map<string, Original>;

export interface Breach {
  path: string;
  guardedAs: string;
  change: 'changed' | 'deleted' | 'created';
  /** Why it could not be put back. */
  failure?: string;
}

const isOrdinary = (status: Stats): boolean =>
  status.isFile() || status.isDirectory() || status.isSymbolicLink();

function contentOf(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/** A link in a folder's place would send what is put back somewhere else. */
function restoreFolders(folder: string, copies: KeptCopies): void {
  if (dirname(folder) === folder) return;
  restoreFolders(dirname(folder), copies);
  const status = statusOf(folder);
  if (status?.isDirectory()) return;
  if (status) copies.setAside(folder);
  mkdirSync(folder);
}

export class FileGuard {
  private readonly vault: Vault;
  private latest: Snapshot = new Map();

  constructor(
    private readonly index: PathIndex,
    private readonly workspace: string,
    private readonly project: string,
  ) {
    this.vault = new Vault(dataFolder(workspace));
  }

  /** What changed since the last command is the user's doing, and is the new original. */
  record(): Snapshot {
    const snapshot: Snapshot = new Map();
    const add = (path: string, guardedAs: string): void => {
      const status = statusOf(path);
      if (!status || !isOrdinary(status) || snapshot.has(path)) return;
      snapshot.set(path, this.originalOf(path, status, guardedAs));
      // Writing to a guarded link changes the file that it leads to.
      if (status.isSymbolicLink() && existsSync(path)) add(realpathSync.native(path), path);
    };
    for (const path of this.index.find().sort()) add(path, path);
    this.latest = snapshot;
    return snapshot;
  }

  private originalOf(path: string, status: Stats, guardedAs: string): Original {
    const stamp = stampOf(status);
    const known = this.latest.get(path);
    if (stamp && known?.stamp === stamp) return known;
    const original = { status, stamp, guardedAs };
    if (status.isSymbolicLink()) return { ...original, target: readlinkSync(path) };
    const fits = status.size <= LARGEST_FILE && this.vault.hasRoomFor(status.size);
    const bytes = status.isFile() && fits ? contentOf(path) : undefined;
    return { ...original, content: bytes && this.vault.put(bytes) };
  }

  /** `spared` are the files that the person saved meanwhile, which are theirs. */
  putBack(snapshot: Snapshot, spared: Set<string>): { breaches: Breach[]; keptIn?: string } {
    const copies = new KeptCopies(join(dataFolder(this.workspace), 'replaced'), this.project);
    const breaches: Breach[] = [];
    const undo = (breach: Breach, work: () => void): void => {
      if (spared.has(breach.path)) return;
      try {
        work();
        breaches.push(breach);
      } catch (error) {
        breaches.push({ ...breach, failure: codeOf(error) ?? messageOf(error) });
      }
    };
    const realFolders = new Set<string>();
    for (const [path, original] of snapshot) {
      const folder = dirname(path);
      if (!realFolders.has(folder) && isReal(folder)) realFolders.add(folder);
      const now = realFolders.has(folder) ? statusOf(path) : undefined;
      if (now && this.isIntact(path, original, now)) continue;
      const change = now ? 'changed' : 'deleted';
      undo({ path, guardedAs: original.guardedAs, change }, () =>
        this.restore(path, original, copies),
      );
    }
    for (const path of this.index.find().sort()) {
      const status = snapshot.has(path) ? undefined : statusOf(path);
      if (!status || !isOrdinary(status)) continue;
      undo({ path, guardedAs: path, change: 'created' }, () => copies.setAside(path));
    }
    return { breaches, keptIn: copies.folder };
  }

  private isIntact(path: string, original: Original, now: Stats): boolean {
    const { status, stamp, content, target } = original;
    if (stamp && stampOf(now) === stamp) return true;
    if (now.mode !== status.mode) return false;
    if (now.isDirectory()) return true;
    if (now.isSymbolicLink()) return readlinkSync(path) === target;
    if (now.size !== status.size) return false;
    // A command can set the time of the last write back, but not this one.
    if (!content) return now.ctimeMs === status.ctimeMs;
    return contentOf(path)?.equals(this.vault.get(content)) ?? false;
  }

  private restore(path: string, { status, content, target }: Original, copies: KeptCopies): void {
    if (status.isFile() && !content) throw new Error('it was too large to copy, or unreadable');
    restoreFolders(dirname(path), copies);
    const now = statusOf(path);
    // Writing into the same file keeps its hard links.
    const isSameFile = now?.isFile() && status.isFile() && now.ino === status.ino;
    const isStillFolder = now?.isDirectory() && status.isDirectory();
    if (isSameFile) {
      chmodSync(path, status.mode | 0o600);
      copies.keep(path);
    } else if (now && !isStillFolder) copies.setAside(path);

    if (target !== undefined) symlinkSync(target, path);
    else if (content) writeFileSync(path, this.vault.get(content), { mode: status.mode });
    else if (!isStillFolder) mkdirSync(path);
    if (process.getuid?.() === 0) lchownSync(path, status.uid, status.gid);
    if (target === undefined) chmodSync(path, status.mode);
  }

  close(): void {
    this.vault.close();
  }
}
