import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { verdict } from '../support/engine.ts';
import { DONE, write } from '../support/fleet.ts';
import { APPROVED } from '../support/loops.ts';
import { writeFiles } from '../support/project.ts';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';

describe('loops in the panel', () => {
  const editor = useWindow({ files: { 'README.md': '# Cart\n' } });
  const has = (name) => existsSync(join(editor.folder, name));
  before(() => editor.openPanel());

  async function fromPalette(title, prompt, text) {
    await editor.run(title);
    await editor.page.locator('.quick-input-message', { hasText: prompt }).waitFor();
    await editor.page.keyboard.type(text);
    await editor.page.keyboard.press('Enter');
  }

  it('plans by consensus, and starts a Ralph loop from the result', async () => {
    const { panel } = editor;
    host.model.play([...APPROVED, write('x.txt', 'x'), DONE]);
    host.model.playAside([verdict(true)]);
    await fromPalette('Oxagen: Plan by Consensus...', 'be planned', 'add a file');
    await panel.button(/^Ralph loop$/).waitFor();
    await editor.screenshot('loops-plan');
    assert.ok(!has('.oxagen'));
    await panel.button(/^Ralph loop$/).click();
    await panel.sees('1 of 1 stories');
    await panel.idle();
    assert.ok(has('x.txt'));
  });

  it('has the stories confirmed once, before anything is written', async () => {
    const { panel } = editor;
    await editor.newConversation();
    const stories = [{ id: 'US-001', title: 'Add y', acceptanceCriteria: ['y.txt exists'] }];
    host.model.play([{ text: JSON.stringify({ stories }) }, write('y.txt', 'y'), DONE]);
    host.model.playAside([verdict(true)]);
    await fromPalette('Oxagen: Start or Resume a Ralph Loop...', 'the loop do', 'add another');
    await panel.button(/^Run$/).waitFor();
    await editor.screenshot('loops-confirm');
    assert.ok(!has('.oxagen/prd.1.json'));
    await panel.button(/^Run$/).click();
    await panel.sees('US-001 passes');
    await panel.idle();
    await editor.screenshot('loops-done');
    assert.ok(has('y.txt') && has('.oxagen/prd.1.json'));
  });

  it('marks what is wrong in a PRD', async () => {
    const stories = [{ id: 'A', title: 'No criteria', acceptanceCriteria: [] }];
    writeFiles(editor.folder, { '.oculus/prd.json': { stories } });
    await editor.openFile('.oculus/prd.json');
    await editor.page.locator('.squiggly-error').first().waitFor();
  });
});
