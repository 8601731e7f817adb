// Makes sure that no command outlives this process, however this process ends.
import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { signalProcess } from './process-tree.ts';

const RECHECK_MS = 1000;

// Its input closes when we exit or are killed. The last line that it read lists the live groups.
const WATCHER = `
while read -r line; do groups=$line; done
for group in $groups; do kill -KILL "-$group"; pkill -KILL -s "$group"; done`;

const groups = new Set<number>();
let watcher: Writable | undefined;

function startWatcher(): Writable {
  const child = spawn('/bin/sh', ['-c', WATCHER], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    cwd: '/',
    env: { PATH: '/usr/bin:/bin' },
  });
  child.on('error', () => {}).unref();
  (child.stdin as Socket).on('error', () => {}).unref();
  process.on('exit', () => {
    for (const group of groups) signalProcess(-group, 'SIGKILL');
  });
  return child.stdin;
}

function tellWatcher(): void {
  watcher?.write(`${[...groups].join(' ')}\n`);
}

/** Starts a process group under watch. On Windows, Node's own job object does the same. */
export function watched<Child extends ChildProcess>(start: () => Child): Child {
  if (process.platform === 'win32') return start();
  watcher ??= startWatcher();
  const child = start();
  if (child.pid !== undefined) groups.add(child.pid);
  tellWatcher();
  return child;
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
