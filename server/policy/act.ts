import type { Action } from '../core/policy.ts';

/** In a word or a path: text that can't be known before the command runs. */
export const HOLE = '\0';
/** The same, unquoted, so that it may also be several words or none. */
export const OPEN_HOLE = '\x01';

export const hasHole = (text: string): boolean => text.includes(HOLE) || text.includes(OPEN_HOLE);

export const piecesOf = (text: string): string[] => text.replaceAll(OPEN_HOLE, HOLE).split(HOLE);

export const showHoles = (text: string): string => piecesOf(text).join('…');

export type FileAct = Extract<Action, { path: string }> & {
  /** Only a word that might be a path: nothing is there. */
  isMissing?: boolean;
  /** A whole folder is deleted, and which one can't be known. */
  isBlind?: boolean;
  /** A search would come across it, but it wasn't named. */
  isSwept?: boolean;
};

/** One simple command of a shell script. */
export interface ExecAct {
  kind: 'exec';
  argv: string[];
  /** Its arguments as paths from the workspace, wherever the script had moved to. */
  paths?: string[];
  /** It only reads, or only starts another command that is judged by itself. */
  isHarmless: boolean;
  /** The variables that are set for it, as `NAME=value`. */
  assignments: string[];
  /** One of them could change what it does. */
  isAltered: boolean;
  /** Only a string in another language's code. A rule can forbid it, but none has to allow it. */
  implied?: boolean;
}

/** What rules are matched against: a call's actions, with a script taken apart. */
export type Act = (FileAct | ExecAct | Exclude<Action, { path: string }>) & { tool: string };

export const isFileAct = (act: Act): act is Act & FileAct =>
  act.kind === 'read' || act.kind === 'write';
