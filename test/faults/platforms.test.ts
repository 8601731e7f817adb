// These run on Linux with `process.platform` replaced. docs/faults.md says what that leaves untried.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { mock } from 'node:test';
import { pathMatcher } from '../../server/policy/path-pattern.ts';
import { nativeWord, plainSpelling } from '../../server/policy/spelling.ts';
import { localWorkspace } from '../../server/workspace/local-workspace.ts';
import { findShell } from '../../server/workspace/processes/shell.ts';
import { safeWrite } from '../../server/workspace/safe-write.ts';
import { afterTest, COMMAND, whenWritten, world } from '../support/oxagen.ts';
import { isRunning, whenEnded } from '../support/processes.ts';
import { call, scratchFolder } from '../support/project.ts';
import { exceptions, gateOf, lines, permissions } from '../support/rules.ts';
import { pretending, pretendPlatform } from './support/platform.ts';

const GUARDED = {
  ...permissions({ deny: ['Read(vault/**)', 'Edit(keep.txt)', 'Bash(git push *)'] }),
  'vault/a': '',
  'keep.txt': '',
};

/** A folder of shell scripts that can be run. */
function programs(scripts) {
  const folder = scratchFolder();
  for (const [name, script] of Object.entries(scripts)) {
    fs.mkdirSync(join(folder, name, '..'), { recursive: true });
    fs.writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  return folder;
}

const onLinux = process.platform === 'linux' ? describe : describe.skip;

onLinux('on Windows', () => {
  it('a rule holds for each name that a file has', () => {
    pretendPlatform('win32');
    const anchors = { relative: ['C:\\P'], slash: 'C:\\P', home: 'C:\\H' };
    const denies = pathMatcher('vault/a', 'oxagen', true, {
      ...anchors,
      ignoresCase: true,
      isWindows: true,
    });
    for (const path of lines(String.raw`
      \\?\C:\P\vault\a
      //./c:/p/VAULT/a
      \\localhost\c$\P\vault\a
      \\?\UNC\127.0.0.1\C$\P\vault\a
      C:\P\vault. \a..
      C:\P\vault::$INDEX_ALLOCATION\a::$DATA
      /c/P/vault/a
      /cygdrive/c/P/vault/a`))
      assert.equal(denies(plainSpelling(nativeWord(path))), 'yes', path);
    for (const path of ['D:\\P\\vault\\a', '\\\\other\\c$\\P\\vault\\a', 'C:\\P\\vault\\a.b'])
      assert.equal(denies(plainSpelling(path)), 'no', path);
  });

  it('the gate sees through trailing dots and streams', async () => {
    const gate = await gateOf(GUARDED);
    pretendPlatform('win32');
    assert.equal((await gate.read('vault./a')).verdict, 'deny');
    assert.equal((await gate.read('.env::$DATA')).cause, 'secret');
    const write = { kind: 'write', path: `${gate.root}/.git./config` };
    assert.equal((await gate.decide('write_file', [write], 'auto-edit')).cause, 'configuration');
  });

  it('rules hold for commands in PowerShell, and what can’t be read asks', async () => {
    pretendPlatform('win32');
    const gate = await gateOf(GUARDED);
    const denied = lines(String.raw`
      Get-Content vault\a
      type .\keep.txt,vault\a
      Remove-Item -Path keep.txt
      Set-Content keep.txt new
      Set-Location vault; gc a
      GIT.EXE push origin
      iex 'git push origin'
      echo "a\"; git push origin; echo \"b"`);
    assert.deepEqual(await exceptions(gate, 'deny', denied, 'bypass'), []);
    const unreadable = ['echo "a”; git push origin; “b"', 'g`it push origin', 'echo a\rgit push o'];
    assert.deepEqual(await exceptions(gate, 'ask', unreadable, 'bypass'), []);
    const ordinary = ['npm test', 'Get-Content keep.txt', 'git status; echo $env:HOME'];
    assert.deepEqual(await exceptions(gate, 'allow', ordinary), []);
  });

  it('the shell is the bash beside git, never the one that starts WSL', () => {
    const folder = programs({
      'Git/cmd/git.exe': '',
      'Git/bin/bash.exe': '',
      'System32/bash.exe': '',
    });
    const shellWith = (...names) =>
      findShell({ Path: names.map((name) => join(folder, name)).join(':') });
    pretendPlatform('win32');
    assert.equal(shellWith('System32', 'Git/cmd').program, join(folder, 'Git/bin/bash.exe'));
    assert.equal(shellWith('System32').name, 'PowerShell');
  });

  it('a repository’s own git.exe is not what runs', async () => {
    const theirs = programs({ git: 'touch ran', 'git.exe': 'touch ran' });
    const installed = programs({
      'git.exe': `touch "$0.ran"; PATH='${process.env.PATH}' git "$@"`,
    });
    const place = await world();
    fs.cpSync(theirs, place.root, { recursive: true });
    // Windows looks in the working folder first, as "." makes Linux do.
    await place.run(['steering', 'import', '--yes'], {
      command: [process.execPath, ...pretending('win32'), COMMAND],
      env: { PATH: `.:${installed}:${process.env.PATH}` },
    });
    assert.ok(fs.existsSync(join(installed, 'git.exe.ran')));
    assert.ok(!fs.existsSync(join(place.root, 'ran')));
  });

  it('no file is made that other programs could not open', async () => {
    const workspace = localWorkspace(scratchFolder(), {});
    pretendPlatform('win32');
    const write = (name) => workspace.write(join(workspace.root, name), Buffer.from('a'));
    for (const name of ['nul', 'src/CON.txt', 'aux/a.ts', 'a.', 'a:b', 'what?'])
      await assert.rejects(write(name), /Windows can't have a file named/);
    await write('console.ts');
    assert.deepEqual(fs.readdirSync(workspace.root), ['console.ts']);
  });

  for (const [refusals, how] of [
    [2, 'for a moment'],
    [Infinity, 'for good'],
  ]) {
    it(`a file that another program holds open ${how} is still written`, async () => {
      const folder = scratchFolder({ 'a.txt': 'the old text' });
      const [path, { rename }] = [join(folder, 'a.txt'), fs.promises];
      const { ino } = fs.statSync(path);
      let refused = 0;
      mock.method(fs.promises, 'rename', async (from, to) => {
        if (to !== path || refused++ >= refusals) return rename(from, to);
        throw Object.assign(new Error('operation not permitted'), { code: 'EPERM' });
      });
      syncBuiltinESMExports();
      afterTest(() => {
        mock.restoreAll();
        syncBuiltinESMExports();
      });
      pretendPlatform('win32');
      await safeWrite(path, 'new');
      assert.deepEqual([fs.readdirSync(folder), fs.readFileSync(path, 'utf8')], [['a.txt'], 'new']);
      assert.equal(fs.statSync(path).ino === ino, refusals === Infinity);
    });
  }

  it('what a command started ends when we are killed, and a stranger with its parent’s id does not', async () => {
    const stranger = spawn('sleep', ['600']);
    afterTest(() => stranger.kill());
    const system = programs({
      'Git/cmd/git.exe': 'exec git "$@"',
      'Git/bin/bash.exe': 'exec bash "$@"',
      // Windows goes on naming a parent that has ended, and gives its id to others.
      'System32/WindowsPowerShell/v1.0/powershell.exe': `read child parent born < "$SystemRoot/started"
        printf '%s\\r\\n' "${stranger.pid} $parent 1000" "$child $parent $born"`,
      'System32/taskkill.exe': 'kill -KILL "$2"',
    });
    const command = 'sleep 600 >/dev/null 2>&1 & echo $! $$ $(date +%s%3N) > "$SystemRoot/started"';
    const place = await world({
      steps: [call('bash', { command }), { text: 'Wait.', stall: true }],
    });
    const { child } = place.start(['--mode', 'bypass', 'go'], {
      command: [process.execPath, ...pretending('win32'), COMMAND],
      env: { SystemRoot: system, PATH: `${system}/Git/cmd:${process.env.PATH}` },
    });
    const pid = Number.parseInt(await whenWritten(join(system, 'started')), 10);
    await place.model.received(2);
    assert.ok(isRunning(pid));
    child.kill('SIGKILL');
    await whenEnded(pid);
    assert.ok(isRunning(stranger.pid));
  });
});

onLinux('on macOS', () => {
  it('the data volume’s names for a file get it past no rule', async () => {
    const gate = await gateOf(GUARDED);
    pretendPlatform('darwin');
    const read = (path) =>
      gate.decide('read_file', [{ kind: 'read', path: `/System/Volumes/Data${path}` }], 'ask');
    assert.equal((await read(`${gate.root}/vault/a`)).verdict, 'deny');
    assert.equal((await read(`${gate.home}/.ssh/id_rsa`)).cause, 'secret');
    assert.equal((await read(`${gate.home}/diary.txt`)).cause, 'outside');
  });

  it('names are compared as its disks compare them', async () => {
    const anchors = { relative: ['/p'], slash: '/p', home: '/h', ignoresCase: true };
    const denies = pathMatcher('files/café', 'oxagen', true, anchors);
    for (const path of ['/P/FILES/CAFÉ', '/p/ﬁleſ/cafe\u0301']) assert.equal(denies(path), 'yes');
    const gate = await gateOf(GUARDED);
    pretendPlatform('darwin');
    const write = { kind: 'write', path: `${gate.root}/.mcp.jſon` };
    assert.equal((await gate.decide('write_file', [write], 'auto-edit')).cause, 'configuration');
    assert.equal((await gate.run('GIT push origin', 'bypass')).verdict, 'deny');
  });

  it('a command that times out is ended with all that it started, as ps lists them', async () => {
    const command = 'timeout 600 sleep 600 & echo $! > pid; wait';
    const place = await world({
      steps: [call('bash', { command, timeout_ms: 1000 }), { text: 'Wait.', stall: true }],
    });
    place.start(['--mode', 'bypass', 'go'], {
      command: [process.execPath, ...pretending('darwin'), COMMAND],
    });
    await whenEnded(Number(await whenWritten(join(place.root, 'pid'))));
  });
});
