// Installs a plugin from npm.
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../../core/paths.ts';
import { shorten } from '../../core/text.ts';
import { createWhole } from '../../workspace/drafts.ts';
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
    await createWhole(folder, async (cwd) => {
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
    });
  }
  const [name = ''] = Object.keys(manifestIn(folder).dependencies ?? {});
  return join(folder, 'node_modules', name);
}
