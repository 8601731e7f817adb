// Makes sure that no command outlives this process, however this process ends.
import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Environment } from '../../core/paths.ts';
import { signalProcess } from './process-tree.ts';
import { posixWatcher, windowsWatcher } from './watchers.ts';

const RECHECK_MS = 1000;

const groups = new Set<number>();
let startCount = 0;
let watcher: { input: Socket; mark: string } | undefined;

function startWatcher(): NonNullable<typeof watcher> {
  const { program, args, env } = process.platform === 'win32' ? windowsWatcher() : posixWatcher();
  const child = spawn(program, args, {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
    cwd: '/',
    env,
  });
  child.on('error', () => {}).unref();
  const input = (child.stdin as Socket).on('error', () => {}).unref();
  const mark = `${process.pid}-${Date.now()}`;
  input.write(`OXAGEN_OWNER=${mark}\n`);
  process.on('exit', () => {
    for (const group of groups) signalProcess(-group, 'SIGKILL');
  });
  return { input, mark };
}

function tellWatcher(line = [...groups].join(' ')): void {
  watcher?.input.write(`${line}\n`);
}

/**
 * A process that has these variables ends with us, even if it leaves its session. Not for the person's
 * own programs: what a hook or an MCP server sets free may be their browser or their tmux.
 */
export function ownerMark(): Environment {
  watcher ??= startWatcher();
  return { OXAGEN_OWNER: watcher.mark };
}

/** Starts a process tree under watch. `start` passes the options on to `spawn`. */
export function watched<Child extends ChildProcess>(
  env: Environment,
  start: (options: { env: Environment; detached: boolean; windowsHide: true }) => Child,
): Child {
  watcher ??= startWatcher();
  if (process.platform === 'win32') {
    const since = Date.now();
    const child = start({ env, detached: false, windowsHide: true });
    if (child.pid === undefined) return child;
    tellWatcher(`${child.pid} ${since}`);
    return child.once('exit', () => tellWatcher(`${child.pid} ${since} ${Date.now()}`));
  }
  // It runs before we know its number. Should we be killed in between, this value finds it.
  const owner =
    env.OXAGEN_OWNER === watcher.mark ? watcher.mark : `${++startCount}:${watcher.mark}`;
  tellWatcher([...groups, `OXAGEN_OWNER=${owner}`].join(' '));
  try {
    // A session of its own has no terminal to read from, and can be ended as a whole.
    const child = start({
      env: { ...env, OXAGEN_OWNER: owner },
      detached: true,
      windowsHide: true,
    });
    if (child.pid !== undefined) groups.add(child.pid);
    return child;
  } finally {
    tellWatcher();
  }
}

/** Call when the leader has exited. An empty group's number is reused, so it must be forgotten. */
export function releaseGroupWhenEmpty(leader: number, onEmpty: () => void): void {
  if (groups.has(leader) && signalProcess(-leader, 0)) {
    setTimeout(releaseGroupWhenEmpty, RECHECK_MS, leader, onEmpty).unref();
    return;
  }
  if (groups.delete(leader)) tellWatcher();
  onEmpty();
}
