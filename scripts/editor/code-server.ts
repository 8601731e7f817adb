import { type ChildProcess, spawn } from 'node:child_process';
import { hash, randomBytes } from 'node:crypto';
import { on, once } from 'node:events';
import { existsSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { prepareProfile } from './profile.ts';
import { CACHE, findProgram, run } from './programs.ts';

const CONDA_PACKAGE = 'code-server=4.114.0';
const CONDA_ENTRY = 'share/code-server/out/node/entry.js';

/** They would override the address or the password, or hand the folder to a running editor. */
const OVERRIDES = [
  'PASSWORD',
  'HASHED_PASSWORD',
  'PORT',
  'CODE_SERVER_HOST',
  'VSCODE_IPC_HOOK_CLI',
];

/** A program, and the arguments that come before any others. */
export type Launcher = [string, ...string[]];

export interface CodeServerOptions {
  launcher: Launcher;
  /** The folder for everything that this editor stores. */
  profile: string;
  vsix: string;
  /** 0 takes any free one. */
  port: number;
  env: NodeJS.ProcessEnv;
}

export interface CodeServer {
  url: string;
  password: string;
  process: ChildProcess;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

/** The code-server that CODE_SERVER names, or the one on PATH. */
export function findCodeServer(): Launcher | undefined {
  const program = process.env.CODE_SERVER || findProgram('code-server');
  if (!program) return undefined;
  const prefix = join(realpathSync(program), '..', '..');
  return existsSync(join(prefix, CONDA_ENTRY)) ? condaLauncher(prefix) : [program];
}

/** Installs code-server from conda-forge into the checkout's cache, unless it is there already. */
export function obtainCodeServer(): Launcher {
  const prefix = join(CACHE, 'code-server');
  const finished = join(prefix, '.installed');
  if (!existsSync(finished)) {
    const conda = findProgram('micromamba', 'mamba', 'conda');
    if (!conda) {
      throw new Error(
        'Found no editor to run. Put code-server on PATH, or micromamba, mamba or conda to install it.',
      );
    }
    rmSync(prefix, { recursive: true, force: true });
    console.log(`Installing ${CONDA_PACKAGE} from conda-forge into ${prefix}`);
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    run(conda, ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, CONDA_PACKAGE]);
    writeFileSync(finished, '');
  }
  return condaLauncher(prefix);
}

/** conda-forge's own launcher takes whichever Node is on PATH, and splits arguments at spaces. */
function condaLauncher(prefix: string): Launcher {
  return [join(prefix, 'bin', 'node'), join(prefix, CONDA_ENTRY)];
}

/** Installs the extension into the profile and serves it on loopback, behind a new password. */
export async function startCodeServer(options: CodeServerOptions): Promise<CodeServer> {
  const { launcher, profile, vsix, port } = options;
  const env = { ...options.env };
  for (const name of OVERRIDES) delete env[name];

  const password = randomBytes(12).toString('hex');
  const config = join(profile, 'config.yaml');
  const profileFlags = prepareProfile(profile);
  // Given the password itself, it runs Argon2 for every request. A random one needs no slow hash.
  const hashed = hash('sha256', password);
  writeFileSync(config, `auth: password\nhashed-password: "${hashed}"\n`, { mode: 0o600 });

  const [program, ...args] = launcher;
  args.push('--config', config, ...profileFlags);
  run(program, [...args, '--install-extension', vsix, '--force'], env);

  args.push('--bind-addr', `127.0.0.1:${port}`, '--disable-telemetry', '--disable-update-check');
  args.push('--disable-proxy', '--disable-getting-started-override');
  // Its own process group, so that stopping it also stops its extension hosts.
  const child = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  const stop = async (signal?: NodeJS.Signals): Promise<void> => {
    if (child.pid && child.exitCode === null && !child.signalCode) process.kill(-child.pid, signal);
    await exited;
  };

  let errors = '';
  child.stderr.on('data', (text) => {
    errors = (errors + text).slice(-4000);
  });
  const lines = createInterface(child.stdout);
  for await (const [line] of on(lines, 'line', { close: ['close'] })) {
    const url = /listening on (http:\/\/[\d.:]+)/.exec(line)?.[1];
    if (url) return { url, password, process: child, stop };
  }
  throw new Error(`code-server ended before it listened.\n${errors}`);
}
