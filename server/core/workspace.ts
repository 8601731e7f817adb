import type { Place } from './policy.ts';

export interface FolderEntry {
  name: string;
  kind: 'file' | 'folder' | 'link';
}

export interface BackgroundState {
  tail: string;
  /** Absent once the command has ended. */
  stop?(): void;
}

export interface CommandOptions {
  timeoutMs: number;
  signal: AbortSignal;
  /** Return after the first moments and leave the command running. */
  background: boolean;
  onOutput(tail: string): void;
  /** Hears of a command that was left running, as it prints and when it ends. */
  onBackground?(state: BackgroundState): void;
}

export interface CommandResult {
  end: /** `code` is the exit status, or the name of the signal that ended it. */
    | { kind: 'exit'; code: number | string }
    | { kind: 'timeout' | 'stopped' }
    | { kind: 'running'; pid: number };
  /** Standard output and error together. Of a long one, the start and the end. */
  output: string;
  /** Holds the output of a long or still running command. */
  outputFile?: string;
  /** What the sandbox blocked or the guard undid, for the model. */
  remarks?: string[];
  /** It changed a guarded file, so it failed whatever its exit status. */
  brokeRule?: boolean;
}

export interface SearchHit {
  path: string;
  line: number;
  text: string;
}

/** Return false to end the search early. */
export type Visitor<Item> = (item: Item) => boolean;

/** Files and a shell under a root. Paths given and returned are absolute, except as noted. */
export interface Workspace {
  readonly root: string;
  readonly shellName: string;
  /** Where a relative or absolute path leads. It need not exist yet. */
  resolve(path: string): Promise<Place>;
  /** A path as people and the model see it: relative to the root when inside it, with `/`. */
  display(path: string): string;
  /** Undefined when there is no such file. */
  read(path: string): Promise<Buffer | undefined>;
  /** Whether `read` gives an editor's text, which commands don't see. */
  isUnsaved?(path: string): boolean;
  /**
   * An editor refuses the write once its text is no longer `replaces`. Returns what the file holds
   * if that differs from `bytes`, because the editor formatted it.
   */
  write(path: string, bytes: Buffer, replaces?: Buffer): Promise<Buffer | undefined>;
  list(folder: string): Promise<FolderEntry[]>;
  /** Visits the files under a folder that no ignore file excludes. */
  walk(folder: string, visit: Visitor<string>, signal: AbortSignal): Promise<void>;
  search(
    pattern: string,
    path: string,
    visit: Visitor<SearchHit>,
    signal: AbortSignal,
  ): Promise<void>;
  run(command: string, options: CommandOptions): Promise<CommandResult>;
}
