import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { call } from '../support/project.ts';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';

describe('recovery', () => {
  const editor = useWindow({ files: {} });
  let otherWindowsServers = [];
  before(async () => {
    otherWindowsServers = host.serverPids();
    await editor.openPanel();
  });
  beforeEach(() => editor.newConversation());

  function killServer() {
    const pids = host.serverPids().filter((pid) => !otherWindowsServers.includes(pid));
    assert.equal(pids.length, 1);
    process.kill(pids[0], 'SIGKILL');
  }

  it('restarts a server that was killed mid-call, and never repeats the call', async () => {
    const { panel } = editor;
    const command = 'echo ran >> runs.txt; echo $((6 * 7))nd line; sleep 600';
    host.model.play([{ text: 'Running it.', ...call('bash', { command }) }, { text: 'Back.' }]);
    await panel.send('run it');
    await panel.button('Allow').click();
    await panel.sees('42nd line');
    await panel.composer.fill('typed meanwhile');
    killServer();

    await panel.locator('.call.interrupted').waitFor();
    await editor.screenshot('after-crash');
    await panel.button('Retry').click();
    await panel.sees('Back.');
    await panel.sees('Running it.');
    await panel.draftIs('typed meanwhile');
    assert.equal(readFileSync(join(editor.folder, 'runs.txt'), 'utf8'), 'ran\n');
    assert.deepEqual(host.model.rejections, []);
  });

  it('gives up on a server that keeps dying, until asked to restart it', async () => {
    const { panel } = editor;
    await editor.run('Oxagen: Restart Server');
    for (const round of [1, 2, 3, 4]) {
      host.model.play([{ text: `Round ${round}`, stall: true }]);
      await panel.send('again');
      await panel.sees(`Round ${round}`);
      killServer();
    }
    await panel.sees('The Oxagen server keeps stopping.');
    await editor.page.locator('.notification-toast', { hasText: 'keeps stopping' }).waitFor();
    await editor.screenshot('server-down');

    await panel.button('Restart server').click();
    await panel.button('Retry').waitFor();
    host.model.play([{ text: 'Well again.' }]);
    await panel.send('once more');
    await panel.sees('Well again.');
  });

  it('rejoins a running turn when the view is reloaded', async () => {
    const { panel } = editor;
    host.model.play([call('bash', { command: 'touch asked' }), { text: 'Rejoined.' }]);
    await panel.send('ask me');
    await panel.approval.waitFor();
    await panel.composer.fill('not sent yet');
    await panel.locator('main').evaluate((main) => main.classList.add('before-reload'));
    await editor.run('Developer: Reload Webviews');
    await panel.locator('main:not(.before-reload)').waitFor();

    await panel.button('Allow').click();
    await panel.sees('Rejoined.');
    await panel.draftIs('not sent yet');
  });

  it('keeps the conversation, the draft and the mode when the window is reloaded', async () => {
    const { panel } = editor;
    host.model.play([
      { text: 'Asking.', ...call('bash', { command: 'touch asked' }) },
      { text: 'Resumed.' },
    ]);
    await panel.pickMode('Auto-edit');
    await panel.send('remember the number 7');
    await panel.approval.waitFor();
    await panel.composer.fill('a draft\nof two lines');
    await editor.reload();

    await panel.sees('Asking.');
    await panel.draftIs('a draft\nof two lines');
    await panel.button('Mode: Auto-edit').waitFor();
    await panel.button(/^(Continue|Retry)$/).click();
    await panel.sees('Resumed.');
    assert.match(host.model.requests.at(-1).raw, /remember the number 7/);
  });
});
