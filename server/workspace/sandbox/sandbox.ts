import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Environment } from '../../core/paths.ts';
import { ToolError } from '../../core/tool.ts';
import type { CommandResult } from '../../core/workspace.ts';
import { accessFor, type Grounds } from './access.ts';
import { bubblewrap } from './bubblewrap.ts';
import type { Access, Confinement, Launch } from './confinement.ts';
import { explainBlocks } from './explain.ts';
import { Gateway, type NetworkRules, proxyVariables } from './gateway.ts';

const PROBE_MS = 10_000;
const WARM_UP_MS = 200;
const MOST_HIDDEN = 1000;

export interface SandboxRules extends Grounds, NetworkRules {
  /** The paths that Read rules deny just now. */
  denied(): string[];
}

export interface Sandbox {
  name: string;
  confine(run: (launch: Launch) => Promise<CommandResult>): Promise<CommandResult>;
}

interface Site {
  confinement: Confinement;
  gateway: Gateway;
}

/** By workspace. They outlast a turn, as a server that it started does. */
const sites = new Map<string, Site>();

async function probe(confinement: Confinement, workspace: string, env: Environment): Promise<void> {
  const { prefix, env: variables } = await confinement.launch(
    new Map([[workspace, 'writable']]),
    env,
  );
  // Root has no special rights inside, so another user's folder would be of no use.
  const check = 'test -w . || { echo "the workspace is not writable in it" >&2; exit 1; }';
  const [program = '', ...args] = [...prefix, '/bin/sh', '-c', check];
  const options = { cwd: workspace, env: variables, timeout: PROBE_MS };
  await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(error.stderr?.trim() || `${confinement.name} did not start`);
  });
}

async function openSite(rules: SandboxRules): Promise<Site> {
  const { workspace, env } = rules;
  const gateway = new Gateway(rules);
  if (process.platform !== 'linux' && process.platform !== 'darwin') {
    throw new Error('there is none for this operating system');
  }
  const confinement =
    process.platform === 'linux'
      ? await bubblewrap(workspace, env, gateway)
      : await (await import('./seatbelt.ts')).seatbelt(gateway);
  await probe(confinement, workspace, env);
  return { confinement, gateway };
}

/** Throws, with the cause, where the sandbox doesn't work. */
export async function openSandbox(rules: SandboxRules): Promise<Sandbox> {
  const { workspace, env } = rules;
  const site = sites.get(workspace) ?? (await openSite(rules));
  sites.set(workspace, site);
  const { confinement, gateway } = site;
  gateway.follow(rules);
  // Gets ready while the model thinks. If this fails, the first command tries again and says why.
  setTimeout(() => confinement.connect().catch(() => {}), WARM_UP_MS).unref();
  let accessNow: ((denied: string[]) => Access) | undefined;

  return {
    name: confinement.name,
    async confine(run) {
      const [port, access] = await Promise.all([confinement.connect(), currentAccess()]);
      const launch = await confinement.launch(access, { ...env, ...proxyVariables(port, env) });
      const refused = new Set<string>();
      const onRefusal = (host: string): unknown => refused.add(host);
      gateway.listeners.add(onRefusal);
      const result = await run(launch).finally(() => gateway.listeners.delete(onRefusal));
      return { ...result, remarks: explainBlocks(result.output, [...refused], access) };
    },
  };

  async function currentAccess(): Promise<Access> {
    const denied = rules.denied();
    if (denied.length > MOST_HIDDEN) {
      throw new ToolError(
        `Read rules deny ${denied.length} separate paths, and the sandbox can hide ${MOST_HIDDEN}. ` +
          'The user can deny their folders instead, or set sandbox.enabled to false.',
        'refused',
      );
    }
    accessNow ??= accessFor(rules);
    return accessNow(denied);
  }
}
