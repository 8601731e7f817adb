import { spawnSync } from 'node:child_process';
import { bash } from './calls.ts';

/** Asks bubblewrap itself, so that a fault of ours can't make the tests skip. */
export const hasBubblewrap =
  spawnSync('bwrap', ['--unshare-user', '--unshare-net', '--ro-bind', '/', '/', 'true']).status ===
  0;

export const describeSandboxed = (title, tests) =>
  (hasBubblewrap ? describe : describe.skip)(title, tests);

/** Files whose commands no rule can see into, and the calls that run them. */
export function scripts(...texts) {
  return {
    files: Object.fromEntries(texts.map((text, index) => [`scripts/${index}.sh`, text])),
    calls: texts.map((_text, index) => bash(`sh scripts/${index}.sh`)),
  };
}

export function git(cwd, ...args) {
  const identity = ['-c', 'user.name=t', '-c', 'user.email=t@example.test'];
  const env = { PATH: process.env.PATH };
  const result = spawnSync('git', [...identity, ...args], { cwd, env, encoding: 'utf8' });
  if (result.status !== 0) throw new Error(result.stderr);
  return result.stdout;
}

export function commitAll(folder) {
  git(folder, 'init', '-q');
  git(folder, 'add', '-A');
  git(folder, 'commit', '-qm', 'Start');
}

export const COMMIT =
  'git add -A && git -c user.name=t -c user.email=t@example.test commit -qm Work';
