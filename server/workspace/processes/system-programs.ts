// Windows looks for a bare name in the working folder first, where a repository may have put one.
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '../../core/paths.ts';

export const POWERSHELL = 'WindowsPowerShell/v1.0/powershell.exe';

export const systemProgram = (name: string): string =>
  join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', name);

export const pathFolders = (env: Environment): string[] =>
  (env.PATH ?? env.Path ?? '').split(delimiter).filter(isAbsolute);

let windowsGit: string | undefined;

export function gitProgram(): string {
  if (process.platform !== 'win32') return 'git';
  windowsGit ??= pathFolders(process.env)
    .map((folder) => join(folder, 'git.exe'))
    .find(existsSync);
  return windowsGit ?? 'C:\\Program Files\\Git\\cmd\\git.exe';
}
