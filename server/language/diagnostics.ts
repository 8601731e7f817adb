import { type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { checkSettingsText } from '../config/settings-file.ts';

const SETTINGS_FILE = /\/\.oxagen\/settings(\.local)?\.json$/;

const SEVERITIES = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
};

/** Undefined for a document that isn't ours. */
export function diagnose(document: TextDocument): Diagnostic[] | undefined {
  if (!SETTINGS_FILE.test(document.uri)) return undefined;
  const { findings } = checkSettingsText(document.getText(), 'settings');
  return findings.map(({ range, severity, code, message }) => ({
    range: { start: document.positionAt(range.start), end: document.positionAt(range.end) },
    severity: SEVERITIES[severity],
    source: 'oxagen',
    code,
    message,
  }));
}
