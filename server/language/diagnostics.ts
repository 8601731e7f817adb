import { fileURLToPath } from 'node:url';
import { type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { checkConfigText } from '../config/config-file.ts';
import { placeOf } from '../config/places.ts';

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

/** Undefined for a document that isn't ours. */
export async function diagnose(document: TextDocument): Promise<Diagnostic[] | undefined> {
  if (!document.uri.startsWith('file:')) return undefined;
  const path = fileURLToPath(document.uri);
  const place = placeOf(path, process.env);
  if (!place) return undefined;
  const { findings } = await checkConfigText(path, place, document.getText());
  return findings.map(({ range, severity, code, message }) => ({
    range: { start: document.positionAt(range.start), end: document.positionAt(range.end) },
    severity: SEVERITIES[severity],
    source: 'oxagen',
    code,
    message,
  }));
}
