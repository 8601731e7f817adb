import { closeSync, mkdirSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { draftBeside } from '../drafts.ts';

const MOST_BYTES = 2 * 1024 * 1024 * 1024;

export interface Deposit {
  offset: number;
  length: number;
}

/** Holds file contents on disk in one file with no name, which goes when this process does. */
export class Vault {
  private descriptor: number | undefined;
  private size = 0;

  constructor(private readonly folder: string) {}

  hasRoomFor(length: number): boolean {
    return this.size + length <= MOST_BYTES;
  }

  put(bytes: Buffer): Deposit {
    const deposit = { offset: this.size, length: bytes.length };
    for (let done = 0; done < bytes.length;) {
      done += writeSync(this.open(), bytes, done, bytes.length - done, deposit.offset + done);
    }
    this.size += bytes.length;
    return deposit;
  }

  get({ offset, length }: Deposit): Buffer {
    const bytes = Buffer.alloc(length);
    readSync(this.open(), bytes, 0, length, offset);
    return bytes;
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private open(): number {
    if (this.descriptor === undefined) {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const path = draftBeside(join(this.folder, 'vault'));
      this.descriptor = openSync(path, 'w+', 0o600);
      unlinkSync(path);
    }
    return this.descriptor;
  }
}
