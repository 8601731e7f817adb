// Turns settings and rules into what the sandbox allows.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Layer } from '../../config/layers.ts';
import type { Boundaries } from '../../policy/built-in.ts';
import type { RuleSource } from '../../policy/sources.ts';
import type { PathIndex } from '../../workspace/path-index.ts';
import { registriesOf } from '../../workspace/sandbox/registries.ts';
import { openSandbox, type Sandbox, type SandboxRules } from '../../workspace/sandbox/sandbox.ts';
import type { Setup } from '../setup.ts';
import { unreadablePaths } from './denied-paths.ts';

/** `layers` are those that may widen access. Throws where the sandbox doesn't work. */
export function sandboxFor(
  setup: Setup,
  layers: Layer[],
  sources: RuleSource[],
  bounds: Boundaries,
): Promise<Sandbox> {
  const { shellEnv: env, folders, isFolderTrusted, network } = setup;
  const registries = registriesOf(bounds.home, isFolderTrusted ? folders : [], env);
  const variable = (name: string): string | undefined => env[name] || env[name.toUpperCase()];
  const proxyFor = (scheme: string): string =>
    network.proxy.url ||
    variable(`${scheme}_proxy`) ||
    variable('all_proxy') ||
    variable('npm_config_proxy') ||
    registries.proxy ||
    '';
  let unreadable: PathIndex | undefined;
  const rules: SandboxRules = {
    ...bounds,
    env,
    allowWrite: layers.flatMap(({ settings, file }) =>
      (settings.sandbox?.allowWrite ?? []).map((path) =>
        resolve(file?.place.folder ?? bounds.project, path.replace(/^~(?=$|[\\/])/, homedir)),
      ),
    ),
    allowed: [
      ...registries.hosts,
      ...layers.flatMap(({ settings }) => settings.sandbox?.allowedDomains ?? []),
    ],
    upstream: {
      http: proxyFor('http'),
      https: proxyFor('https'),
      noProxy: [...(network.proxy.noProxy ?? []), variable('no_proxy') ?? ''].join(),
    },
    denied() {
      unreadable ??= unreadablePaths(sources, bounds);
      return unreadable.find();
    },
  };
  if (setup.copyOf === undefined) return openSandbox(rules);
  if (!setup.isSealed)
    return openSandbox({ ...rules, readOnly: [setup.copyOf], sharesRepository: true });
  const sealed = { additional: [], allowWrite: [], allowed: [], isOffline: true };
  return openSandbox({ ...rules, ...sealed, readOnly: [setup.copyOf, ...bounds.additional] });
}
