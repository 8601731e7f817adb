import assert from 'node:assert/strict';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { codeRepository } from '../support/importing.ts';
import { afterTest, COMMAND, whenWritten, world } from '../support/oxagen.ts';
import { isRunning, whenEnded } from '../support/processes.ts';
import { call, scratchFolder, writeFiles } from '../support/project.ts';
import { openWindow } from './support/window.ts';

const DONE = { text: 'Done.' };
const edit = call('write_file', { path: 'a.txt', content: 'new\n' });

// It starts one process in its own group, one in another, and one that is an orphan in a new session.
const STUBBORN = `#!/bin/sh
trap '' TERM HUP
sleep 600 >/dev/null 2>&1 & same=$!
timeout 600 sleep 600 >/dev/null 2>&1 & other=$!
orphan=$(setsid sleep 600 >/dev/null 2>&1 & echo $!)
echo $$ $same $other $orphan > "$(dirname "$0")/pids"
[ "$1" = leave ] || exec sleep 600
`;

const PAUSE_AFTER_SPAWN = `
const processes = require('node:child_process');
const { spawn } = processes;
processes.spawn = (program, args, options) => {
  const child = spawn(program, args, options);
  if (args.join().includes('stubborn')) process.kill(process.pid, 'SIGSTOP');
  return child;
};`;

function stubbornProgram() {
  const folder = scratchFolder({ stubborn: STUBBORN });
  const program = join(folder, 'stubborn');
  chmodSync(program, 0o755);
  async function started() {
    const pids = (await whenWritten(join(folder, 'pids'))).split(' ').map(Number);
    afterTest(() => {
      for (const pid of pids.filter(isRunning)) process.kill(pid, 'SIGKILL');
    });
    assert.equal(pids.slice(1).filter(isRunning).length, 3);
    return [...pids];
  }
  return { folder, program, started };
}

const STARTERS = {
  'a command': (program) => ({ steps: [call('bash', { command: program })] }),
  'a background command': (program) => ({
    steps: [call('bash', { command: program, background: true })],
  }),
  'a command that has ended': (program) => ({
    steps: [call('bash', { command: `${program} leave` })],
  }),
  'a hook': (program) => ({
    settings: { hooks: { PreToolUse: [{ hooks: [{ command: program }] }] } },
    steps: [edit],
  }),
  'an MCP server': (program) => ({ settings: { mcpServers: { s: { command: program } } } }),
  'a plugin': (program) => ({
    files: {
      '.neoism/config.json': {
        agent: { plugins: { p: { options: { serve: [program], sandbox: false } } } },
      },
    },
  }),
  'a formatter': (program) => ({
    settings: { formatter: { f: { command: [program], extensions: ['.txt'] } } },
    steps: [edit],
  }),
  'a language server': (program) => ({
    settings: { lsp: { l: { command: [program], extensions: ['.txt'] } } },
    steps: [edit],
  }),
};
const STALL = { text: 'Wait.', stall: true };

(process.platform === 'linux' ? describe : describe.skip)('no process outlives us', () => {
  for (const [starter, optionsFor] of Object.entries(STARTERS)) {
    it(`that ${starter} started, whether we are killed or told to end`, async () => {
      const endBy = async (signal) => {
        const { program, started } = stubbornProgram();
        const { steps = [], ...options } = optionsFor(program);
        const place = await world({ ...options, steps: [...steps, STALL] });
        const { child } = place.start(['--trust', '--mode', 'bypass', 'go']);
        const pids = await started();
        child.kill(signal);
        // What the person's own program sets free may be their browser.
        const spared = starter.includes('command') ? [] : pids.splice(3);
        await Promise.all(pids.map(whenEnded));
        assert.deepEqual(spared.filter(isRunning), spared);
      };
      await Promise.all(['SIGKILL', 'SIGTERM'].map(endBy));
    });
  }

  it('that started just before we were killed, with its number still unknown to us', async () => {
    const { folder, program, started } = stubbornProgram();
    const { settings, steps } = STARTERS['a hook'](program);
    const preload = join(folder, 'pause.cjs');
    writeFiles(folder, { 'pause.cjs': PAUSE_AFTER_SPAWN });
    const place = await world({ settings, steps });
    const command = [process.execPath, '--require', preload, COMMAND];
    const { child } = place.start(['--trust', '--mode', 'bypass', 'go'], { command });
    const pids = await started();
    child.kill('SIGKILL');
    await Promise.all(pids.slice(0, 3).map(whenEnded));
  });

  it('when a run simply ends, or a window is closed', async () => {
    const [first, second] = [stubbornProgram(), stubbornProgram()];
    const leaving = ({ program }) => call('bash', { command: `${program} leave` });
    const finish = Promise.withResolvers();
    const place = await world({ steps: [leaving(first), () => finish.promise] });
    const { done } = place.start(['--mode', 'bypass', 'go']);
    const pids = await first.started();
    finish.resolve(DONE);
    assert.equal((await done).code, 0);

    place.model.play([leaving(second), DONE]);
    const window = await openWindow(place);
    await window.turn('go');
    pids.push(...(await second.started()));
    window.child.disconnect();
    await Promise.all([...pids, window.child.pid].map(whenEnded));
  });

  it('that git started to reach a remote', async () => {
    const { program, started } = stubbornProgram();
    const place = await world({
      settings: { steeringRepository: 'ssh://remote.invalid/steering.git' },
      env: { GIT_SSH_COMMAND: program, GIT_SSH_VARIANT: 'simple' },
    });
    codeRepository({ 'AGENTS.md': 'Use tabs.' }, {}, place.root);
    const { child } = place.start(['steering', 'import', '--yes']);
    const pids = await started();
    child.kill('SIGKILL');
    await Promise.all(pids.map(whenEnded));
  });

  it('that is indexing', async () => {
    const files = Object.fromEntries(
      Array.from({ length: 300 }, (_, n) => [`f${n}.js`, `function f${n}() {}\n`.repeat(200)]),
    );
    const place = await world({ files, env: { OXAGEN_CODE_GRAPH: 'true' } });
    const { child } = place.start(['graph', 'search', '-q', 'f1']);
    const indexers = () =>
      readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8')
        .split(' ')
        .filter((pid) => pid && commandLineOf(pid).includes('indexer'));
    let pids = [];
    for (; pids.length === 0; pids = indexers()) await delay(5);
    child.kill('SIGKILL');
    await Promise.all(pids.map(whenEnded));
  });
});

function commandLineOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}
