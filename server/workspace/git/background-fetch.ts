// A fetch that nothing waits for. It doesn't keep this process alive, and ends with it.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Environment } from '../../core/paths.ts';
import { signalProcess } from '../processes/process-tree.ts';
import { gitProgram } from '../processes/system-programs.ts';
import { INERT } from './git.ts';
import { remoteVariables } from './remote.ts';
import { withCloneLock } from './steering-clone.ts';

const TIME_LIMIT_MS = 120_000;

const running = new Map<string, Promise<void>>();

async function fetchOrigin(cwd: string, env: Environment): Promise<void> {
  const hasGroups = process.platform !== 'win32';
  // In a session of its own, ssh has no terminal on which to ask for a passphrase.
  const child = spawn(gitProgram(), [...INERT, 'fetch', '--quiet', '--no-auto-gc', 'origin'], {
    cwd,
    env: remoteVariables(env),
    stdio: 'ignore',
    detached: hasGroups,
    windowsHide: true,
  });
  child.unref();
  // Given SIGTERM, git takes its lock files with it.
  const end = (): unknown =>
    child.pid && signalProcess(hasGroups ? -child.pid : child.pid, 'SIGTERM');
  const timer = setTimeout(end, TIME_LIMIT_MS).unref();
  process.on('exit', end);
  await once(child, 'exit').finally(() => {
    clearTimeout(timer);
    process.off('exit', end);
  });
}

/** Never rejects: what was fetched before stays in force. */
export function fetchInBackground(folder: string, env: Environment): Promise<void> {
  const fetching =
    running.get(folder) ??
    withCloneLock(folder, 'fetch', () => fetchOrigin(folder, env))
      .catch(() => {})
      .finally(() => running.delete(folder));
  running.set(folder, fetching);
  return fetching;
}
