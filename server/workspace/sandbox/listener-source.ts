// A socket stays in the network where it was made. So a helper makes listening sockets inside the
// sandbox's network and hands them to this process, which then serves them with no relay between.
import { type ChildProcess, spawn } from 'node:child_process';
import type { Server } from 'node:net';

export interface Address {
  host: string;
  port: number;
}

const IDLE_MS = 10_000;

const HELPER = `
process.on('message', ({ id, address }) => {
  const server = require('node:net').createServer();
  server.on('error', () => process.send(id));
  server.listen(address, () => process.send(id, server, () => server.close()));
});
process.on('disconnect', () => process.exit());`;

export class ListenerSource {
  private helper: ChildProcess | undefined;
  private readonly waiting = new Map<number, (server?: Server) => void>();
  private lastId = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly entry: string[]) {}

  /** Undefined when the address is taken or not allowed. */
  listen(address: Address): Promise<Server | undefined> {
    clearTimeout(this.idleTimer);
    this.helper ??= this.start();
    const id = ++this.lastId;
    this.helper.send({ id, address });
    this.helper.ref();
    return new Promise((resolve) => this.waiting.set(id, resolve));
  }

  private start(): ChildProcess {
    const [program = '', ...args] = this.entry;
    const helper = spawn(program, [...args, process.execPath, '-e', HELPER], {
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      cwd: '/',
      // In VS Code, this process is Electron.
      env: { ELECTRON_RUN_AS_NODE: '1' },
      detached: true,
    });
    helper.on('message', (id: number, server?: Server) => {
      this.waiting.get(id)?.(server?.unref());
      this.waiting.delete(id);
      if (this.waiting.size > 0) return;
      helper.unref();
      this.idleTimer = setTimeout(dismiss, IDLE_MS).unref();
    });
    const dismiss = (): void => {
      if (this.helper !== helper) return;
      this.helper = undefined;
      helper.kill();
      for (const answer of this.waiting.values()) answer();
      this.waiting.clear();
    };
    helper.on('error', dismiss).on('exit', dismiss).channel?.unref();
    return helper;
  }
}
