import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { afterTest, COMMAND, world } from '../support/oxagen.ts';
import { call } from '../support/project.ts';

// `script` gives the command a real terminal. Its options differ on other systems.
(process.platform === 'linux' ? describe : describe.skip)('asking at a terminal', () => {
  it('ignores what was typed ahead, takes a yes or a note, and declines at the end of input', async () => {
    const steps = ['a', 'b', 'c', 'd'].map((name) => call('bash', { command: `touch ${name}` }));
    const { root, environment, model } = await world({ steps: [...steps, { text: 'Done.' }] });
    const command = `"${process.execPath}" "${COMMAND}" --mode ask go`;
    const child = spawn('script', ['-qec', command, '/dev/null'], { cwd: root, env: environment });
    afterTest(() => child.kill());
    const exited = once(child, 'exit');
    let screen = '';
    child.stdout.on('data', (text) => {
      screen += text;
    });
    child.stdin.write('y\n');
    for (const [index, keys] of ['not that\n', 'y\n', '\x04'].entries()) {
      while (screen.split('Allow?').length < index + 2) await once(child.stdout, 'data');
      child.stdin.write(keys);
    }
    assert.deepEqual(await exited, [0, null]);
    assert.deepEqual(readdirSync(root), ['b']);
    assert.match(model.requests.at(-1).results[0], /They said: not that/);
  });
});
