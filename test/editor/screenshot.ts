// `npm run screenshot` makes the README's picture, in a real VS Code with a scripted model.

import { FAILING_PROJECT, FIX_REQUEST, FIX_STEPS } from '../support/project.ts';
import { EditorWindow } from './support/editor-window.ts';
import { host, startHost, stopHost } from './support/host.ts';

await startHost();
try {
  const editor = new EditorWindow();
  await editor.open({
    files: FAILING_PROJECT,
    settings: { 'editor.minimap.enabled': false, 'breadcrumbs.enabled': false },
  });
  const { panel, page } = editor;
  await editor.openFile('src/total.js');
  await editor.openPanel();
  await editor.setPanelWidth(420);
  await panel.pickMode('Auto-edit');
  host.model.play(FIX_STEPS);
  await panel.send(FIX_REQUEST);
  await panel.button('Allow').click();
  await panel.sees('The test passes now.');
  await page.locator('.codelens-decoration', { hasText: 'Keep' }).first().waitFor();
  await page.mouse.move(900, 600);
  await panel.drawn();
  const { y } = await page.locator('.part.sidebar').boundingBox();
  const { width, height } = page.viewportSize();
  await page.screenshot({ path: 'docs/panel.png', clip: { x: 0, y, width, height: height - y } });
} finally {
  await stopHost();
}
