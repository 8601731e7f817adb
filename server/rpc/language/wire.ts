// Turns what language/ returns into the protocol's shapes.
import { pathToFileURL } from 'node:url';
import {
  type CompletionItem,
  CompletionItemKind,
  type Diagnostic,
  DiagnosticSeverity,
  type Range as LspRange,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { type Finding, positionFinder, type Range } from '../../config/document.ts';
import type { Completion } from '../../language/completion.ts';
import type { FileChange } from '../../language/finding.ts';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

export const uriOf = (path: string): string => pathToFileURL(path).href;

/** For many ranges in one text. */
export function rangesIn(text: string): (range: Range) => LspRange {
  const positionAt = positionFinder(text);
  const position = (offset: number): LspRange['start'] => {
    const { line, column } = positionAt(offset);
    return { line: line - 1, character: column - 1 };
  };
  return ({ start, end }) => ({ start: position(start), end: position(end) });
}

export function diagnosticsOf(text: string, findings: Finding[]): Diagnostic[] {
  const rangeOf = rangesIn(text);
  return findings.map(({ range, severity, code, message }) => ({
    range: rangeOf(range),
    severity: SEVERITIES[severity],
    source: 'oxagen',
    code,
    message,
  }));
}

export function completionItemsOf(text: string, completions: Completion[]): CompletionItem[] {
  const rangeOf = rangesIn(text);
  return completions.map(({ label, part, range, text: newText, description }, index) => ({
    label,
    kind: part === 'key' ? CompletionItemKind.Property : CompletionItemKind.Value,
    documentation: description,
    // The editor compares this with what the range holds, which may begin with a quote.
    filterText: newText.trim(),
    sortText: String(index).padStart(6, '0'),
    textEdit: { range: rangeOf(range), newText },
  }));
}

/** An edit to an open document names its version, so that it can't land on newer text. */
export function workspaceEditOf(
  changes: FileChange[],
  identify: (path: string) => { uri: string; version: number | null },
): WorkspaceEdit {
  return {
    documentChanges: changes.flatMap((change): NonNullable<WorkspaceEdit['documentChanges']> => {
      const textDocument = identify(change.path);
      const { uri } = textDocument;
      if ('isDeleted' in change) return [{ kind: 'delete', uri }];
      const rangeOf = rangesIn(change.before ?? '');
      const edits = change.edits.map(({ range, text }) => ({
        range: rangeOf(range),
        newText: text,
      }));
      const edit = { textDocument, edits };
      return change.before === undefined ? [{ kind: 'create', uri }, edit] : [edit];
    }),
  };
}
