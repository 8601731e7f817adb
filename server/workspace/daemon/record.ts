// How a daemon is found: a file that only the user can read, in a folder that the sandbox hides.
import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { userFolder } from '../places.ts';

export interface DaemonRecord {
  pid: number;
  build: string;
  /** A socket's name in the daemon's folder, or a named pipe. */
  socket: string;
  /** A caller says `password`, and hears `greeting`, before anything else is sent. */
  password: string;
  greeting: string;
}

export const daemonFolder = (): string => join(userFolder(), 'daemon');
export const recordFile = (): string => join(daemonFolder(), 'daemon.json');

/** This code is built into the bundle, one folder below the programs. */
export const daemonProgram = (): string => join(dirname(import.meta.filename), '..', 'daemon.cjs');

/** It changes with each build and each installation. */
export function thisBuild(): string {
  const { ino, ctimeMs } = statSync(daemonProgram());
  return `${ino} ${ctimeMs}`;
}

/** Undefined when there is none that can be read. Its daemon may have died. */
export function readRecord(): DaemonRecord | undefined {
  try {
    const record = JSON.parse(readFileSync(recordFile(), 'utf8'));
    return typeof record.socket === 'string' ? record : undefined;
  } catch {
    return undefined;
  }
}
