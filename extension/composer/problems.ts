import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Attachment } from '../../server/protocol/attachments.ts';
import type { Chip } from './chips.ts';

const MOST_FILES = 30;
const MOST_IN_A_FILE = 50;

type FileProblems = [vscode.Uri, vscode.Diagnostic[]];

const worstFirst = (a: vscode.Diagnostic, b: vscode.Diagnostic): number => a.severity - b.severity;

/** Errors and warnings. Files with errors come first. */
function currentProblems(): FileProblems[] {
  const isSerious = ({ severity }: vscode.Diagnostic): boolean =>
    severity <= vscode.DiagnosticSeverity.Warning;
  return vscode.languages
    .getDiagnostics()
    .map(([uri, all]): FileProblems => [uri, all.filter(isSerious).sort(worstFirst)])
    .filter(([, problems]) => problems.length > 0)
    .sort(([, [a]], [, [b]]) => (a && b ? worstFirst(a, b) : 0));
}

export const problemCount = (): number => currentProblems().flatMap(([, all]) => all).length;

export function problemsAttachment(uri: vscode.Uri, problems: vscode.Diagnostic[]): Attachment {
  const name = vscode.workspace.asRelativePath(uri);
  const lines = problems.slice(0, MOST_IN_A_FILE).map(({ range, severity, message, source }) => {
    const place = `${name}:${range.start.line + 1}:${range.start.character + 1}`;
    const kind = vscode.DiagnosticSeverity[severity].toLowerCase();
    return `${place} ${kind}: ${message}${source ? ` (${source})` : ''}`;
  });
  if (problems.length > lines.length) lines.push(`[${problems.length - lines.length} more]`);
  const path = uri.scheme === 'untitled' ? undefined : uri.fsPath;
  return { kind: 'text', label: `Problems in ${name}`, text: lines.join('\n'), path };
}

export function problemsChip(): Chip {
  const files = currentProblems();
  const attachments = files.slice(0, MOST_FILES).map((file) => problemsAttachment(...file));
  const note = (text: string): number =>
    attachments.push({ kind: 'text', label: 'Problems', text });
  if (files.length === 0) note('The editor reports no errors or warnings.');
  if (files.length > MOST_FILES) note(`[${files.length - MOST_FILES} more files have problems]`);
  return { id: randomUUID(), label: `Problems (${problemCount()})`, icon: 'warning', attachments };
}
