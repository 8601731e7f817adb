import assert from 'node:assert/strict';
import { writeFiles } from '../support/project.ts';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';

describe('a window with no folder', () => {
  const editor = useWindow();

  it('says so, keeps the draft and offers to open one', async () => {
    const { panel } = editor;
    await editor.openPanel();
    await panel.submit('hello');
    await panel.problem.getByText('No folder is open.').waitFor();
    await editor.screenshot('no-folder');
    await panel.button('Open a folder').click();
    await editor.page.locator('.quick-input-title', { hasText: 'Open Folder' }).waitFor();
    await panel.draftIs('hello');
  });
});

describe('a folder’s settings, in Restricted Mode', () => {
  const editor = useWindow({
    files: {
      '.oxagen/settings.json': '{\n  // Comments are fine.\n  "maxSteps": "many"\n}\n',
    },
    hasKey: false,
    settings: { 'security.workspace.trust.enabled': true },
  });

  it('underlines a mistake before the panel was ever opened', async () => {
    const { page } = editor;
    await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
    await page.locator('.explorer-folders-view').getByText('.oxagen').click();
    await page.locator('.explorer-folders-view').getByText('settings.json').click();
    await page.locator('.squiggly-error').waitFor();
    await page.locator('.statusbar-item', { hasText: 'JSON with Comments' }).waitFor();
    await editor.run('Problems: Focus on Problems View');
    const problems = page.locator('.markers-panel .marker-message-details-container');
    await problems.filter({ hasText: 'maxSteps' }).waitFor();
    assert.equal(await problems.count(), 1);
  });

  it('leads from the panel to the broken line', async () => {
    await editor.run('View: Close All Editors');
    await editor.openPanel();
    await editor.screenshot('broken-settings');
    await editor.panel.button('Open the file').click();
    await editor.page.locator('.statusbar-item', { hasText: 'Ln 3, Col 1' }).waitFor();
  });
});

describe('a folder that names a local model', () => {
  const editor = useWindow({ files: { '.oxagen/settings.json': {} }, hasKey: false });

  it('lists what needs trust, then chats with no stored key', async () => {
    const { panel } = editor;
    await editor.openPanel();
    const local = { baseUrl: `${host.model.url}/v1`, apiKey: host.model.key, models: ['tiny'] };
    const save = () =>
      writeFiles(editor.folder, { '.oxagen/settings.json': { providers: { local } } });
    // Nothing tells when VS Code's file watcher has started.
    const saving = setInterval(save, 500);
    const listed = panel.problem.getByRole('listitem').filter({ hasText: host.model.url });
    await listed.waitFor().finally(() => clearInterval(saving));
    await editor.screenshot('trust');
    await panel.button('Trust these settings').click();

    host.model.play([{ text: 'Served locally.' }]);
    await panel.button('Model: tiny').waitFor();
    await panel.send('hello');
    await panel.sees('Served locally.');
  });
});
