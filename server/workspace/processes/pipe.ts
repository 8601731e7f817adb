import { execFile } from 'node:child_process';
import { constants, openSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { tempFolder } from '../temp-folder.ts';

/** Named pipes that every writer has closed, so that they can serve again. */
const idle: string[] = [];
let pipeCount = 0;

async function createPipe(): Promise<string> {
  const path = join(tempFolder(), `pipe-${pipeCount++}`);
  await promisify(execFile)('mkfifo', [path], { env: { PATH: '/usr/bin:/bin' } });
  return path;
}

/**
 * A true pipe. Node's own are sockets, and with those `echo > /dev/stderr` fails on Linux.
 * Undefined elsewhere, or when there is no temp folder to make one in.
 */
export async function openPipe(): Promise<{ reader: Socket; writer: number } | undefined> {
  if (process.platform !== 'linux') return undefined;
  try {
    const path = idle.pop() ?? (await createPipe());
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(path, constants.O_WRONLY);
    const reader = new Socket({ fd, readable: true, writable: false });
    reader.on('close', () => idle.push(path));
    return { reader, writer };
  } catch {
    return undefined;
  }
}
