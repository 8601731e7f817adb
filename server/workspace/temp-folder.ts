import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

let folder: string | undefined;

/** A private folder that goes when this process exits. */
export function tempFolder(): string {
  if (folder === undefined) {
    const created = mkdtempSync(join(tmpdir(), 'oxagen-'));
    process.on('exit', () => rmSync(created, { recursive: true, force: true }));
    folder = created;
  }
  return folder;
}
