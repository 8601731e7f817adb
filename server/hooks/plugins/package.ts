// Installs a plugin from npm.
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Environment } from '../../core/paths.ts';
import { shorten } from '../../core/text.ts';
import { manifestIn } from '../../workspace/node-package.ts';
import { digestOf, userFolder } from '../../workspace/places.ts';
import { runProgram } from '../../workspace/processes/program.ts';

const INSTALL_MS = 180_000;

export const installFolder = (spec: string): string =>
  join(userFolder(), 'packages', digestOf(spec).slice(0, 16));

/** Resolves with the package's folder. No install script runs. */
export async function installed(
  spec: string,
  env: Environment,
  signal: AbortSignal,
): Promise<string> {
  const folder = installFolder(spec);
  if (!existsSync(folder)) {
    await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
    // Moved into place when whole, so that a cut install is never taken for one.
    const cwd = await mkdtemp(`${folder}-`);
    try {
      await writeFile(join(cwd, 'package.json'), JSON.stringify({ dependencies: {} }));
      // On Windows npm is a script, which only a shell can start.
      const npm = process.platform === 'win32' ? ['cmd', '/d', '/c', 'npm'] : ['npm'];
      const argv = [
        ...npm,
        'install',
        '--ignore-scripts',
        '--no-audit',
        '--no-fund',
        '--install-links',
        '--',
        spec,
      ];
      const { end, stderr } = await runProgram({
        argv,
        cwd,
        env,
        input: '',
        timeoutMs: INSTALL_MS,
        signal,
      });
      if (end !== 0)
        throw new Error(
          `npm could not install ${spec}: ${shorten(stderr.trim() || String(end), 500)}`,
        );
      await rename(cwd, folder).catch((error) => {
        if (!existsSync(folder)) throw error;
      });
    } finally {
      await rm(cwd, { recursive: true, force: true });
    }
  }
  const [name = ''] = Object.keys(manifestIn(folder).dependencies ?? {});
  return join(folder, 'node_modules', name);
}
