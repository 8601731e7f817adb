// The daemon's process. `startDaemon` runs it in the daemon's folder, while holding the lock.
import { randomBytes } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import { chmodSync, globSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { version } from '../../package.json';
import type { RunningDaemon } from '../protocol/daemon.ts';
import {
  type DaemonRecord,
  readRecord,
  recordFile,
  thisBuild,
} from '../workspace/daemon/record.ts';
import { replaceSync } from '../workspace/drafts.ts';
import { servedFolders } from './graph.ts';
import { type Caller, serve } from './serve.ts';
import { SERVICES } from './services.ts';
import { Workload } from './workload.ts';

/** How long work gets to end in good order. */
const GRACE_MS = 10_000;

const random = (bytes: number): string => randomBytes(bytes).toString('hex');
const isWindows = process.platform === 'win32';
const record: DaemonRecord = {
  pid: process.pid,
  build: thisBuild(),
  // Relative, so that no home folder is too long for it.
  socket: isWindows ? `\\\\.\\pipe\\oxagen-${random(16)}` : `${random(4)}.sock`,
  password: random(32),
  greeting: random(32),
};
const startedAt = Date.now();
let calls = 0;

const server = createServer((socket) => serve(socket, record, dispatch));
const workload = new Workload(stop);

async function stop(): Promise<void> {
  if (readRecord()?.password === record.password) rmSync(recordFile(), { force: true });
  server.close();
  await Promise.race([workload.stop(), delay(GRACE_MS)]);
  // By then the last answers have been written.
  setImmediate(() => process.exit());
}

function status(): Omit<RunningDaemon, 'isSameBuild'> {
  return {
    state: 'running',
    pid: process.pid,
    version,
    startedAt,
    memoryBytes: process.memoryUsage.rss(),
    calls,
    folders: [...servedFolders],
    work: workload.descriptions,
  };
}

async function dispatch(method: string, input: unknown, caller: Caller): Promise<unknown> {
  if (method === 'status') return status();
  if (method === 'stop') return stop();
  const service = SERVICES.get(method);
  if (!service) throw new Error(`The daemon has no ${method}.`);
  calls++;
  return workload.hold(() => service(input as never, caller, workload));
}

async function main(): Promise<void> {
  setMaxListeners(0);
  for (const stale of globSync('*.sock')) rmSync(stale, { force: true });
  await once(server.listen({ path: record.socket }), 'listening');
  if (!isWindows) chmodSync(record.socket, 0o600);
  replaceSync(recordFile(), JSON.stringify({ format: 1, ...record }));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
  process.send?.('ready', () => {});
}

void main();
