// What the reader of each kind of file is given, and gives back.
import type { HarnessFile } from '../config/steering/harness-files.ts';
import type { ImportItem, LeftOut } from '../protocol/import.ts';

export interface SourceFile extends HarnessFile {
  /** From the repository's root, with `/`. */
  path: string;
  /** Without a byte order mark, and with `\n` line ends. */
  text: string;
  /** The repository's id. Absent for the home folder, whose files hold everywhere. */
  repository?: string;
}

/** A file of the steering repository. */
export interface Output {
  path: string;
  content: string | Buffer;
  isExecutable?: boolean;
}

/** A key found in a server's entry. It goes to the vault, and nowhere else. */
export interface FoundKey {
  name: string;
  value: string;
  /** The only address that it may be sent to. */
  url: string;
}

export interface ConvertedSettings {
  items: ImportItem[];
  leftOut: LeftOut[];
  /** What the ticked items become. The same items always give the same bytes. */
  write(chosen: ImportItem[]): { outputs: Output[]; keys: FoundKey[] };
}
