import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { bash } from '../support/calls.ts';
import { daemonWorld } from '../support/daemon.ts';
import { afterTest } from '../support/oxagen.ts';
import { whenEnded } from '../support/processes.ts';
import { call, scratchFolder, writeFiles } from '../support/project.ts';
import { describeSandboxed } from '../support/sandbox.ts';

const modeOf = (path) => statSync(path).mode & 0o777;

describe('oxagen daemon', () => {
  it('starts once however many ask, for the user alone, and leaves nothing running', async () => {
    const { daemon, run, folder, record, root } = await daemonWorld();
    assert.deepEqual(await daemon('status'), { state: 'stopped', changed: false });
    const starts = await Promise.all([1, 2, 3].map(() => daemon('start')));
    assert.equal(starts.filter(({ changed }) => changed).length, 1);
    const { pid, socket } = record();
    for (const start of starts) assert.deepEqual([start.pid, start.folders], [pid, [root]]);
    const paths = [folder, join(folder, socket), join(folder, 'daemon.json')];
    assert.deepEqual(paths.map(modeOf), [0o700, 0o600, 0o600]);
    if (existsSync('/proc'))
      assert.doesNotMatch(readFileSync(`/proc/${pid}/environ`, 'utf8'), /ANTHROPIC|OXAGEN|TMPDIR/);
    assert.match((await run(['daemon', 'status'])).stdout, new RegExp(`running: process ${pid},`));

    assert.equal((await run(['daemon', 'stop'])).stdout, 'The daemon has stopped.\n');
    await whenEnded(pid);
    assert.deepEqual(readdirSync(folder), ['daemon.log']);
    assert.deepEqual(await daemon('stop'), { state: 'stopped', changed: false });
    assert.equal((await run(['daemon', 'restart'])).code, 2);
  });

  it('does without a daemon that was killed, or a damaged record, and starts another', async () => {
    const { daemon, found, folder, record } = await daemonWorld();
    const { pid } = await daemon('start');
    process.kill(pid, 'SIGKILL');
    await whenEnded(pid);
    assert.deepEqual(await found('Cart'), ['src/cart.ts']);
    assert.equal((await daemon('status')).state, 'stopped');
    writeFiles(folder, { 'daemon.json': '{"pid":' });
    assert.deepEqual(await found('Cart'), ['src/cart.ts']);
    assert.equal((await daemon('start')).changed, true);
    const sockets = readdirSync(folder).filter((name) => name.endsWith('.sock'));
    assert.deepEqual(sockets, [record().socket]);
  });

  it('does without a daemon that hangs', async () => {
    const { daemon, found } = await daemonWorld();
    const { pid } = await daemon('start');
    process.kill(pid, 'SIGSTOP');
    afterTest(() => process.kill(pid, 'SIGCONT'));
    assert.deepEqual(await found('Cart'), ['src/cart.ts']);
  });

  it('asks nothing of another build’s daemon, and replaces it', async () => {
    const { daemon, found } = await daemonWorld({ env: { OXAGEN_CODE_GRAPH: 'false' } });
    const elsewhere = scratchFolder();
    cpSync('dist', join(elsewhere, 'dist'), { recursive: true });
    symlinkSync(resolve('node_modules'), join(elsewhere, 'node_modules'));
    const command = [process.execPath, join(elsewhere, 'dist/oxagen.cjs')];
    const other = await daemon('start', { command });
    assert.deepEqual(await found('Cart'), ['src/cart.ts']);
    const { isSameBuild, calls } = await daemon('status');
    assert.deepEqual([isSameBuild, calls], [false, 0]);
    assert.equal((await daemon('start')).isSameBuild, true);
    await whenEnded(other.pid);
  });

  it('works in a home folder whose path is too long for a socket', async () => {
    const HOME = join(scratchFolder(), 'é'.repeat(100));
    const { daemon, found, folder, record } = await daemonWorld({ env: { HOME } });
    const { calls } = await daemon('start');
    assert.ok(statSync(join(folder, record().socket)).isSocket());
    assert.deepEqual(await found('Cart'), ['src/cart.ts']);
    assert.equal((await daemon('status')).calls, calls + 2);
  });

  it('says why it can’t start', async () => {
    const { run, home } = await daemonWorld();
    writeFiles(home, { '.oxagen/daemon': 'a file' });
    const { code, stderr } = await run(['daemon', 'start']);
    assert.equal(code, 1);
    assert.match(stderr, /The daemon can’t be started: EEXIST/);
  });

  it('hangs up on a wrong password or a broken message, and goes on', async () => {
    const { daemon, folder, record } = await daemonWorld();
    const { pid } = await daemon('start');
    for (const first of ['{"password":"guess"}', '{}', 'null', 'GET / HTTP/1.1']) {
      const socket = connect(join(folder, record().socket));
      await once(socket, 'connect');
      socket.write(`${first}\n{"method":"stop"}\n`);
      assert.equal(await text(socket), '');
    }
    assert.equal((await daemon('status')).pid, pid);
  });
});

describeSandboxed('the daemon, from a sandboxed command', () => {
  it('has no socket to open and no password to read', async () => {
    const { daemon, folder, record, model, run, write } = await daemonWorld();
    await daemon('start');
    write({
      'look.cjs': `
        require('fs').readFile(${JSON.stringify(join(folder, 'daemon.json'))}, (error) => {
          console.log(error ? 'unreadable' : 'read');
          require('net').connect(${JSON.stringify(join(folder, record().socket))})
            .on('connect', function () { console.log('opened'); this.destroy(); })
            .on('error', () => console.log('unreachable'));
        });`,
    });
    for (const [mode, expected] of [
      [[], /unreadable\nunreachable/],
      [['--mode', 'bypass'], /read\nopened/],
    ]) {
      model.play([call(...bash('node look.cjs')), { text: 'Done.' }]);
      await run([...mode, 'go']);
      assert.match(model.requests.at(-1).results.at(-1), expected);
    }
  });
});
