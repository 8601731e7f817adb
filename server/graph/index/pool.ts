// Runs jobs in indexing processes. They yield to all other work, and never keep this one alive.
import { type ChildProcess, fork } from 'node:child_process';
import { availableParallelism, constants, getPriority, setPriority } from 'node:os';
import { join } from 'node:path';
import { Failure } from '../../core/failure.ts';
import type { Job, Outcome } from './jobs.ts';

const MOST_PROCESSES = Math.min(availableParallelism(), 4);
const IDLE_MS = 60_000;

/** One stays for a while, with its grammars loaded, for the next changed file. */
let spare: { child: ChildProcess; timer: NodeJS.Timeout } | undefined;
const running = new Set<ChildProcess>();
process.on('exit', () => {
  for (const child of running) child.kill('SIGKILL');
});

function take(): ChildProcess {
  const kept = spare;
  spare = undefined;
  clearTimeout(kept?.timer);
  if (kept?.child.connected) return kept.child;
  const { PATH, HOME, USERPROFILE, SystemRoot } = process.env;
  const child = fork(join(import.meta.filename, '../../indexer.cjs'), {
    env: { PATH, HOME, USERPROFILE, SystemRoot, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: ['--no-warnings', '--max-semi-space-size=8'],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  running.add(child.on('exit', () => running.delete(child)));
  // Under `nice`, asking for more than this process has would be refused.
  const priority = Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL);
  if (child.pid) setPriority(child.pid, priority);
  child.unref();
  child.channel?.unref();
  return child;
}

function giveBack(child: ChildProcess, isWorthKeeping: boolean): void {
  if (spare || !isWorthKeeping) child.kill();
  else spare = { child, timer: setTimeout(() => child.kill(), IDLE_MS).unref() };
}

/** False when the process ended before it answered. */
function ask(child: ChildProcess, job: Job): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const onEnd = (): void => settle();
    function settle(outcome?: Outcome): void {
      child.off('message', settle).off('exit', onEnd).off('error', onEnd);
      if (outcome?.error) reject(Object.assign(new Error(outcome.error.message), outcome.error));
      else resolve(outcome !== undefined);
    }
    child.on('message', settle).on('exit', onEnd).on('error', onEnd).send(job);
  });
}

/** Narrows down the file that ends its process, and then reads that one without a parser. */
function retriesOf(job: Job): Job[] {
  // The history is asked for again at the next update.
  if (!('paths' in job)) return [];
  if (job.isPlainText) {
    throw new Failure({
      code: 'storage',
      message: `The indexing process keeps ending, last at ${job.paths[0]}.`,
      hint: 'Check that the machine has memory to spare. What was indexed so far is kept.',
    });
  }
  return job.paths.map((path) => ({
    ...job,
    paths: [path],
    isPlainText: job.isRetry,
    isRetry: true,
  }));
}

export async function runJobs(jobs: Job[], onDone: (job: Job) => void): Promise<void> {
  const waiting = jobs.toReversed();
  async function work(): Promise<void> {
    let child = take();
    try {
      for (let job = waiting.pop(); job; job = waiting.pop()) {
        if (await ask(child, job)) onDone(job);
        else {
          waiting.push(...retriesOf(job));
          child = take();
        }
      }
    } finally {
      waiting.length = 0;
      // WebAssembly never gives memory back, so one that did much work is not kept.
      giveBack(child, jobs.length <= MOST_PROCESSES);
    }
  }
  const workers = Array.from(
    { length: Math.min(Math.ceil(jobs.length / 2), MOST_PROCESSES) },
    work,
  );
  await Promise.allSettled(workers);
  await Promise.all(workers);
}
