import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { wrapCommandWithSandboxMacOS } from '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js';
import { isInside } from '../../core/paths.ts';
import type { Access, Confinement, Launch } from './confinement.ts';
import type { Gateway } from './gateway.ts';

const DEVICES = ['null', 'zero', 'stdout', 'stderr', 'fd', 'tty', 'dtracehelper'].map(
  (name) => `/dev/${name}`,
);

export function seatbeltPrefix(access: Access): Launch['prefix'] {
  const all = (kind: string): string[] =>
    [...access.keys()].filter((path) => access.get(path) === kind);
  const writable = all('writable');
  // Here a denial beats any allowance under it.
  const denials = (kind: string): string[] =>
    all(kind).filter((path) => !writable.some((inner) => isInside(path, inner)));
  const wrapped = wrapCommandWithSandboxMacOS({
    // The library would point TMPDIR at a folder of its own.
    command: 'TMPDIR=$OXAGEN_TMPDIR exec "$0" "$@"',
    binShell: '/bin/sh',
    needsNetworkRestriction: true,
    allowLocalBinding: true,
    allowUnixSockets: writable,
    allowPty: true,
    // Go checks certificates through this service.
    enableWeakerNetworkIsolation: true,
    allowGitConfig: true,
    readConfig: { denyOnly: [], literalDenyOnly: denials('hidden') },
    writeConfig: {
      allowOnly: DEVICES,
      literalAllowOnly: writable,
      denyWithinAllow: [],
      literalDenyWithinAllow: [...denials('read-only'), ...denials('hidden')],
    },
  });
  // Each command is a sandbox of its own, and must be able to end what an earlier one started.
  const script = wrapped.replace('(allow signal (target same-sandbox))', '(allow signal)');
  return ['/bin/sh', '-c', `exec ${script} "$@"`, 'sh'];
}

export async function seatbelt(gateway: Gateway): Promise<Confinement> {
  const server = createServer((socket) => gateway.accept(socket));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    name: 'Seatbelt',
    connect: async () => (server.address() as AddressInfo).port,
    launch: async (access, env) => ({
      prefix: seatbeltPrefix(access),
      env: { ...env, OXAGEN_TMPDIR: env.TMPDIR ?? tmpdir() },
    }),
  };
}
