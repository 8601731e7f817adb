import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { call, writeFiles } from '../support/project.ts';
import { THEMES, useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';

const markdown = (frontmatter, body) => `---\n${frontmatter}\n---\n${body}\n`;
const lastRequest = () => host.model.requests.at(-1);

describe('agents, commands and lasting approvals in the panel', () => {
  const editor = useWindow({
    files: {
      '.oxagen/agents/reviewer.md': markdown(
        'description: Reviews a change and reports its faults, the worst first.\ntools: Read',
        'You are the strict reviewer.',
      ),
      '.oxagen/agents/helper.md': markdown('hidden: true', 'Help.'),
      '.oxagen/agents/faulty.md': markdown('maxSteps: lots', 'Fail.'),
      '.oxagen/commands/explain.md': markdown(
        'description: Explains a part of the code.\nargument-hint: "[topic]"',
        'Explain $ARGUMENTS. The answer is !`echo forty-two`.',
      ),
      '.claude/commands/export.md': markdown('description: Exports the data.', 'Export it.'),
    },
  });
  const exists = (name) => existsSync(join(editor.folder, name));
  before(() => editor.openPanel());
  beforeEach(() => editor.newConversation());

  it('completes a slash command by keyboard, and shows what it ran and sent', async () => {
    const { panel, page } = editor;
    await panel.composer.fill('/ex');
    await panel.option(/explain \[topic\].*a part of the code.*\.oxagen\/commands/).waitFor();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await panel.draftIs('/export ');

    await panel.composer.fill('/explain');
    await page.keyboard.press('Enter');
    await panel.draftIs('/explain ');
    await panel.sees('[topic]');
    host.model.play([{ text: 'Explained.' }]);
    await page.keyboard.type('totals\n');
    await panel.sees('Explained.');
    assert.deepEqual(await panel.locator('.user-message').allTextContents(), ['/explain totals']);
    assert.match(lastRequest().raw, /Explain totals\. The answer is forty-two/);
    await panel.locator('.call.ok', { hasText: 'echo forty-two' }).waitFor();
    await panel
      .locator('.rows')
      .getByText(/^Sandbox off/)
      .waitFor();
    await panel.button('Context from /explain').click();
    await panel.sees('Explain totals.');
    await editor.screenshot('context');
  });

  it('lists a command as soon as its file exists, in the project or the user’s folder', async () => {
    const { panel, page } = editor;
    await panel.composer.fill('/');
    writeFiles(editor.folder, { '.oxagen/commands/fresh.md': 'Do something new.' });
    await panel.option('/fresh').waitFor();
    writeFiles(host.home, { '.config/oxagen/commands/mine.md': 'Do my thing.' });
    await panel.option(/\/mine.*~\/\.config/).waitFor();
    await page.keyboard.press('Escape');
    await panel.option('/fresh').waitFor({ state: 'detached' });
    await panel.composer.fill('');
  });

  it('runs the picked agent, leaves out a hidden one and leads to a broken one', async () => {
    const { panel } = editor;
    await panel.button('Agent: Default').click();
    await panel.option('reviewer').waitFor();
    assert.equal(await panel.option('helper').count(), 0);
    await panel.option(/faulty \.oxagen\/agents\/faulty.md:2: .*maxSteps/).click();
    await editor.isAt('faulty.md', 1);

    await panel.pick('Agent', 'reviewer');
    await panel.button('Agent: reviewer').waitFor();
    host.model.play([{ text: 'Reviewed.' }]);
    await panel.send('look');
    await panel.sees('Reviewed.');
    assert.match(lastRequest().raw, /You are the strict reviewer/);
    assert.ok(!lastRequest().tools.includes('bash'));
  });

  const touch = (name) => call('bash', { command: `touch ${name}` });

  it('saves an edited rule for always, and does not ask again', async () => {
    const { panel } = editor;
    host.model.play([touch('log-1'), { text: 'One.' }, touch('log-2'), { text: 'Two.' }]);
    await panel.send('first');
    await panel.approval.getByRole('radio', { name: 'Always' }).check();
    const rules = panel.approval.getByRole('textbox');
    assert.match(await rules.inputValue(), /^Bash\(touch log-1\)/);
    await rules.fill('Bash(touch log-*');
    await panel.button('Allow').click();
    await panel.problem.getByText('is not a rule').waitFor();
    assert.ok(!exists('log-1'));

    await rules.fill('Bash(touch log-*)');
    await panel.button('Allow').click();
    await panel.sees('One.');
    await panel.sees('Allowed from now on: Bash(touch log-*)');
    const saved = JSON.parse(editor.read('.oxagen/settings.local.json'));
    assert.deepEqual(saved, { permissions: { allow: ['Bash(touch log-*)'] } });

    await editor.newConversation();
    await panel.send('second');
    await panel.sees('Two.');
    assert.ok(exists('log-2'));
  });

  it('keeps a rule for one conversation only, and offers none that can’t be written', async () => {
    const { panel } = editor;
    host.model.play([touch('note'), touch('note'), { text: 'Twice.' }]);
    await panel.send('first');
    await panel.approval.getByRole('radio', { name: 'This conversation' }).check();
    await panel.button('Allow').click();
    await panel.sees('Twice.');

    await editor.newConversation();
    host.model.play([touch('note'), call('bash', { command: '$(cat note)' }), { text: 'Left.' }]);
    await panel.send('second');
    await panel.button('Deny').click();
    await panel.approval.getByText('$(cat note)').first().waitFor();
    assert.equal(await panel.approval.getByRole('radio').count(), 0);
    await panel.button('Deny').click();
    await panel.sees('Left.');
  });

  it('draws the new parts in each theme and width', async () => {
    const { panel, page } = editor;
    host.model.play([
      touch('a'),
      call('bash', { command: 'npm run lint && git commit -m "Tidy"' }),
    ]);
    await panel.send('/explain the build');
    await panel.approval.getByRole('radio', { name: 'This conversation' }).check();
    await panel.button('Allow').click();
    await panel.approval.getByText('npm run lint').first().waitFor();
    await panel.approval.getByRole('radio', { name: 'Always' }).check();
    for (const theme of Object.keys(THEMES)) {
      await editor.setTheme(theme);
      for (const width of [280, 600]) {
        await editor.setPanelWidth(width);
        await editor.screenshot(`always-${theme}-${width}`);
        await panel.composer.fill('/');
        await editor.screenshot(`slash-${theme}-${width}`);
        await panel.composer.fill('/explain ');
        for (const picker of ['Agent', 'Sandbox']) {
          await panel.button(new RegExp(`^${picker}:`)).click();
          await editor.screenshot(`${picker.toLowerCase()}-${theme}-${width}`);
          const overflow = await panel
            .locator('.menu')
            .evaluate((menu) => menu.getBoundingClientRect().right - innerWidth);
          assert.ok(overflow <= 0);
          await page.keyboard.press('Escape');
        }
      }
    }
    await panel.composer.fill('');
    await panel.button('Stop (Esc)').click();
    await panel.idle();
  });

  it('sets the sandbox in the user’s settings, and takes the setting back', async () => {
    const { panel } = editor;
    const saved = () => JSON.parse(readFileSync(join(host.home, '.oxagen/settings.json'), 'utf8'));
    await panel.pick('Sandbox', 'Sandbox every command');
    await panel.button('Sandbox: on').waitFor();
    assert.equal(saved().sandbox.enabled, true);
    await panel.pick('Sandbox', 'Only unattended runs');
    await panel.button('Sandbox: off').waitFor();
    assert.equal(saved().sandbox?.enabled, undefined);
  });
});
