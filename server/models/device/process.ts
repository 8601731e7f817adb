// The child process that holds a model. A native crash or a long prompt stays inside it.
import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { Failure } from '../../core/failure.ts';
import { keepAwake, kept, Service, type ServiceLaunch } from '../../workspace/processes/service.ts';
import { unlessAborted } from '../../workspace/waiting.ts';
import { createFetch, type Network } from '../http.ts';
import type { HostOptions, HostReady } from './host/messages.ts';
import { hasRuntime, installRuntime, runtimeFolder } from './install-runtime.ts';
import { memoryBytes } from './machine.ts';
import type { DeviceSettings, Weights } from './store.ts';
import { requireIntact } from './verify.ts';

/** A longer context costs memory, and on this hardware minutes. */
const longestContext = (): number => (memoryBytes() >= 15 * 2 ** 30 ? 32_768 : 16_384);

class ModelProcess extends Service {
  readonly token = randomUUID();
  readonly ready: Promise<HostReady>;

  constructor(launch: ServiceLaunch & { options: Omit<HostOptions, 'token'> }) {
    super(launch);
    // Not as an argument, where other users could read the token.
    this.stdin.write(`${JSON.stringify({ ...launch.options, token: this.token })}\n`);
    // Its stdout closes before its end is known, and a one-shot run would leave without a word.
    const stayAlive = setInterval(() => {}, 60_000);
    this.ready = new Promise<HostReady>((resolve, reject) => {
      createInterface({ input: this.stdout })
        .once('line', (line) => resolve(JSON.parse(line)))
        .on('line', () => keepAwake(this));
      void this.ended.then(() => reject(this.crash));
    }).finally(() => clearInterval(stayAlive));
  }

  get crash(): Failure {
    return new Failure({
      code: 'device',
      message: `The on-device model stopped. ${this.failure}`,
      hint: 'If memory ran out, close other programs or choose a smaller model.',
      remedy: { kind: 'retry' },
    });
  }
}

export interface OnDevice {
  weights: Weights;
  settings: DeviceSettings;
}

/** The process speaks the AI SDK's own wire format, on loopback and only to its parent. */
export async function connectDevice(
  { weights, settings }: OnDevice,
  network: Network,
  signal: AbortSignal,
): Promise<{ fetch: typeof fetch; window: number }> {
  if (!hasRuntime() && settings.autoDownload === false) {
    const hint = 'Run "oxagen models pull", or turn runtime.onDevice.autoDownload on.';
    throw new Failure({
      code: 'no-weights',
      message: 'The on-device runtime is not installed.',
      hint,
    });
  }
  await Promise.all([
    installRuntime({ network, signal }, () => {}),
    requireIntact(settings, weights, signal),
  ]);
  const start = (): ModelProcess =>
    kept(ModelProcess, {
      argv: [process.execPath, join(dirname(import.meta.filename), '..', 'device.mjs')],
      root: runtimeFolder(),
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      options: { path: weights.path, longestContext: longestContext() },
    });
  let child = start();
  const { window } = await unlessAborted(child.ready, signal);
  let crashes = 0;
  const direct = { ...network, env: {}, proxy: {} };
  return {
    window,
    async fetch(url, init) {
      // One crash is worth another try. The same input would only cause a third.
      if (child.failure !== undefined && !child.wasStopped && ++crashes > 1) throw child.crash;
      child = start();
      const address = `http://127.0.0.1:${(await child.ready).port}`;
      const headers = { ...init?.headers, authorization: `Bearer ${child.token}` };
      return (await createFetch(address, direct))(address + new URL(String(url)).pathname, {
        ...init,
        headers,
      });
    },
  };
}
