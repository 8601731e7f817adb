import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

/** Downloaded editors, and the profiles that keep them apart from the user's own. */
export const CACHE = resolve('.cache');

const IS_WINDOWS = process.platform === 'win32';

/** The first of these programs that is on PATH. */
export function findProgram(...names: string[]): string | undefined {
  // A remote window's terminal has stand-ins that would drive the user's running editor.
  const folders = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => folder && !folder.includes('remote-cli'));
  const endings = IS_WINDOWS ? ['.exe', '.cmd', '.bat'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => endings.map((end) => join(folder, name + end))))
    .find((path) => existsSync(path));
}

/** Runs a program to its end, with its output on the terminal. */
export function run(program: string, args: string[], env = process.env): void {
  // Windows starts a batch file only through its shell.
  const shell = /\.(cmd|bat)$/i.test(program);
  const quote = (word: string): string => (shell ? `"${word}"` : word);
  const { status, error } = spawnSync(quote(program), args.map(quote), {
    env,
    shell,
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  if (status !== 0) throw error ?? new Error(`${program} failed with exit status ${status}.`);
}
