// What a scan finds, and what a person chooses of it.
import type { Force, Load, Proposal, RecordKind } from './steering.ts';

/** Lines of a source file, counted from 1, both included. */
export interface Lines {
  line: number;
  endLine: number;
}

export interface LeftOut extends Lines {
  /** A name for it, such as a key or a rule. Never a secret. */
  text: string;
  reason: string;
  /** Only brackets, headings and the like: nothing is lost with it. */
  isLayout?: boolean;
}

/** A published record, or an earlier item of the same scan. */
export interface Rival {
  text: string;
  /** A record's lineage, or `path:line`. */
  source: string;
  isPublished: boolean;
}

export interface ImportItem extends Lines {
  /** Unique within its file. */
  id: string;
  type: 'record' | 'skill' | 'memory' | 'policy' | 'server';
  label: string;
  /** A statement, a skill's procedure, a policy's source rule, or a server's address. */
  text: string;
  selected: boolean;
  /** Why it starts unticked. */
  reason?: string;
  /** It can't be imported, so it can't be ticked. */
  isLocked?: boolean;
  kind?: RecordKind;
  force?: Force;
  load?: Load;
  appliesTo?: string[];
  duplicateOf?: Rival;
  conflictsWith?: Rival;
  /** The other files of a skill's folder. */
  files?: string[];
  toolLimit?: string[];
  /** A policy's Cedar, or what happens to a server's key. */
  detail?: string;
}

export type Becomes =
  'records' | 'record' | 'skill' | 'policies' | 'servers' | 'memories' | 'nothing';

export interface ScannedFile {
  /** From the repository's root, with `/`. */
  path: string;
  hash: string;
  harness: string;
  becomes: Becomes;
  /** Against the last merged import. */
  state: 'new' | 'changed' | 'imported' | 'skipped';
  selected: boolean;
  /** Why it starts unticked. */
  reason: string | null;
  /** It is read when it is ticked: scan again with its path in `alsoRead`. */
  isUnread?: boolean;
  items: ImportItem[];
  leftOut: LeftOut[];
}

/** A folder or git URL, or a tool's files in the home folder. */
export type ImportSource = ({ location: string } | { harness: string }) & {
  alsoRead?: string[];
  /** Files that start unticked, and so make no other file's statement a duplicate. */
  excluded?: string[];
};

export interface ScannedRepository {
  source: ImportSource;
  /** `host/owner/name`. Absent for the home folder. */
  id?: string;
  name: string;
  /** Absent when the working tree was read. */
  branch?: string;
  isLinked: boolean;
  files: ScannedFile[];
}

export interface Scan {
  repositories: ScannedRepository[];
  /** Tokens of always-on text. `used` is what is published; a budget of null is "off". */
  alwaysOn: { used: number; budget: number | null };
  /** False when the steering repository has no remote. */
  offersCleanup: boolean;
}

/** What to do about the rival of a conflict: keep it alone, replace it, or have both. */
export type Resolution = 'keep' | 'replace' | 'both';

export type ItemChoice = Partial<
  Pick<ImportItem, 'selected' | 'text' | 'kind' | 'force' | 'load'>
> & { resolution?: Resolution };

export interface FileChoice {
  path: string;
  /** As it was scanned. */
  hash: string;
  selected: boolean;
  /** By id. An item that isn't here goes as it was scanned. */
  items?: Record<string, ItemChoice>;
}

export interface ImportRequest {
  /** With no files, the repository is linked alone. */
  repositories: { source: ImportSource; files: FileChoice[] }[];
  cleanup: boolean;
}

export interface ImportResult {
  /** The folder of the steering repository's local clone. */
  repo: string;
  /** Empty when there was nothing new. */
  proposals: Proposal[];
  /** How many waiting memories were stored. */
  memories: number;
  notices: string[];
}

export interface LinkedRepository {
  id: string;
  /** For `ImportSource`. */
  location: string;
  isLinked: boolean;
  /** Files that are new, or differ from what was imported. */
  changed: string[];
  /** Some imported text is still on its default branch. */
  canCleanUp: boolean;
  /** Why it couldn't be read. */
  problem?: string;
}
