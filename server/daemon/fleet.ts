// Detached fleets. Each has a process of its own, with the folder and environment of its dispatcher.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Problem } from '../protocol/problem.ts';
import type { DetachedJob } from '../workflows/fleet/detach.ts';
import { daemonProgram } from '../workspace/daemon/record.ts';
import type { Service } from './services.ts';

const MOST_RESTARTS = 2;

export interface Start {
  problem?: Problem;
}

/** Resolves with whether it ended in good order. */
async function runOnce(
  job: DetachedJob,
  signal: AbortSignal,
  onStart: (start: Start) => void,
): Promise<boolean> {
  const child = fork(join(daemonProgram(), '../detached.cjs'), {
    cwd: job.root,
    // With its dispatcher's mark, it would be ended along with the Oxagen that ran the dispatcher.
    env: { ...job.host.env, OXAGEN_OWNER: undefined, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: ['--no-warnings'],
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const stop = (): unknown => child.connected && child.send('stop', () => {});
  signal.addEventListener('abort', stop);
  child.on('message', onStart).send(job, () => {});
  const [code] = await once(child, 'exit').finally(() => signal.removeEventListener('abort', stop));
  return code === 0;
}

export const runDetached: Service<DetachedJob> = (job, _caller, workload) => {
  const start = Promise.withResolvers<Start>();
  let hasBegun = false;
  function onStart(outcome: Start): void {
    hasBegun = !outcome.problem;
    start.resolve(outcome);
  }
  async function supervise(signal: AbortSignal): Promise<void> {
    let { request } = job;
    for (let restarts = 0; restarts <= MOST_RESTARTS && !signal.aborted; restarts++) {
      if ((await runOnce({ ...job, request }, signal, onStart)) || !hasBegun) break;
      request = { resume: job.id };
    }
    start.reject(new Error('The fleet’s process ended as it started.'));
  }
  workload.hold(supervise, `Fleet ${job.id} in ${job.root}`).catch(start.reject);
  return start.promise;
};
