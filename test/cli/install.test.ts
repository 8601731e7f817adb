import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { world } from '../support/oxagen.ts';
import {
  call,
  FAILING_PROJECT,
  FIX_REQUEST,
  FIX_STEPS,
  scratchFolder,
} from '../support/project.ts';

// npm needs this machine's own settings to reach its registry, but not those of `npm test`.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local)/.test(name),
  ),
);
const sh = async (command, cwd) =>
  (await promisify(execFile)('sh', ['-c', command], { cwd, env })).stdout;

/** The working tree as a repository of its own, with nothing installed or built. */
async function freshRepository() {
  const folder = scratchFolder();
  const names = await sh('git ls-files -z --cached --others --exclude-standard');
  for (const name of names.split('\0').filter(existsSync)) cpSync(name, join(folder, name));
  await sh(
    'git init -q && git add . && git -c user.name=t -c user.email=t@example.test commit -qm t',
    folder,
  );
  return folder;
}

async function fixesTheTest(source) {
  const prefix = scratchFolder();
  await sh(`npm install --global --prefer-offline --prefix "${prefix}" "${source}"`, prefix);
  const command = join(prefix, 'bin', 'oxagen');
  assert.ok(existsSync(join(prefix, 'lib/node_modules/oxagen/dist/THIRD-PARTY-NOTICES.txt')));
  const { run, model } = await world({ files: FAILING_PROJECT, steps: FIX_STEPS });
  const { stdout, stderr } = await run([FIX_REQUEST], { command: [command] });
  assert.match(stdout, /^The test passes now/, stderr);

  model.play([call('grep', { pattern: 'function total' }), { text: 'Found.' }]);
  await run(['search'], { command: [process.execPath, command], env: { PATH: '/nowhere' } });
  assert.match(model.requests.at(-1).results[0], /^src\/total.js:1:/);
}

describe('oxagen, installed outside the checkout', function () {
  this.timeout(300_000);

  it('works from npm pack', async () => {
    const folder = await freshRepository();
    // The next test covers installing what the build needs.
    symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
    await sh('npm pack', folder);
    await fixesTheTest(
      join(
        folder,
        readdirSync(folder).find((name) => name.endsWith('.tgz')),
      ),
    );
  });

  it('works from a git URL', async () => {
    await fixesTheTest(`git+${pathToFileURL(await freshRepository())}`);
  });
});
