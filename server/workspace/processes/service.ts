// A program that answers on its standard streams for as long as it is needed.
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { spawn } from 'cross-spawn';
import type { Environment } from '../../core/paths.ts';
import { endProcessTree } from './process-tree.ts';
import { releaseGroupWhenEmpty, watched } from './reaper.ts';

const KEPT_OUTPUT = 500;
const IDLE_MS = 10 * 60_000;

export interface ServiceLaunch {
  argv: string[];
  root: string;
  env: Environment;
}

export class Service {
  /** Why it can't answer, once it can't. */
  failure: string | undefined;
  /** It was ended on purpose, and didn't crash. */
  wasStopped = false;
  protected readonly stdin: Socket;
  protected readonly stdout: Socket;
  protected readonly ended: Promise<undefined>;
  private readonly pid: number | undefined;

  constructor({ argv: [program = '', ...args], root: cwd, env }: ServiceLaunch) {
    const child = watched(env, (options) => spawn(program, args, { cwd, ...options }));
    const [stdin, stdout, stderr] = child.stdio as unknown as [Socket, Socket, Socket];
    [this.stdin, this.stdout, this.pid] = [stdin.on('error', () => {}), stdout, child.pid];
    let output = '';
    stderr.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_OUTPUT);
    });
    // It is kept for the next turn, but must not keep a one-shot run alive.
    for (const handle of [child, stdin, stdout, stderr]) handle.unref();
    this.ended = once(child, 'close')
      .then(
        ([code, signal]) => `It ended with ${signal ?? `status ${code}`}. ${output}`,
        (error: Error) => error.message,
      )
      .then((cause) => {
        this.failure ??= cause.trim();
        if (child.pid !== undefined) releaseGroupWhenEmpty(child.pid, () => {});
        return undefined;
      });
  }

  stop(): void {
    if (this.pid === undefined || this.failure !== undefined) return;
    this.wasStopped = true;
    void endProcessTree(this.pid);
  }

  protected giveUp(cause: string): void {
    this.stop();
    this.failure ??= cause;
  }
}

const running = new Map<string, { service: Service; idle: NodeJS.Timeout }>();

/** For work that can outlast the wait for an idle service. */
export function keepAwake(service: Service): void {
  for (const each of running.values()) if (each.service === service) each.idle.refresh();
}

/** The service that was started for the same `launch`, unless it has failed or long been idle. */
export function kept<Launch, Kind extends Service>(
  Starter: new (launch: Launch) => Kind,
  launch: Launch,
): Kind {
  const key = JSON.stringify(launch);
  const known = running.get(key);
  clearTimeout(known?.idle);
  const isAlive = known?.service instanceof Starter && known.service.failure === undefined;
  const service = isAlive ? (known.service as Kind) : new Starter(launch);
  const idle = setTimeout(() => {
    running.delete(key);
    service.stop();
  }, IDLE_MS).unref();
  running.set(key, { service, idle });
  return service;
}
