// What a built-in command does to the variables and the folder of the commands after it.
import { existsSync } from 'node:fs';
import { HOLE, hasHole } from '../act.ts';
import { locate } from './file-acts.ts';
import { programs, readCommandLine } from './options.ts';
import type { Scope } from './scope.ts';

const SETS_VARIABLES = programs(
  'read readarray mapfile getopts unset let declare typeset local export readonly printf',
);

export function changeScope(name: string, args: string[], scope: Scope): void {
  if (name === 'source' || name === '.' || name === 'shopt' || hasHole(name)) scope.forgetAll();
  if (SETS_VARIABLES.has(name) && (name !== 'printf' || args[0] === '-v')) {
    for (const word of args) {
      const [, variable, value] = /^(\w+)(?:=(.*))?/s.exec(word) ?? [];
      if (variable)
        scope.set(
          variable,
          name !== 'let' && !args[0]?.startsWith('-') && value !== undefined ? value : HOLE,
        );
      else if (hasHole(word[0] ?? '') || (word === '-n' && name !== 'read')) scope.forgetAll();
    }
  }
  if (name !== 'cd' && name !== 'pushd' && name !== 'popd') return;
  const [target = name === 'cd' ? scope.variable('HOME') : '-'] = readCommandLine(args).operands;
  const reached = scope.folders.map((cwd) => (target === '-' ? HOLE : locate(cwd, target)));
  // If the folder isn't there, the script may go on from where it was.
  const mayFail = reached.some((folder) => !hasHole(folder) && !existsSync(folder));
  scope.folders = [...new Set([...reached, ...(mayFail ? scope.folders : [])])];
}
