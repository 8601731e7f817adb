import assert from 'node:assert/strict';
import { useWindow } from './support/editor-window.ts';

describe('the extension’s page', () => {
  const editor = useWindow();

  it('says how to start, with no link or picture that leads nowhere', async () => {
    await editor.page.setViewportSize({ width: 1400, height: 1300 });
    await editor.run('View: Show Extensions');
    await editor.page.locator('.extension-list-item', { hasText: 'Oxagen' }).first().click();
    const readme = editor.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    await readme.getByText('Open the Oxagen view in the activity bar').waitFor();
    assert.equal(await readme.locator('img, a:not([href^="https:"], [href="#"])').count(), 0);
    assert.doesNotMatch(await readme.locator('body').innerText(), /npm |clone/);
    await editor.screenshotWindow('extension-page');
  });
});
