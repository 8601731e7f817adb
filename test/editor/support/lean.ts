// Opening windows is most of the editor tests' time. These spare a quarter of it.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/project.ts';

/** Those that the tests use, or that claim our files. */
const BUILT_IN_EXTENSIONS = [
  'configuration-editing',
  'javascript',
  'json',
  'json-language-features',
  'markdown-basics',
  'markdown-language-features',
  'node_modules',
  'prompt-basics',
  'shellscript',
  'theme-defaults',
  'theme-seti',
  'typescript-basics',
  'typescript-language-features',
  'yaml',
];

/** A window doesn't live long enough to gain from optimised code, or from collecting garbage. */
export const LEAN_BROWSER_FLAGS = [
  '--js-flags=--max-opt=1 --min-semi-space-size=64 --initial-old-space-size=512',
];

/** None for a code-server that is started through a script of its own. */
export function leanEditorFlags([, entry]) {
  if (!entry) return [];
  const all = join(entry, '../../../lib/vscode/extensions');
  const few = scratchFolder();
  for (const name of BUILT_IN_EXTENSIONS) symlinkSync(join(all, name), join(few, name));
  return ['--builtin-extensions-dir', few];
}
