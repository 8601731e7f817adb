import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { extract } from 'tar';
import lock from '../../package-lock.json' with { type: 'json' };

const LOCKED: Record<string, { version?: string; integrity?: string }> = lock.packages;

/** The folder of ripgrep's package for a platform. `npm install` refuses another platform's; `npm pack` doesn't. */
export async function ripgrepPackage(platform: string, scratch: string): Promise<string> {
  const name = `@vscode/ripgrep-${platform}`;
  const installed = `node_modules/${name}`;
  if (existsSync(installed)) return installed;
  const { version, integrity } = LOCKED[installed] ?? {};
  const command = `npm pack ${name}@${version} --json --prefer-offline --pack-destination "${scratch}"`;
  const [archive] = Object.values<{ filename: string; integrity: string }>(
    JSON.parse(execSync(command, { encoding: 'utf8' })),
  );
  if (!archive || archive.integrity !== integrity)
    throw new Error(`${name} is not the file that package-lock.json names.`);
  await extract({ file: join(scratch, archive.filename), cwd: scratch });
  return join(scratch, 'package');
}
