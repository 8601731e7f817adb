import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { formatBytes } from '../../core/text.ts';
import { tempFolder } from '../temp-folder.ts';

const HEAD_BYTES = 10 * 1024;
const TAIL_BYTES = 20 * 1024;
const LIVE_TAIL_BYTES = 2 * 1024;
export const OUTPUT_FILE_BYTES = 64 * 1024 * 1024;
const FILES_KEPT = 16;

let fileCount = 0;

function nextOutputFile(): string {
  fileCount++;
  rmSync(join(tempFolder(), `${fileCount - FILES_KEPT}.log`), { force: true });
  return join(tempFolder(), `${fileCount}.log`);
}

const readable = (bytes: Buffer): string => stripVTControlCharacters(bytes.toString());

/** Keeps the start and the end of a command's output in memory, and a long one in a file. */
export class CommandOutput {
  file: string | undefined;
  private descriptor: number | undefined;
  private head = Buffer.alloc(0);
  private tail = Buffer.alloc(0);
  private size = 0;

  add(chunk: Buffer): void {
    if (
      this.size <= HEAD_BYTES + TAIL_BYTES &&
      this.size + chunk.length > HEAD_BYTES + TAIL_BYTES
    ) {
      this.keepInFile();
    }
    if (this.size < OUTPUT_FILE_BYTES) this.save(chunk);
    this.size += chunk.length;
    const room = HEAD_BYTES - this.head.length;
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)]);
    this.tail = Buffer.concat([this.tail, chunk.subarray(room)]).subarray(-TAIL_BYTES);
  }

  keepInFile(): void {
    if (this.file !== undefined) return;
    try {
      const file = nextOutputFile();
      this.descriptor = openSync(file, 'wx', 0o600);
      this.file = file;
    } catch {
      // The start and the end still reach the model, which is then told of no file.
    }
    this.save(Buffer.concat([this.head, this.tail]));
  }

  /** Synchronous, so that a fast command waits for the disk instead of filling our memory. */
  private save(bytes: Buffer): void {
    if (this.descriptor === undefined) return;
    try {
      writeFileSync(this.descriptor, bytes);
    } catch {
      this.close();
      this.file = undefined;
    }
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  liveTail(): string {
    return readable(Buffer.concat([this.head, this.tail]).subarray(-LIVE_TAIL_BYTES));
  }

  text(): string {
    const omitted = this.size - this.head.length - this.tail.length;
    if (omitted === 0) return readable(Buffer.concat([this.head, this.tail]));
    // A cut falls inside a line, and perhaps inside a character or a key. Drop that last word.
    const head = readable(this.head).replace(/\S{1,256}$/u, '');
    const tail = readable(this.tail).replace(/^\S{1,256}/u, '');
    return `${head}\n[… ${formatBytes(omitted)} omitted …]\n${tail}`;
  }
}
