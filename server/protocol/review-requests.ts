// Reviewing the agent's changes, and what the server asks of the editor. Every path is real.
import type { Method, Outcome } from './rpc.ts';
import type { SignInRequests } from './steering-requests.ts';

/** A run of changed lines. Lines count from 0, in the file as it is now. */
export interface ReviewHunk {
  id: string;
  line: number;
  added: number;
  removed: number;
  /** The first of the removed lines. */
  removedText: string[];
  /** The words that are new, as a line and two columns. */
  words: [line: number, start: number, end: number][];
  /** Someone else has changed these lines since, so they can't be undone. */
  isOutdated: boolean;
}

export interface ChangedFile {
  path: string;
  /** The path as it is shown. */
  name: string;
  kind: 'created' | 'changed' | 'deleted';
  added: number;
  removed: number;
  isOutdated: boolean;
  /** Stands in for the text of a file that has none to compare. */
  summary?: { type: 'Binary' | 'Link'; before: string; now: string };
}

export interface FileReview extends ChangedFile {
  /** Empty when the file can only be taken whole: it is deleted, binary or a link. */
  hunks: ReviewHunk[];
}

export const REVIEW_NOTIFICATION = 'oxagen/reviewChanged';

export interface ReviewUpdate {
  files: FileReview[];
  /** Files with nothing left to review. */
  settled: string[];
}

export type Verdict = 'keep' | 'undo';

export interface ReviewRequests {
  /** Replaces the list of files that the editor holds. Only those are ever asked for. */
  'oxagen/openFiles': Method<{ files: { path: string; isDirty: boolean }[] }, Outcome>;
  /** Looks at the files again, or at all of them, and causes a notification. */
  'oxagen/review': Method<{ folders: string[]; paths?: string[] }, Outcome>;
  /** The person has moved these files or folders, and what awaits review goes with them. */
  'oxagen/moved': Method<{ moves: { from: string; to: string }[] }, Outcome>;
  /** Decides one hunk, one file or, without a path, everything. */
  'oxagen/decide': Method<{ verdict: Verdict; path?: string; hunk?: string }, Outcome>;
  /** The file as it is now, without the changes that await review. */
  'oxagen/original': Method<{ path: string }, Outcome & { text?: string }>;
}

export interface EditorError {
  path: string;
  /** From 1. */
  line: number;
  message: string;
}

/** Replaces `length` characters at `offset`, both counted with LF line ends. */
export interface Splice {
  offset: number;
  length: number;
  text: string;
}

export interface EditorRequests extends SignInRequests {
  /** `text` is absent unless the file has unsaved changes. */
  'oxagen/editor/read': Method<{ path: string }, { text?: string }>;
  /** `before` is the text, with LF line ends, that the splices are meant for. */
  'oxagen/editor/edit': Method<
    { path: string; before: string; splices: Splice[]; maySave: boolean },
    /** `declined`: nothing is unsaved and nothing was done, so the disk is the place to write. */
    { outcome: 'saved' | 'unsaved' | 'declined' | 'conflict' }
  >;
  /** With `settle`, language servers first get a moment to catch up with the latest edits. */
  'oxagen/editor/errors': Method<{ settle: boolean }, { errors: EditorError[] }>;
}
