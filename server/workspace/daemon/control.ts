// Starting, stopping and asking after the daemon. These calls are the same in every version.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf } from '../../core/failure.ts';
import type { DaemonStatus, RunningDaemon } from '../../protocol/daemon.ts';
import { withLock } from '../lock.ts';
import { callDaemon, DaemonSilent } from './client.ts';
import { daemonFolder, daemonProgram, readRecord, thisBuild } from './record.ts';

const PATIENT = { silenceMs: 5000 };

const failure = (message: string, hint: string): Failure =>
  new Failure({ code: 'daemon', message, hint });

const silence = (pid: number): Failure =>
  failure(`The daemon (process ${pid}) doesn’t answer.`, 'Try again, or end that process.');

/** Never rejects, and doesn't count as use. */
export async function daemonStatus(): Promise<DaemonStatus> {
  const record = readRecord();
  if (!record) return { state: 'stopped' };
  try {
    const status = await callDaemon<RunningDaemon>(record, 'status', {}, PATIENT);
    return { ...status, isSameBuild: record.build === thisBuild() };
  } catch (error) {
    return error instanceof DaemonSilent
      ? { state: 'unresponsive', pid: record.pid }
      : { state: 'stopped' };
  }
}

/** Resolves once its work has ended. False when there was none to stop. */
export async function stopDaemon(): Promise<boolean> {
  const record = readRecord();
  if (!record) return false;
  return callDaemon(record, 'stop', {}, PATIENT).then(
    () => true,
    (error) => (error instanceof DaemonSilent ? Promise.reject(silence(record.pid)) : false),
  );
}

async function launch(): Promise<void> {
  const logFile = join(daemonFolder(), 'daemon.log');
  const log = openSync(logFile, 'w', 0o600);
  const { PATH, HOME, USERPROFILE, SystemRoot } = process.env;
  const child = fork(daemonProgram(), {
    cwd: daemonFolder(),
    env: { PATH, HOME, USERPROFILE, SystemRoot, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: ['--no-warnings'],
    stdio: ['ignore', log, log, 'ipc'],
    detached: true,
  });
  closeSync(log);
  const isReady = await Promise.race([
    once(child, 'message').then(() => true),
    once(child, 'exit').then(() => false),
  ]);
  if (!isReady) throw failure('The daemon ended as it started.', `See ${logFile}.`);
  child.disconnect();
  child.unref();
}

async function launchIfNeeded(): Promise<boolean> {
  const status = await daemonStatus();
  if (status.state === 'unresponsive') throw silence(status.pid);
  if (status.state === 'running') {
    if (status.isSameBuild) return false;
    if (status.work.length > 0) {
      throw failure(
        `The daemon of another build (${status.version}) is at work: ${status.work.join('; ')}.`,
        'Wait for it, or run "oxagen daemon stop".',
      );
    }
    await stopDaemon();
  }
  await launch();
  return true;
}

/** False when this build's daemon was running already. Another build's is replaced if it is idle. */
export async function startDaemon(): Promise<boolean> {
  try {
    mkdirSync(daemonFolder(), { recursive: true, mode: 0o700 });
    chmodSync(daemonFolder(), 0o700);
    return await withLock(join(daemonFolder(), 'start.lock'), launchIfNeeded);
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw failure(
      `The daemon can’t be started: ${messageOf(error)}`,
      'Check that ~/.oxagen can be written to. Oxagen works without the daemon too.',
    );
  }
}
