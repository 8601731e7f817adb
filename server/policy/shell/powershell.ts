// On a Windows without Git's bash, commands run in PowerShell. They are read as the Bash nearest them.

import { withoutCrlf } from '../../core/text.ts';
import { byProgram } from './options.ts';

/** What PowerShell quotes, escapes or splits in ways that Bash doesn't. */
const UNLIKE_BASH = /[`<\u2018-\u201E]|\r(?!\n)|--%|@['"({]|\$(?![\w?]|\()/;

/** The program that does the same to its files. */
const EQUIVALENTS = byProgram({
  'get-content gc type': 'cat',
  'remove-item ri del erase rd': 'rm',
  'set-content add-content ac clear-content clc out-file new-item ni tee-object': 'tee',
  'copy-item copy cpi': 'cp',
  'move-item move mi rename-item ren rni': 'mv',
  'set-location sl chdir': 'cd',
  'invoke-expression iex': 'eval',
});

/** With `isUnsure`, the command may do more than `text` says. */
export const asBash = (command: string): { text: string; isUnsure: boolean } => ({
  text: withoutCrlf(command)
    .replaceAll('\\', '/')
    .replaceAll(',', ' ')
    .replace(/\$env:(\w+)/gi, (_whole, name) => `\${${name}}`),
  isUnsure: UNLIKE_BASH.test(command),
});

export const equivalentOf = (program: string): string | undefined => EQUIVALENTS.get(program);
