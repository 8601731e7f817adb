// What awaits review in one workspace. This is a stored format: see docs/storage.md.
import { readFileSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { FileState } from '../../protocol/log.ts';
import { checkpointFolder } from '../../workspace/checkpoints/blob-store.ts';
import { withLock } from '../../workspace/lock.ts';
import { safeWrite } from '../../workspace/safe-write.ts';
import { refuseNewer } from '../../workspace/stored-format.ts';

const FORMAT = 1;

export interface Change {
  /** The file without the agent's changes, and with them. Absent is no file. */
  base?: FileState;
  agent?: FileState;
  /** The conversations that made the changes. */
  authors: string[];
  time: number;
}

export interface Pending extends Change {
  /** A command changed the saved file, and the editor holds unsaved text that lacks the change. */
  isBehindBuffer?: boolean;
  /** The authors know that somebody else has changed the same lines. */
  wasEditTold?: boolean;
}

/** What a conversation has yet to hear about a file. */
export interface Note {
  path: string;
  text: string;
}

export interface ReviewState {
  files: Map<string, Pending>;
  /** Changes that went from each file without having been kept, oldest first. They may come back. */
  withdrawn: Map<string, Change[]>;
  /** For each conversation, what its model has yet to be told. */
  notes: Map<string, Note[]>;
}

/** Without a readable record nothing awaits review, which leaves every file as it is. */
function stateOf(text: string): ReviewState {
  try {
    const { format, files, withdrawn, notes } = JSON.parse(text);
    if (format === FORMAT)
      return { files: new Map(files), withdrawn: new Map(withdrawn), notes: new Map(notes) };
  } catch {}
  return { files: new Map(), withdrawn: new Map(), notes: new Map() };
}

/** Takes what `theirs` changed since `base` into `ours`, and returns those keys. */
function merge<Value>(
  ours: Map<string, Value>,
  base: Map<string, Value>,
  theirs: Map<string, Value>,
  keepsOurs: boolean,
): string[] {
  const differs = (side: Map<string, Value>, key: string): boolean =>
    JSON.stringify(side.get(key)) !== JSON.stringify(base.get(key));
  const taken = [...new Set([...base.keys(), ...theirs.keys()])].filter(
    (key) => differs(theirs, key) && !(keepsOurs && differs(ours, key)),
  );
  for (const key of taken) {
    const value = theirs.get(key);
    if (value === undefined) ours.delete(key);
    else ours.set(key, value);
  }
  return taken;
}

/** The record that all windows on a workspace share. */
export class ReviewStore {
  readonly state = stateOf('');
  private readonly path: string;
  /** The file as this window last read or wrote it. */
  private known = { stamp: '', text: '' };

  constructor(root: string) {
    this.path = join(checkpointFolder(root), 'review.json');
  }

  /** Takes in what other windows have stored, and returns the files that this concerns. */
  catchUp(keepsOurs = false): string[] {
    const stamp = this.stamp();
    if (stamp === this.known.stamp) return [];
    const text = stamp && readFileSync(this.path, 'utf8');
    const [base, theirs] = [stateOf(this.known.text), stateOf(text)];
    this.known = { stamp, text };
    merge(this.state.withdrawn, base.withdrawn, theirs.withdrawn, keepsOurs);
    merge(this.state.notes, base.notes, theirs.notes, keepsOurs);
    return merge(this.state.files, base.files, theirs.files, keepsOurs);
  }

  /** Resolves with the files that other windows have changed meanwhile. */
  async save(): Promise<string[]> {
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    return withLock(`${this.path}.lock`, async () => {
      refuseNewer(this.path, FORMAT);
      const others = this.catchUp(true);
      const { files, withdrawn, notes } = this.state;
      const text = JSON.stringify({
        format: FORMAT,
        files: [...files],
        withdrawn: [...withdrawn],
        notes: [...notes],
      });
      await safeWrite(this.path, text, 0o600);
      this.known = { stamp: this.stamp(), text };
      return others;
    });
  }

  /** Empty when there is no file. */
  private stamp(): string {
    const info = statSync(this.path, { throwIfNoEntry: false });
    return info ? `${info.ino} ${info.size} ${info.mtimeMs}` : '';
  }
}
