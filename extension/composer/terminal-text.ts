import { stripVTControlCharacters } from 'node:util';

// biome-ignore lint/suspicious/noControlCharactersInRegex: they delimit the shell's own reports.
const SHELL_REPORT = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;

/** Terminal output as it ends up on the screen: no colours, and a progress bar's last state. */
export function plainText(output: string): string {
  return stripVTControlCharacters(output.replace(SHELL_REPORT, ''))
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .trimEnd();
}
