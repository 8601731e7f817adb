import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assertAccessible } from '../editor/support/accessibility.ts';
import { useWindow } from '../editor/support/editor-window.ts';
import { host } from '../editor/support/host.ts';
import { obtainWeights } from '../support/weights.ts';

const MINUTES = 60_000;

describe('a first run on this device', () => {
  const editor = useWindow({
    files: { 'notes.txt': 'The secret word is marmalade.\n' },
    hasKey: false,
  });

  it('asks before it downloads, can be cancelled, and then answers with no key', async function () {
    this.timeout(15 * MINUTES);
    const { panel, page } = editor;
    // Whichever model suits this machine, the hub serves the small one under its name.
    Object.assign(host.hub, {
      files: { 'model-Q4_K_M.gguf': readFileSync(await obtainWeights()) },
      stopsAt: 1e8,
    });
    await editor.openPanel();
    await panel.sees(/qwen.*about \d.*apache-2.0/);
    await editor.screenshot('three-doors');
    await assertAccessible(panel);

    const agree = async () => {
      await panel.button('Download…').click();
      await page.locator('.monaco-dialog-box', { hasText: '1.8 GB, licence apache-2.0' }).waitFor();
      await page.getByRole('button', { name: 'Download', exact: true }).click();
    };
    await agree();
    const progress = page.locator('.notification-toast', { hasText: /Downloading.*of 1.8 GB/ });
    await progress.waitFor({ timeout: 3 * MINUTES });
    await editor.screenshotWindow('downloading');
    await progress.getByRole('button', { name: 'Cancel' }).click();
    host.hub.stopsAt = undefined;
    await agree();
    await panel.button(/^Model: .*qwen/).waitFor({ timeout: 3 * MINUTES });
    assert.match(
      readFileSync(join(host.home, '.oxagen/settings.json'), 'utf8'),
      /"model": "on-device"/,
    );

    await panel.submit('Read notes.txt and tell me the secret word.');
    await panel.locator('.markdown', { hasText: 'marmalade' }).waitFor({ timeout: 8 * MINUTES });
    await panel.idle();
    await editor.screenshot('on-device');
  });

  it('lists the model, and removes it', async () => {
    await editor.run('Oxagen: Manage Models');
    await editor.page.locator('.quick-input-list', { hasText: 'In use' }).waitFor();
    await editor.screenshotWindow('manage-models');
    await editor.choose('In use');
    await editor.choose('Remove It');
    await editor.notification('Removed qwen');
    await editor.panel.sees('The on-device model has not been downloaded.');
    host.hub.files = {};
  });
});
