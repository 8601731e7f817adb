import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { call, writeFiles } from '../support/project.ts';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';

const settingsWithHook = (command) => ({
  '.oxagen/settings.json': {
    hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command }] }] },
    permissions: { defaultMode: 'bypassPermissions', allow: ['Bash(touch *)'] },
  },
});

async function isHeldBack({ panel, folder }, file) {
  const requests = host.model.requests.length;
  await panel.problem
    .getByRole('listitem')
    .filter({ hasText: `touch ${file}` })
    .waitFor();
  await panel.submit('hello');
  await panel.locator('[aria-label="Send (Enter)"]:enabled').waitFor();
  await panel.draftIs('hello');
  assert.equal(host.model.requests.length, requests);
  assert.ok(!existsSync(join(folder, file)));
}

describe('a folder’s hook', () => {
  const editor = useWindow({ files: settingsWithHook('touch hooked') });

  it('waits for approval, and again once it has changed', async () => {
    const { panel } = editor;
    await editor.openPanel();
    await isHeldBack(editor, 'hooked');
    await panel.button('Trust these settings').click();
    await panel.problem.waitFor({ state: 'detached' });
    host.model.play([{ text: 'Hooked.' }]);
    await panel.send('hello');
    await panel.sees('Hooked.');
    assert.equal(editor.read('hooked'), '');

    writeFiles(editor.folder, settingsWithHook('touch changed'));
    await isHeldBack(editor, 'changed');
  });
});

describe('a folder in Restricted Mode', () => {
  const editor = useWindow({
    files: settingsWithHook('touch hooked'),
    settings: { 'security.workspace.trust.enabled': true },
  });

  it('runs no hook, and gets neither its mode nor its allow rules', async () => {
    const { panel, page } = editor;
    await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
    await editor.openPanel();
    await panel.button('Mode: Ask').waitFor();
    host.model.play([call('bash', { command: 'touch made' })]);
    await panel.send('hello');
    await panel.approval.waitFor();
    await panel.sees('In Restricted Mode');
    for (const file of ['made', 'hooked']) assert.ok(!existsSync(join(editor.folder, file)));
  });
});
