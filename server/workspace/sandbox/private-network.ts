// One network namespace for all of a workspace's commands, so that they can reach each other.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { type AddressInfo, connect, type Server, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Gateway } from './gateway.ts';
import { type Address, ListenerSource } from './listener-source.ts';
import { machineListeners } from './machine-listeners.ts';

const DNS_PORT = 53;

function relay(inner: Socket, address: Address): void {
  const outer = connect({ ...address, allowHalfOpen: true, noDelay: true });
  inner.allowHalfOpen = true;
  inner.setNoDelay();
  for (const [from, to] of [
    [inner, outer],
    [outer, inner],
  ] as const) {
    from.on('error', () => to.destroy()).pipe(to);
    from.unref();
  }
}

export class PrivateNetwork {
  private readonly source: ListenerSource;
  private gatewayPort: Promise<number> | undefined;
  private readonly mirrors = new Map<string, Promise<Server | undefined>>();

  private constructor(
    /** What goes before a program to run it in this network. */
    readonly entry: string[],
    private readonly gateway: Gateway,
  ) {
    this.source = new ListenerSource(entry);
  }

  static async create(bwrap: string, nsenter: string, gateway: Gateway): Promise<PrivateNetwork> {
    const isolation = ['--unshare-user', '--unshare-net', '--ro-bind', '/', '/'];
    const founder = spawn(bwrap, [...isolation, '/bin/sh', '-c', 'echo $$; read _'], { env: {} });
    founder.stdin.on('error', () => {});
    const complaint = text(founder.stderr);
    const [pid] = await Promise.race([
      once(founder.stdout, 'data'),
      once(founder, 'close').then(() => []),
    ]);
    if (pid === undefined) throw new Error((await complaint).trim() || 'bwrap failed');
    try {
      // Open descriptors keep the namespaces alive, so no process has to.
      const namespaces = ['user', 'net'].map((name) => {
        const descriptor = openSync(`/proc/${Number(pid)}/ns/${name}`, 'r');
        return `--${name}=/proc/${process.pid}/fd/${descriptor}`;
      });
      return new PrivateNetwork([nsenter, ...namespaces, '--preserve-credentials'], gateway);
    } finally {
      founder.stdin.end();
    }
  }

  /** Gives the gateway's port, once what now listens on the machine's loopback answers here too. */
  async connect(): Promise<number> {
    this.gatewayPort ??= this.openGateway();
    const [port] = await Promise.all([this.gatewayPort, this.mirrorLoopback()]);
    return port;
  }

  private async openGateway(): Promise<number> {
    const server = await this.source.listen({ host: '127.0.0.1', port: 0 });
    if (!server) {
      this.gatewayPort = undefined;
      throw new Error('The sandbox could not open its proxy.');
    }
    server.on('connection', (socket) => this.gateway.accept(socket));
    return (server.address() as AddressInfo).port;
  }

  private async mirrorLoopback(): Promise<void> {
    const wanted = new Map(
      (await machineListeners())
        .filter(({ port }) => port !== DNS_PORT && !this.gateway.isClosedPort(port))
        .map((address) => [`${address.host} ${address.port}`, address]),
    );
    for (const [key, mirror] of this.mirrors) {
      if (wanted.has(key)) continue;
      this.mirrors.delete(key);
      (await mirror)?.close();
    }
    for (const [key, address] of wanted) {
      if (this.mirrors.has(key)) continue;
      const mirror = this.source
        .listen(address)
        .then((server) => server?.on('connection', (socket) => relay(socket, address)));
      this.mirrors.set(key, mirror);
    }
    await Promise.all(this.mirrors.values());
  }
}
