import { createRequire } from 'node:module';
import { usageFailure } from '../arguments.ts';
import type { Verb } from '../verbs.ts';

/** Runs the extension's own server in this process, which then lives until the editor ends it. */
export const lspVerb: Verb = async ({ words, stdio }) => {
  if (words.length > 0) throw usageFailure('Use: oxagen lsp');
  // The server picks its transport from the process's arguments.
  if (!stdio) process.argv.push('--stdio');
  createRequire(import.meta.filename)('../server.cjs');
  return 0;
};
