import type { Edit, Finding, Range } from '../config/document.ts';

/** A file's text as the editor has it, saved or not. Undefined when there is no such file. */
export type ReadText = (path: string) => Promise<string | undefined>;

/** `before` is the text that the edits apply to, and is undefined for a file to be created. */
export type FileChange =
  { path: string; before: string | undefined; edits: Edit[] } | { path: string; isDeleted: true };

export interface Repair {
  title: string;
  changes: FileChange[];
}

export interface LanguageFinding extends Finding {
  /** A fix that involves other files, worked out only when it is asked for. */
  repair?(read: ReadText): Promise<Repair | undefined>;
}

export const warning = (code: string, range: Range, message: string): Finding => ({
  range,
  severity: 'warning',
  code,
  message,
});

export const information = (code: string, range: Range, message: string): Finding => ({
  ...warning(code, range, message),
  severity: 'info',
});

/** Adds the likely word to a finding about the word that is written. */
export function suggesting(finding: Finding, likely: string | undefined): Finding {
  if (likely === undefined) return finding;
  return {
    ...finding,
    message: `${finding.message} Did you mean "${likely}"?`,
    fix: { title: `Change to "${likely}"`, edits: [{ range: finding.range, text: likely }] },
  };
}
