// One conversation's append-only JSONL file. docs/storage.md describes the format.
import { appendFileSync, closeSync, ftruncateSync, openSync, readSync } from 'node:fs';
import { mkdir, open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Failure, messageOf, undefinedIfMissing } from '../core/failure.ts';
import type { Secrets } from '../core/secrets.ts';
import { isRecord } from '../core/text.ts';
import { type Entry, type EntryBody, LOG_FORMAT, type LogHeader } from '../protocol/log.ts';
import { isLost, tryLock } from '../workspace/lock.ts';
import { closingEntries, removeDraftsOfLastChange } from './repair.ts';

/** The right to append, which one process has at a time. */
export interface LogWriter {
  append(body: EntryBody): Entry;
  close(): void;
}

const NEWLINE = 0x0a;

/** Undefined for a line that is damaged. */
export function parseLine(line: string): Entry | LogHeader | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isRecord(value) && typeof value.type === 'string' ? (value as Entry) : undefined;
  } catch {
    return undefined;
  }
}

/** The value with keys masked and with no half characters, which providers refuse for good. */
function cleaned<Value>(value: Value, secrets: Secrets): { value: Value; line: string } {
  const line = JSON.stringify(value);
  if (!secrets.appearIn(line) && !/\\ud[89a-f]/.test(line)) return { value, line };
  const clean = JSON.stringify(value, (_key, field: unknown) =>
    typeof field === 'string' ? secrets.mask(field).toWellFormed() : field,
  );
  return { value: JSON.parse(clean), line: clean };
}

export class LogFile {
  /** The conversation as it stands: without what was rewound. */
  readonly entries: Entry[] = [];
  /** Everything, in the order in which it was written. */
  readonly all: Entry[] = [];
  /** Each entry by its id, with the one that came before it in the conversation. */
  private readonly links = new Map<number, { entry: Entry; previous: number }>();
  /** How many lines could not be read. What is around them still loads. */
  damagedLines = 0;
  /** The bytes of the whole lines that were read or written. */
  private size = 0;
  /** The first line, which tells this log from a later one of the same name. */
  private opening = Buffer.alloc(0);

  constructor(readonly path: string) {}

  /** Reads what another process has added. A last line with no end was torn, and is left out. */
  async catchUp(): Promise<void> {
    const wasStored = this.size > 0;
    const file = await open(this.path).catch(undefinedIfMissing);
    if (wasStored && !(file && this.startsAsBefore(file.fd))) this.forget();
    if (!file) return;
    const start = this.size;
    const chunks: Buffer[] = await file
      .createReadStream({ start, highWaterMark: 1 << 20 })
      .toArray();
    // Another read, or a write, got there first.
    if (this.size !== start) return;
    const added = Buffer.concat(chunks);
    const whole = added.subarray(0, added.lastIndexOf(NEWLINE) + 1);
    for (const line of whole.toString().split('\n')) {
      const record = parseLine(line);
      if (record?.type === 'header') this.checkFormat(record);
      else if (record) this.add(record);
      else if (line.trim()) this.damagedLines++;
    }
    if (start === 0) this.opening = Buffer.from(whole.subarray(0, whole.indexOf(NEWLINE)));
    this.size += whole.length;
  }

  private startsAsBefore(descriptor: number): boolean {
    const bytes = Buffer.alloc(this.opening.length);
    readSync(descriptor, bytes, 0, bytes.length, 0);
    return bytes.equals(this.opening);
  }

  /** Another window has deleted the conversation. */
  private forget(): void {
    this.entries.length = 0;
    this.all.length = 0;
    this.links.clear();
    this.size = 0;
  }

  /** The conversation as it stood once that entry was written, even if it was rewound since. */
  upTo(id: number): Entry[] {
    const entries: Entry[] = [];
    for (let link = this.links.get(id); link; link = this.links.get(link.previous))
      entries.push(link.entry);
    return entries.reverse();
  }

  private add(entry: Entry): void {
    if (entry.type === 'rewind' && entry.head !== undefined) {
      this.entries.length = 0;
      for (const kept of this.upTo(entry.head)) this.entries.push(kept);
    }
    // Ids only rise, so the links can't form a ring.
    if (!this.links.has(entry.id))
      this.links.set(entry.id, { entry, previous: this.entries.at(-1)?.id ?? 0 });
    this.entries.push(entry);
    this.all.push(entry);
  }

  private checkFormat({ format }: LogHeader): void {
    if (format <= LOG_FORMAT) return;
    throw new Failure({
      code: 'newer-format',
      message: `This conversation was written by a newer Oxagen (format ${format}).`,
      hint: 'Update Oxagen, or start a new conversation.',
      remedy: { kind: 'new-conversation' },
    });
  }

  private cannotStore(error: unknown): Failure {
    if (error instanceof Failure) return error;
    return new Failure({
      code: 'storage',
      message: `The conversation can't be saved: ${messageOf(error)}`,
      hint: `Check the free space and the permissions of ${dirname(this.path)}.`,
      remedy: { kind: 'retry' },
    });
  }

  /**
   * Takes the log for writing, and first closes any turn that a crash left open. Undefined when
   * another process is writing. `header` starts a log that is new.
   */
  async lock(header: LogHeader | undefined, secrets: Secrets): Promise<LogWriter | undefined> {
    let unlock: (() => void) | undefined;
    let descriptor: number | undefined;
    const close = (): void => {
      if (descriptor !== undefined) closeSync(descriptor);
      descriptor = undefined;
      unlock?.();
    };
    const write = <Value>(record: Value): Value => {
      if (isLost(`${this.path}.lock`)) {
        const message = 'This conversation was taken over by another window or terminal.';
        throw new Failure({ code: 'busy', message, hint: 'Go on there, or open it again.' });
      }
      const { value, line } = cleaned(record, secrets);
      const bytes = Buffer.from(`${line}\n`);
      try {
        descriptor ??= this.openAtEnd();
        // Synchronous, so that a call is on record before it runs. It takes microseconds.
        appendFileSync(descriptor, bytes);
      } catch (error) {
        // Opening again removes the part of the line that was written.
        if (descriptor !== undefined) closeSync(descriptor);
        descriptor = undefined;
        throw this.cannotStore(error);
      }
      if (this.size === 0) this.opening = bytes;
      this.size += bytes.length;
      return value;
    };
    const append = (body: EntryBody): Entry => {
      const entry = write({ id: (this.all.at(-1)?.id ?? 0) + 1, time: Date.now(), ...body });
      this.add(entry);
      return entry;
    };

    try {
      await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
      unlock = tryLock(`${this.path}.lock`);
      if (!unlock) return undefined;
      await this.catchUp();
      if (header && this.size === 0) write(header);
      const closing = closingEntries(this.entries);
      if (closing.length > 0) await removeDraftsOfLastChange(this.entries);
      closing.forEach(append);
      return { append, close };
    } catch (error) {
      close();
      throw this.cannotStore(error);
    }
  }

  private openAtEnd(): number {
    // Windows can't truncate a file that is open for appending.
    const trimming = openSync(this.path, this.size === 0 ? 'w' : 'r+', 0o600);
    try {
      ftruncateSync(trimming, this.size);
    } finally {
      closeSync(trimming);
    }
    return openSync(this.path, 'a');
  }
}
