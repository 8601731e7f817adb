import { execSync } from 'node:child_process';
import { chmod, copyFile, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import manifest from '../../package.json' with { type: 'json' };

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

export const HOST_TARGET = `${process.platform}-${process.arch === 'arm' ? 'armhf' : process.arch}`;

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
  if (process.platform === 'win32' && !target.startsWith('win32')) {
    throw new Error(`Windows can't mark ripgrep as executable. Package ${target} elsewhere.`);
  }
  const scratch = await mkdtemp(join(tmpdir(), 'oxagen-package-'));
  try {
    const name = `@vscode/ripgrep-${platform}`;
    const source = target === HOST_TARGET ? join('node_modules', name) : download(name, scratch);
    const binary = target.startsWith('win32') ? 'rg.exe' : 'rg';
    await mkdir('dist/bin', { recursive: true });
    await copyFile(join(source, 'bin', binary), join('dist/bin', binary));
    await copyFile(join(source, 'LICENSE'), 'dist/bin/LICENSE');
    await chmod(join('dist/bin', binary), 0o755);
    await createVSIX({
      packagePath: vsixPath(target),
      target,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
    return vsixPath(target);
  } finally {
    await rm('dist/bin', { recursive: true, force: true });
    await rm(scratch, { recursive: true, force: true });
  }
}

/** `npm install` refuses another platform's package; `npm pack` doesn't. */
function download(name: string, folder: string): string {
  const spec = `${name}@${manifest.dependencies['@vscode/ripgrep']}`;
  const archive = execSync(`npm pack ${spec} --loglevel=error --pack-destination "${folder}"`);
  execSync(`tar -xzf ${archive.toString().trim()}`, { cwd: folder });
  return join(folder, 'package');
}
