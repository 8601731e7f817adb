import assert from 'node:assert/strict';
import { call } from '../support/project.ts';
import { unreachedByKeyboard } from './support/accessibility.ts';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';

describe('with the keyboard alone', () => {
  const editor = useWindow({ files: { 'a.txt': 'one\n' } });
  const press = async (...keys) => {
    for (const key of keys) await editor.page.keyboard.press(key);
  };
  const composerHasFocus = () =>
    editor.panel.until(() => document.hasFocus() && document.activeElement.tagName === 'TEXTAREA');
  async function enter(text) {
    await composerHasFocus();
    await editor.page.keyboard.type(text);
    await press('Enter');
  }
  /** Presses Shift+Tab until the element has the focus. */
  async function reach(locator) {
    await locator.waitFor();
    for (let presses = 0; presses < 30; presses++) {
      if (await locator.evaluate((element) => element.matches(':focus'))) return;
      await press('Shift+Tab');
    }
    assert.fail('Shift+Tab does not lead there.');
  }

  it('moves between the editor and the composer with one shortcut', async () => {
    await editor.openFile('a.txt');
    await press('Control+K', 'Control+G');
    await editor.panel.ready();
    await composerHasFocus();
    await press('Control+K', 'Control+G');
    await editor.isAt('a.txt', 1);
    await press('Control+K', 'Control+G');
    await composerHasFocus();
  });

  it('approves an edit, and lets go of the output while it is read', async () => {
    const { panel } = editor;
    const edit = call('edit_file', { path: 'a.txt', old_string: 'one', new_string: 'two' });
    host.model.play([edit, { text: `${'A line.\n\n'.repeat(80)}Last.`, stall: true }]);
    await enter('change it');
    await reach(panel.button('Allow'));
    await press('Enter');
    await panel.sees('Last.');
    assert.equal(editor.read('a.txt'), 'two\n');

    await panel.composer.focus();
    for (const [up, down] of [
      ['PageUp', 'PageDown'],
      ['Control+u', 'Control+d'],
      ['Home', 'End'],
    ]) {
      await press(up);
      await panel.button('Jump to the end').waitFor();
      await press(down);
      await panel.button('Jump to the end').waitFor({ state: 'detached' });
    }

    await reach(panel.locator('.viewport'));
    await press('PageUp');
    await panel.button('Jump to the end').waitFor();
    await press('Escape');
    await panel.idle();
  });

  it('reaches every control of the chat, and shows which has the focus', async () => {
    assert.deepEqual(await unreachedByKeyboard(editor), []);
    await reach(editor.panel.button(/^Mode:/));
    await press('Enter', 'ArrowDown', 'Enter');
    await editor.panel.button('Mode: Auto-edit').waitFor();
    await composerHasFocus();
  });

  it('runs /diff and /config, and reaches every control of the settings and the history', async () => {
    await editor.run('Oxagen: Open Chat');
    await enter('/diff ');
    await editor.page.locator('.multiDiffEntry', { hasText: 'a.txt' }).waitFor();
    await editor.run('Oxagen: Open Chat');
    await enter('/config ');
    await editor.panel.frame.getByLabel('Save changes for').waitFor();
    await editor.panel.locator('label', { hasText: 'Allow without asking' }).waitFor();
    assert.deepEqual(await unreachedByKeyboard(editor), []);
    await editor.run('Oxagen: Show History');
    await editor.panel.locator('.history-item').waitFor();
    assert.deepEqual(await unreachedByKeyboard(editor), []);
  });
});
