// The contents of files before and after the agent changed them, by their SHA-256.

import { existsSync, mkdirSync, utimesSync } from 'node:fs';
import { readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { undefinedIfMissing } from '../../core/failure.ts';
import { replaceSync } from '../drafts.ts';
import { dataFolder, digestOf } from '../places.ts';

const MOST_BYTES = 1024 * 1024 * 1024;
const PRUNE_EVERY_MS = 24 * 60 * 60 * 1000;

export const checkpointFolder = (root: string): string => join(dataFolder(root), 'checkpoints');

export class BlobStore {
  private readonly folder: string;
  private addedBytes = 0;

  constructor(
    root: string,
    private readonly mostBytes = MOST_BYTES,
  ) {
    this.folder = join(checkpointFolder(root), 'blobs');
  }

  /** Synchronous, because an edit waits for it and the files are mostly small. */
  put(bytes: Buffer): string {
    const id = digestOf(bytes);
    const path = join(this.folder, id);
    if (existsSync(path)) {
      // Pruning takes the oldest first.
      utimesSync(path, new Date(), new Date());
      return id;
    }
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    replaceSync(path, bytes);
    this.addedBytes += bytes.length;
    return id;
  }

  /** Undefined when it was pruned or damaged. */
  async get(id: string): Promise<Buffer | undefined> {
    const bytes = /^\w{64}$/.test(id)
      ? await readFile(join(this.folder, id)).catch(undefinedIfMissing)
      : undefined;
    return bytes && digestOf(bytes) === id ? bytes : undefined;
  }

  /** Looks once a day, or when much was added. */
  async pruneIfDue(): Promise<void> {
    if (this.addedBytes === 0) return;
    const marker = `${this.folder}.pruned`;
    const last = (await stat(marker).catch(undefinedIfMissing))?.mtimeMs ?? 0;
    if (Date.now() - last < PRUNE_EVERY_MS && this.addedBytes < this.mostBytes / 20) return;
    await writeFile(marker, '');
    const paths = (await readdir(this.folder)).map((name) => join(this.folder, name));
    const blobs = await Promise.all(
      paths.map(async (path) => ({ path, info: await stat(path).catch(undefinedIfMissing) })),
    );
    let kept = 0;
    for (const { path, info } of blobs.sort(
      (a, b) => (b.info?.mtimeMs ?? 0) - (a.info?.mtimeMs ?? 0),
    )) {
      kept += info?.size ?? 0;
      if (kept > this.mostBytes) await rm(path, { force: true });
    }
  }
}
