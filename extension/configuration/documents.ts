import * as vscode from 'vscode';
import { documentGlobs } from '../../server/protocol/configuration-globs.ts';

/** The documents that the server checks. */
export const CONFIGURATION_SELECTOR = documentGlobs(process.env.OCULUS_CONFIG_DIR).map(
  (pattern) => ({ scheme: 'file', pattern }),
);

export function isConfiguration(document: vscode.TextDocument): boolean {
  return vscode.languages.match(CONFIGURATION_SELECTOR, document) > 0;
}

export const isJson = ({ languageId }: vscode.TextDocument): boolean =>
  languageId === 'json' || languageId === 'jsonc';

/** What VS Code's own JSON support underlines too. */
const SHOWN_BY_VS_CODE = new Set<unknown>(['syntax', 'duplicate-key']);

/** VS Code checks only the JSON documents that are open, and that can be switched off. */
export function withoutRepeats(
  uri: vscode.Uri,
  diagnostics: vscode.Diagnostic[],
): vscode.Diagnostic[] {
  const isChecked =
    vscode.workspace.textDocuments.some(
      (document) => isJson(document) && document.uri.toString() === uri.toString(),
    ) &&
    vscode.extensions.getExtension('vscode.json-language-features') !== undefined &&
    vscode.workspace.getConfiguration('json').get('validate.enable');
  return isChecked ? diagnostics.filter(({ code }) => !SHOWN_BY_VS_CODE.has(code)) : diagnostics;
}
