// From the settings' plugins to running ones.

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { type PluginSpec, pluginSpecs } from '../../config/plugins.ts';
import { entryScript } from '../../config/scripts.ts';
import { messageOf } from '../../core/failure.ts';
import { PluginChain } from '../../hooks/plugins/chain.ts';
import { declarativePlugin } from '../../hooks/plugins/declarative.ts';
import { installed, installFolder } from '../../hooks/plugins/package.ts';
import type { Plugin } from '../../hooks/plugins/plugin.ts';
import { servePlugin } from '../../hooks/plugins/serve.ts';
import { mainFileOf } from '../../workspace/node-package.ts';
import type { ServiceLaunch } from '../../workspace/processes/service.ts';
import { readOnlyPrefix } from '../../workspace/sandbox/read-only.ts';
import { unlessAborted } from '../../workspace/waiting.ts';
import type { Setup } from '../setup.ts';

const entryOf = ({ entry, folder }: PluginSpec): string | undefined =>
  entry && resolve(folder, entry.replace(/^~(?=[\\/])/, homedir));

/** Others' plugins were approved with their settings. The user's own need it only to install. */
export function approvedPlugins(setup: Setup): PluginSpec[] {
  return pluginSpecs(setup).filter(
    ({ id, npm, isOwn }) =>
      !isOwn ||
      !npm ||
      existsSync(installFolder(npm)) ||
      setup.trust.admits(`Install ${npm} from npm, for the plugin ${id}`, npm, true),
  );
}

async function launchOf(
  setup: Setup,
  spec: PluginSpec,
  argv: string[],
  code: string[] = [],
): Promise<ServiceLaunch> {
  const { folder: root, sandbox, network = spec.command === undefined } = spec;
  const visible = [...setup.folders.slice(0, 1), root, ...code];
  const prefix = sandbox === false ? [] : await readOnlyPrefix(visible, network);
  if (!prefix?.length && (sandbox || spec.network === false))
    throw new Error('Its settings need the sandbox, which is off or does not work here.');
  // In an editor, our own program is Node only when told so.
  const env = { ...setup.shellEnv, ELECTRON_RUN_AS_NODE: '1', ...spec.env };
  return { argv: [...(prefix ?? []), ...argv], root, env };
}

async function start(
  setup: Setup,
  spec: PluginSpec,
  notices: string[],
  signal: AbortSignal,
): Promise<Plugin[]> {
  const { id, serve, npm, command, config = {} } = spec;
  const fixed = declarativePlugin(
    spec,
    command ? await launchOf(setup, spec, [command].flat()) : undefined,
  );
  const entry = npm ? await installed(npm, setup.shellEnv, signal) : entryOf(spec);
  const main = entry && mainFileOf(entry);
  const argv = serve ?? (main && [process.execPath, main]);
  if (!argv) {
    if (command || spec.chatHeaders || spec.chatOptions || spec.shellEnv) return [fixed];
    throw new Error(
      'It has no manifest, and none of serve, entry, npm, command, chatHeaders, chatOptions and shellEnv.',
    );
  }
  const code = npm ? [installFolder(npm)] : entry ? [entry === main ? dirname(entry) : entry] : [];
  const launch = {
    ...(await launchOf(setup, spec, argv, code)),
    id,
    config,
    workspace: setup.folders.at(-1) ?? spec.folder,
    revision: entry && entryScript(entry, spec.folder).digest,
  };
  return [fixed, await servePlugin(launch, (text) => notices.push(text), spec.timeoutMs)];
}

/** One that can't start is named, and the turn goes on without it. */
export async function startPlugins(setup: Setup, signal: AbortSignal): Promise<PluginChain> {
  const notices: string[] = [];
  const started = await Promise.all(
    approvedPlugins(setup).map((spec) =>
      unlessAborted(start(setup, spec, notices, signal), signal).catch((error) => {
        signal.throwIfAborted();
        notices.push(`The plugin ${spec.id} is not running. ${messageOf(error)}`);
        return [];
      }),
    ),
  );
  return new PluginChain(started.flat(), notices);
}
