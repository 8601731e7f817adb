import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { systemProgram } from './system-programs.ts';

const GRACE_MS = 400;
const POLL_MS = 20;

interface ProcessInfo {
  pid: number;
  parent: number;
  /** The session on Linux, and the process group elsewhere. */
  family: number;
}

/** False when there is no such process. A negative `pid` names a process group. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

async function listProcesses(): Promise<ProcessInfo[]> {
  if (process.platform !== 'linux') {
    const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,pgid=']);
    return stdout.split('\n').map((line) => {
      const [pid = 0, parent = 0, family = 0] = line.trim().split(/\s+/).map(Number);
      return { pid, parent, family };
    });
  }
  // Small containers have no `ps`.
  const pids = (await readdir('/proc')).map(Number).filter(Number.isInteger);
  return Promise.all(
    pids.map(async (pid) => {
      const status = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
      const [, parent, , session] = status.slice(status.lastIndexOf(')') + 2).split(' ');
      return { pid, parent: Number(parent), family: Number(session) };
    }),
  );
}

/** Programs such as `timeout` and `setsid` leave their shell's process group, so look further. */
async function treeOf(leader: number): Promise<number[]> {
  const all = await listProcesses().catch(() => []);
  const tree = new Set(all.filter(({ family }) => family === leader).map(({ pid }) => pid));
  for (const member of tree) {
    for (const { pid, parent } of all) if (parent === member) tree.add(pid);
  }
  return [-leader, ...tree];
}

/** Ends a session leader and all that it started, after a moment in which they can clean up. */
export async function endProcessTree(leader: number): Promise<void> {
  if (process.platform === 'win32') {
    const args = ['/pid', String(leader), '/t', '/f'];
    await promisify(execFile)(systemProgram('taskkill.exe'), args, { windowsHide: true }).catch(
      () => {},
    );
    return;
  }
  let alive = (await treeOf(leader)).filter((pid) => signalProcess(pid, 'SIGTERM'));
  for (let waited = 0; alive.length > 0 && waited < GRACE_MS; waited += POLL_MS) {
    await delay(POLL_MS);
    alive = alive.filter((pid) => signalProcess(pid, 0));
  }
  for (const pid of alive) signalProcess(pid, 'SIGKILL');
}
