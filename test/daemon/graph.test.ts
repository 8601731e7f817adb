import assert from 'node:assert/strict';
import { once } from 'node:events';
import { globSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { daemonWorld, SHOP } from '../support/daemon.ts';
import { afterTest } from '../support/oxagen.ts';
import { whenEnded } from '../support/processes.ts';
import { call, scratchFolder } from '../support/project.ts';

const DENY_VAULT = { '.oxagen/settings.json': { permissions: { deny: ['Read(vault/**)'] } } };
const BOTH = ['src/tenant.py', 'vault/tenant_keys.py'];

const manyFiles = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`lib/part${n}.py`, `def step${n}(row):\n    pass\n`]),
  );

describe('the code graph in the daemon', () => {
  it('gives the same output and exit status as without it', async () => {
    const { run, daemon } = await daemonWorld();
    const calls = () =>
      Promise.all([
        run(['graph', 'search', '-q', 'tenant isolation', '--json']),
        run(['graph', 'search', '-q', '-'], { stdin: 'Cart.total\u2028is wrong\n' }),
        run(['graph', 'search', '-q', 'zebra']),
        run(['graph', 'search', '-q', 'Cart', '-n', '0']),
      ]);
    const without = await calls();
    assert.match(without[1].stdout, /^src\/cart\.ts:/);
    const before = await daemon('start');
    assert.deepEqual(await calls(), without);
    assert.equal((await daemon('status')).calls, before.calls + 6);
  });

  it('goes on indexing once `start` has ended', async () => {
    const { daemon, json } = await daemonWorld({ files: manyFiles(150) });
    let status = await daemon('start');
    while (status.work.length > 0) status = await daemon('status');
    assert.equal((await json(['graph', 'status'])).files, 150);
  });

  it('follows changes, and each caller’s own folder and rules', async () => {
    const { daemon, found, write, root, home } = await daemonWorld();
    await daemon('start');
    const cwd = scratchFolder({ ...SHOP, ...DENY_VAULT });
    const [open, denied] = await Promise.all([found('isolation'), found('isolation', { cwd })]);
    assert.deepEqual([open, denied], [BOTH, ['src/tenant.py']]);
    assert.deepEqual((await daemon('status')).folders, [root, cwd]);

    write({ ...DENY_VAULT, 'src/walls.py': 'def check_isolation(): pass\n' });
    rmSync(join(root, 'src/tenant.py'));
    assert.deepEqual(await found('isolation'), ['src/walls.py']);
    for (const file of globSync(join(home, '.oxagen/**/code-*.db*'))) writeFileSync(file, 'damage');
    write({ 'src/gates.py': 'def open_isolation(): pass\n' });
    assert.deepEqual(await found('isolation'), ['src/gates.py', 'src/walls.py']);
  });

  it('grounds a turn, with nothing of a file that was denied after it was indexed', async () => {
    const place = await daemonWorld({ env: { OXAGEN_PIPELINE: 'true' } });
    await place.daemon('start');
    assert.deepEqual(await place.found('isolation'), BOTH);
    const { calls } = await place.daemon('status');
    place.write(DENY_VAULT);
    place.model.play([
      call('code_graph', { action: 'search', query: 'isolation' }),
      { text: 'Ok' },
    ]);
    const { code, stderr } = await place.run(['where is tenant isolation enforced?']);
    assert.equal(code, 0, stderr);
    const [first, second] = place.model.requests.filter(({ tools }) => tools.length > 0);
    assert.match(first.raw, /src\/tenant\.py:1/);
    assert.match(second.results[0], /src\/tenant\.py:1/);
    assert.doesNotMatch(second.raw, /tenant_keys|rotate_isolation/);
    assert.ok((await place.daemon('status')).calls >= calls + 3);
  });

  it('finishes a search whose daemon dies while indexing', async () => {
    const { daemon, start } = await daemonWorld();
    const { pid } = await daemon('start');
    const cwd = scratchFolder(manyFiles(400));
    const search = start(['graph', 'search', '-q', 'step399'], { cwd });
    await search.printed('stderr', /Indexing: 0 of 400/);
    process.kill(pid, 'SIGKILL');
    const { code, stdout, stderr } = await search.done;
    assert.equal(code, 0, stderr);
    assert.match(stdout, /^lib\/part399\.py:1/);
  });

  it('tells nothing to another program that has taken a dead daemon’s socket', async () => {
    const { daemon, found, folder, record } = await daemonWorld();
    const { pid } = await daemon('start');
    process.kill(pid, 'SIGKILL');
    await whenEnded(pid);
    const heard = [];
    const stranger = createServer((socket) => {
      createInterface({ input: socket }).on('line', (line) => {
        heard.push(...Object.keys(JSON.parse(line)));
        socket.write('{"greeting":"guess"}\n');
      });
    });
    afterTest(() => stranger.close());
    rmSync(join(folder, record().socket));
    await once(stranger.listen(join(folder, record().socket)), 'listening');
    assert.deepEqual(await found('Cart'), ['src/cart.ts']);
    assert.deepEqual(heard, ['password']);
  });

  it('leaves the indexing to a caller who has another git', async () => {
    const { daemon, found, environment, root } = await daemonWorld();
    await daemon('start');
    const cwd = scratchFolder(SHOP);
    const bin = scratchFolder();
    writeFileSync(join(bin, 'git'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    const env = { PATH: `${bin}:${environment.PATH}` };
    assert.deepEqual(await found('Cart', { cwd, env }), ['src/cart.ts']);
    assert.deepEqual((await daemon('status')).folders, [root]);
  });
});
