import { chmod, copyFile, mkdir, mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import manifest from '../../package.json' with { type: 'json' };
import { extensionPage } from './extension-page.ts';
import { ripgrepPackage } from './ripgrep.ts';

/** VS Code's platforms, each with ripgrep's name for it. The Linux builds are static. */
const RIPGREP_PLATFORMS: Record<string, string> = {
  'win32-x64': 'win32-x64',
  'win32-arm64': 'win32-arm64',
  'darwin-x64': 'darwin-x64',
  'darwin-arm64': 'darwin-arm64',
  'linux-x64': 'linux-x64',
  'linux-arm64': 'linux-arm64',
  'linux-armhf': 'linux-arm',
  'alpine-x64': 'linux-x64',
  'alpine-arm64': 'linux-arm64',
};

const LARGEST_BYTES = 15_000_000;
const PAGE = 'dist/README.md';

export const HOST_TARGET = `${process.platform}-${process.arch === 'arm' ? 'armhf' : process.arch}`;

/** Windows can't mark another system's ripgrep as executable. */
const canPack = (target: string): boolean =>
  process.platform !== 'win32' || target.startsWith('win32');

export const RELEASE_TARGETS = ['linux', 'darwin', 'win32']
  .flatMap((system) => [`${system}-x64`, `${system}-arm64`])
  .filter(canPack);

export function vsixPath(target = HOST_TARGET): string {
  return resolve(`${manifest.name}-${target}-${manifest.version}.vsix`);
}

/** Packs what is in dist/, with the target's ripgrep, and returns the file's path. */
export async function packageExtension(target = HOST_TARGET): Promise<string> {
  const platform = RIPGREP_PLATFORMS[target];
  if (!platform) {
    const known = Object.keys(RIPGREP_PLATFORMS).join(', ');
    throw new Error(`There is no target "${target}". Choose one of: ${known}.`);
  }
  if (!canPack(target)) {
    throw new Error(`Windows can't mark ripgrep as executable. Package ${target} elsewhere.`);
  }
  const scratch = await mkdtemp(join(tmpdir(), 'oxagen-package-'));
  try {
    const source = await ripgrepPackage(platform, scratch);
    const binary = target.startsWith('win32') ? 'rg.exe' : 'rg';
    await mkdir('dist/bin', { recursive: true });
    await copyFile(join(source, 'bin', binary), join('dist/bin', binary));
    await chmod(join('dist/bin', binary), 0o755);
    await writeFile(PAGE, extensionPage());
    await createVSIX({
      readmePath: PAGE,
      packagePath: vsixPath(target),
      target,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
    const { size } = await stat(vsixPath(target));
    if (size > LARGEST_BYTES) throw new Error(`${vsixPath(target)} has ${size} bytes: over 15 MB.`);
    return vsixPath(target);
  } finally {
    await rm(PAGE, { force: true });
    await rm('dist/bin', { recursive: true, force: true });
    await rm(scratch, { recursive: true, force: true });
  }
}
