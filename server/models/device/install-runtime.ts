// Installs node-llama-cpp as its lock file pins it, for this platform only. It needs no npm,
// because the only Node on a machine may be VS Code's, and it runs no install script.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Failure, messageOf } from '../../core/failure.ts';
import type { DownloadProgress } from '../../protocol/device.ts';
import { createWhole } from '../../workspace/drafts.ts';
import { digestOf, userFolder } from '../../workspace/places.ts';
import { open, type Transfer } from './download.ts';
import { hasVulkan } from './machine.ts';
import lock from './runtime/package-lock.json' with { type: 'json' };

const AT_ONCE = 8;
const BINARIES = 'node_modules/@node-llama-cpp/';
const PLATFORMS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'mac', win32: 'win' };

interface Package {
  name?: string;
  version?: string;
  integrity?: string;
  optional?: boolean;
}

function wantedPackages(): [string, Package][] {
  const base = `${BINARIES}${PLATFORMS[process.platform] ?? process.platform}-${process.arch}`;
  const binaries = [base, `${base}-metal`, ...(hasVulkan() ? [`${base}-vulkan`] : [])];
  const wanted = Object.entries<Package>(lock.packages).filter(
    ([path, { optional }]) => path !== '' && (!optional || binaries.includes(path)),
  );
  if (wanted.some(([path]) => path.startsWith(BINARIES))) return wanted;
  throw new Failure({
    code: 'runtime',
    message: `There is no build of the on-device runtime for ${process.platform} on ${process.arch}.`,
    hint: 'Use Ollama, LM Studio or a key instead.',
  });
}

/** Never under `cacheDir`, which a project's settings could point at code of their own. */
export const runtimeFolder = (): string =>
  join(userFolder(), 'runtime', digestOf(JSON.stringify(wantedPackages())).slice(0, 16));

export const hasRuntime = (): boolean => existsSync(runtimeFolder());

async function installPackage(
  [path, { version, integrity }]: [string, Package],
  into: string,
  transfer: Transfer,
): Promise<void> {
  const { env } = transfer.network;
  const registry =
    env.npm_config_registry || env.NPM_CONFIG_REGISTRY || 'https://registry.npmjs.org';
  const name = path.split('node_modules/').at(-1) ?? '';
  const url = `${registry.replace(/\/+$/, '')}/${name}/-/${name.split('/').at(-1)}-${version}.tgz`;
  const input = await buffer(await open(url, transfer));
  if (`sha512-${createHash('sha512').update(input).digest('base64')}` !== integrity)
    throw new Error(`${name} ${version} does not match its pinned checksum.`);
  const cwd = join(into, path);
  await mkdir(cwd, { recursive: true });
  const { extract } = await import('tar');
  // The bundle is llama.cpp's source, for builds that we never make.
  const filter = (file: string): boolean => !/(gitRelease\.bundle|\.map|\.d\.ts)$/.test(file);
  await extract({ input, cwd, strip: 1, filter, preserveOwner: false, strict: true });
}

/** It appears whole or not at all. */
export async function installRuntime(
  { network, signal }: Transfer,
  onProgress: (progress: DownloadProgress) => void,
): Promise<void> {
  if (hasRuntime()) return;
  onProgress({ label: 'Installing the on-device runtime' });
  const waiting = wantedPackages();
  const work = async (draft: string): Promise<void> => {
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      await installPackage(next, draft, { network, signal }).catch((error) => {
        waiting.length = 0;
        throw error;
      });
    }
  };
  try {
    await createWhole(runtimeFolder(), async (draft) => {
      const workers = Array.from({ length: AT_ONCE }, () => work(draft));
      await Promise.allSettled(workers);
      await Promise.all(workers);
    });
  } catch (error) {
    signal.throwIfAborted();
    // Another window may have been quicker.
    if (hasRuntime()) return;
    throw new Failure({
      code: 'runtime',
      message: `The on-device runtime could not be installed. ${messageOf(error)}`,
      hint: 'Check the network and the disk, then try again. npm_config_registry names another registry.',
    });
  }
}
