import assert from 'node:assert/strict';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { COMMAND, world } from '../support/oxagen.ts';
import { call } from '../support/project.ts';

describe('the bytecode that speeds a start', () => {
  // V8 refuses bytecode that was made under other flags, as it does another version's.
  const otherNode = { command: [process.execPath, '--no-opt', COMMAND] };

  it('comes with the build, for the Node that built it', async () => {
    const { run, home } = await world({ steps: [{ text: 'Done.' }] });
    assert.equal((await run(['go'])).stdout, 'Done.\n');
    assert.equal(existsSync(join(home, '.oxagen/bytecode')), false);
  });

  it('is kept privately by another Node, reused, replaced when damaged, and pruned', async () => {
    const { run, home } = await world();
    const folder = join(home, '.oxagen/bytecode');
    const start = async () => assert.match((await run(['--version'], otherNode)).stdout, /^\d/);
    await start();
    const [name] = readdirSync(folder);
    const file = join(folder, name);
    const { ino, mode } = statSync(file);
    assert.equal(mode & 0o777, 0o600);
    await start();
    assert.equal(statSync(file).ino, ino);

    writeFileSync(join(folder, 'old.bytecode'), '');
    utimesSync(join(folder, 'old.bytecode'), 0, 0);
    writeFileSync(file, 'damaged');
    await start();
    assert.deepEqual(readdirSync(folder), [name]);
    assert.ok(statSync(file).size > 100_000);
  });

  it('is still good after a long turn, which changes V8’s flags', async () => {
    const steps = Array.from({ length: 8 }, (_, n) => call('bash', { command: `echo ${n}` }));
    const { run, home } = await world({ steps: [...steps, { text: 'Done.' }] });
    assert.equal((await run(['go'], otherNode)).code, 0);
    const folder = join(home, '.oxagen/bytecode');
    const inodes = () => readdirSync(folder).map((name) => statSync(join(folder, name)).ino);
    const before = inodes();
    await run(['--version'], otherNode);
    assert.deepEqual([before.length, inodes()], [1, before]);
  });

  it('is done without when it cannot be read', async () => {
    const { run, home } = await world();
    await run(['--version'], otherNode);
    const folder = join(home, '.oxagen/bytecode');
    const file = join(folder, readdirSync(folder)[0]);
    // Unlike a mode, this stops root from reading it too.
    rmSync(file);
    mkdirSync(file);
    const { code, stderr } = await run(['--version'], otherNode);
    assert.deepEqual([code, stderr], [0, '']);
  });

  it('stays out of the project when HOME is no absolute path', async () => {
    const { run, root } = await world();
    assert.equal((await run(['--version'], { ...otherNode, env: { HOME: '.' } })).code, 0);
    assert.equal(existsSync(join(root, '.oxagen')), false);
  });

  it('is done without where it cannot be kept', async () => {
    const { run, home } = await world();
    writeFileSync(join(home, '.oxagen/bytecode'), 'a file in the way');
    const { code, stderr } = await run(['--version'], otherNode);
    assert.deepEqual([code, stderr], [0, '']);
  });
});
