import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { call } from '../support/project.ts';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';

describe('a workspace with two roots', () => {
  const editor = useWindow({
    roots: ['api', 'web'],
    files: {
      'api/.oxagen/settings.json': { permissions: { deny: ['Bash(touch *)'] } },
      'api/server.txt': '',
      'web/.oxagen/settings.json': { permissions: { allow: ['Bash(touch *)'] } },
      'web/page.txt': '',
    },
  });
  before(() => editor.openPanel());
  const exists = (name) => existsSync(join(editor.folder, name));
  async function tryToTouch(message) {
    host.model.play([call('bash', { command: 'touch made' }), { text: 'Tried.' }]);
    await editor.panel.send(message);
    await editor.panel.sees('Tried.');
  }

  it('starts a conversation in the active editor’s root, and keeps it there', async () => {
    const { panel } = editor;
    await panel.button('Folder: api').waitFor();
    await editor.openFile('web/page.txt');
    await panel.button('Folder: web').waitFor();
    await tryToTouch('in the web root');
    assert.ok(exists('web/made'));

    await editor.openFile('api/server.txt');
    await panel.locator('.folder.fixed', { hasText: 'web' }).waitFor();
    assert.equal(await panel.button(/^Folder:/).count(), 0);
  });

  it('applies the rules of the root that was picked', async () => {
    const { panel } = editor;
    await editor.openFile('web/page.txt');
    await editor.newConversation();
    await editor.setPanelWidth(280);
    await panel.button('Folder: web').click();
    await editor.screenshot('folder-picker');
    await panel.option(/^api/).click();
    await panel.button('Folder: api').waitFor();
    await tryToTouch('in the api root');
    await panel.locator('.call.refused').waitFor();
    await editor.screenshot('two-roots');
    assert.ok(!exists('api/made'));
  });

  it('reopens a past conversation in its own root', async () => {
    await editor.run('Oxagen: Open Past Conversation');
    await editor.choose('in the web root');
    await editor.panel.locator('.call.ok').waitFor();
    await editor.panel.locator('.folder.fixed', { hasText: 'web' }).waitFor();
  });

  it('asks which root a command is about', async () => {
    for (const [root, verdict] of [
      ['api', 'Denied.'],
      ['web', 'Allowed.'],
    ]) {
      await editor.run('Oxagen: Check a Command or Path');
      await editor.choose(join(editor.folder, root));
      await editor.choose('Run a command');
      await editor.answer('The command', 'touch x');
      await editor.notification(verdict);
    }
  });
});
