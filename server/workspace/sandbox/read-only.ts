// Confinement for a program that should look but not touch, such as a plugin.
import { existsSync } from 'node:fs';
import { userConfigFolder, userFolder } from '../places.ts';
import { runProgram } from '../processes/program.ts';
import { programsNamed } from './confinement.ts';

const PROBE_MS = 5000;
const BASE = [
  '--unshare-user',
  '--unshare-pid',
  '--die-with-parent',
  '--ro-bind',
  '/',
  '/',
  '--dev',
  '/dev',
  '--proc',
  '/proc',
];

let found: Promise<string | undefined> | undefined;

async function workingBubblewrap(): Promise<string | undefined> {
  const [program] =
    process.platform === 'linux' ? programsNamed('bwrap', { PATH: '/usr/bin:/usr/local/bin' }) : [];
  if (!program) return undefined;
  const argv = [program, ...BASE, '--unshare-net', '/bin/true'];
  const { end } = await runProgram({ argv, cwd: '/', env: {}, input: '', timeoutMs: PROBE_MS });
  return end === 0 ? program : undefined;
}

/**
 * The words that go before a command so that it can write only to a /tmp of its own, and can't see
 * Oxagen's keys and data. It always sees `folders`. Undefined where that can't be done.
 */
export async function readOnlyPrefix(
  folders: string[],
  hasNetwork: boolean,
): Promise<string[] | undefined> {
  found ??= workingBubblewrap();
  const program = await found;
  const emptied = ['/tmp', userFolder(), userConfigFolder()].filter(existsSync);
  const mounts = [
    ...emptied.map((path) => ['--tmpfs', path]),
    ...folders.map((path) => ['--ro-bind', path, path]),
  ];
  const outerFirst = mounts.sort(([, a = ''], [, b = '']) => a.length - b.length).flat();
  const network = hasNetwork ? [] : ['--unshare-net'];
  return program
    ? [program, ...BASE, ...outerFirst, ...network, '--setenv', 'TMPDIR', '/tmp', '--']
    : undefined;
}
