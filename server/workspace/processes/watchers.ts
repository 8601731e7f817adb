// The programs that end our descendants. Their input closes when we exit or are killed, and its
// first line is the variable that marks a process as ours.
import type { Environment } from '../../core/paths.ts';
import { POWERSHELL, systemProgram } from './system-programs.ts';

interface Watcher {
  program: string;
  args: string[];
  env: Environment;
}

const MARKED_ON_LINUX = 'grep -lsF "$1" /proc/[0-9]*/environ | cut -d/ -f3';
const MARKED_ELSEWHERE = `ps -AEww -o pid=,command= |
  while read -r pid rest; do case $rest in *"$1"*) echo "$pid";; esac; done`;

/**
 * The last line lists the live groups, and the variable of one that is being started, whose leader
 * is the first to have it. Given SIGTERM first, a git takes its lock files with it.
 */
export function posixWatcher(): Watcher {
  const script = `
marked() { ${process.platform === 'linux' ? MARKED_ON_LINUX : MARKED_ELSEWHERE}; }
read -r mark || exit
while read -r line; do groups=$line; done
for group in $groups; do
  case $group in *=*) group=$(marked "$group" | sort -n | head -n 1);; esac
  [ "$group" ] && { kill -KILL "-$group"; pkill -KILL -s "$group"; }
done
left=$(marked "$mark")
[ "$left" ] || exit
kill -TERM $left; sleep 0.4; kill -KILL $(marked "$mark")`;
  return { program: '/bin/sh', args: ['-c', script], env: { PATH: '/usr/bin:/bin' } };
}

const LIST_PROCESSES = `Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object {
  '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds()
}`;

// Each line is a child's id, when it started and, if it has, when it ended. Ids are reused, so only
// what names that parent and was started in that time is ours.
const END_GRANDCHILDREN = `
const { spawnSync } = require('node:child_process');
const [powershell, listing, taskkill] = process.argv.slice(1);
const rowsOf = (text) => text.trim().split('\\n').map((line) => line.trim().split(' ').map(Number));
require('node:stream/consumers').text(process.stdin).then((told) => {
  const now = Date.now();
  const children = new Map(rowsOf(told).slice(1).map((row) => [row[0] + ' ' + row[1], row]));
  const options = { encoding: 'utf8', windowsHide: true };
  const all = spawnSync(powershell, ['-NoProfile', '-NonInteractive', '-Command', listing], options);
  for (const [pid, parent, born] of rowsOf(all.stdout)) {
    const isOurs = ([child, since, until = now]) => child === parent && born >= since && born <= until;
    if (children.values().some(isOurs)) spawnSync(taskkill, ['/pid', pid, '/t', '/f'], options);
  }
});`;

/** Node's job object ends our own children on Windows, but not what they started. */
export const windowsWatcher = (): Watcher => ({
  program: process.execPath,
  args: [
    '-e',
    END_GRANDCHILDREN,
    systemProgram(POWERSHELL),
    LIST_PROCESSES,
    systemProgram('taskkill.exe'),
  ],
  env: { SystemRoot: process.env.SystemRoot, ELECTRON_RUN_AS_NODE: '1' },
});
