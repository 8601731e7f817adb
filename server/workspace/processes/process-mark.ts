// Names this process in what it leaves on disk. Its number alone would not do: numbers are used
// again, and a folder may be shared with a container or a machine that counts on its own.
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { codeOf } from '../../core/failure.ts';
import { digestOf } from '../places.ts';
import { signalProcess } from './process-tree.ts';

const NOWHERE = '0';

/** Tells a process from others that had its number, which only Linux can do cheaply. */
function startOf(pid: number): string | undefined {
  if (process.platform !== 'linux') return signalProcess(pid, 0) ? '0' : undefined;
  try {
    const status = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [state, ...fields] = status.slice(status.lastIndexOf(')') + 2).split(' ');
    return state === 'Z' ? undefined : fields[18];
  } catch (error) {
    // Running out of file handles, say, tells nothing about that process.
    if (!/^(ENOENT|ESRCH)$/.test(codeOf(error) ?? '')) throw error;
    return undefined;
  }
}

/** Processes of one realm can look each other up by number. */
function findRealm(): string {
  const numberFor = (name: string): string =>
    String(Number.parseInt(digestOf(name).slice(0, 12), 16));
  if (process.platform !== 'linux') return numberFor(hostname());
  try {
    // A container may have been left with its host's /proc.
    if (readlinkSync('/proc/self') !== String(process.pid)) return NOWHERE;
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8');
    return numberFor(`${boot} ${readlinkSync('/proc/self/ns/pid')} ${process.getuid?.()}`);
  } catch {
    return NOWHERE;
  }
}

let identity: { start: string; realm: string } | undefined;

function ownIdentity(): { start: string; realm: string } {
  identity ??= { start: startOf(process.pid) ?? '0', realm: findRealm() };
  return identity;
}

/** Four numbers with hyphens between, of which the first is the process id. */
export function markNow(): string {
  const { start, realm } = ownIdentity();
  return `${process.pid}-${Date.now()}-${start}-${realm}`;
}

/** Whether the process that made a mark still runs. Undefined when that can't be seen from here. */
export function isRunning(mark: string): boolean | undefined {
  const [pid, time, start, realm] = mark.split('-');
  const isSinceBoot = Date.now() - Number(time) < uptime() * 1000;
  if (realm === NOWHERE || realm !== ownIdentity().realm || !isSinceBoot) return undefined;
  try {
    return (Number(pid) === process.pid ? ownIdentity().start : startOf(Number(pid))) === start;
  } catch {
    return undefined;
  }
}
