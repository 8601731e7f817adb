import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../support/project.ts';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';

const SETTINGS = `{
  // Shared with the team.
  "maxSteps": 40,
  "permissions": {
    "deny": [
      "Read(secrets/**)",
      "Bash(git push *)"
    ]
  }
}
`;

describe('the configuration commands', () => {
  let otherWindowsServers = [];
  before(() => {
    otherWindowsServers = host.serverPids();
  });
  const editor = useWindow({
    files: { '.oxagen/settings.json': SETTINGS, 'README.md': '# Cart\n', 'data.json': '{ 1 }' },
  });
  afterEach(() => editor.run('Notifications: Clear All Notifications'));

  it('starts no server for files that are not configuration', async () => {
    await editor.openFile('README.md');
    await editor.openFile('data.json');
    await editor.page.locator('.squiggly-error').first().waitFor();
    await editor.run('Oxagen: Remove API Key');
    await editor.notification('Oxagen has no key');
    const started = host.serverPids().filter((pid) => !otherWindowsServers.includes(pid));
    assert.deepEqual(started, []);
  });

  it('shows the effective settings, keeps them current and links to each origin', async () => {
    const { page } = editor;
    await editor.run('Oxagen: Show Effective Settings');
    await editor.line(/"maxSteps":\s40,.*project\s\.oxagen\/settings.json:3/).waitFor();
    writeFiles(editor.folder, {
      '.oxagen/settings.local.json': { maxSteps: 7, token: 'dummy-token-0123456789' },
    });
    await editor.line(/"maxSteps":\s7,.*local/).waitFor();
    await editor.line(/"token":\s"\*+"/).waitFor();
    const link = editor.line('git push').locator('.detected-link');
    await link.waitFor();
    await editor.screenshotWindow('effective-settings');
    // The editor redraws the line under the pointer, which a checked click would wait out.
    await link.click({ force: true, modifiers: ['ControlOrMeta'] });
    await editor.isAt('settings.json', 7);
    await page.locator('.statusbar-item', { hasText: 'JSON with Comments' }).waitFor();
  });

  it('sets a setting without touching the rest, and says when it is overridden', async () => {
    await editor.run('Oxagen: Set a Setting');
    await editor.page.getByPlaceholder('Which setting?').waitFor();
    await editor.screenshotWindow('set-a-setting');
    await editor.answer('Which setting?', 'maxSteps');
    await editor.answer('The value', '55');
    await editor.choose('Everyone who works on it');
    await editor.notification(/Saved maxSteps, but local \(\.oxagen\/settings.local.json:2\)/);
    assert.equal(editor.read('.oxagen/settings.json'), SETTINGS.replace('40', '55'));
  });

  it('stores a key in config.json without showing it', async () => {
    await editor.run('Oxagen: Set a Default or Key');
    await editor.answer('Which setting?', 'openaiKey');
    await editor.page.locator('.quick-input-widget input[type="password"]').waitFor();
    await editor.answer('The value', 'dummy-openai-key');
    await editor.notification('Saved openaiKey.');
    const stored = readFileSync(join(host.home, '.config/oxagen/config.json'), 'utf8');
    assert.equal(JSON.parse(stored).openaiKey, 'dummy-openai-key');
  });

  it('lists the settings files, and creates one only where there is none', async () => {
    await editor.run('Oxagen: Initialise Settings');
    await editor.choose('Everyone who works on it');
    const refusal = await editor.notification('already exists');
    await refusal.getByText(/^\.oxagen\/settings.json already/).waitFor();

    await editor.run('Oxagen: Open Settings File');
    await editor.page.getByText('project · in use').waitFor();
    await editor.screenshotWindow('settings-files');
    await editor.choose('not created yet');
    await editor.line('The editor completes every key').waitFor();
  });

  it('checks a command and leads to the rule that denies it', async () => {
    await editor.run('Oxagen: Check a Command or Path');
    await editor.choose('Run a command');
    await editor.answer('The command', 'env A=1 git -C . push origin');
    const verdict = await editor.notification(/Denied\..*Bash\(git push \*\)/);
    await editor.screenshotWindow('check-a-command');
    await verdict.getByRole('button', { name: 'Go to the Rule' }).click();
    await editor.isAt('settings.json', 7);
  });

  it('says so when there is nothing to undo', async () => {
    await editor.run('Oxagen: Undo All Changes');
    await editor.notification('No changes await review.');
  });

  it('creates each kind of definition, and lists it', async () => {
    for (const kind of ['Agent', 'Command', 'Rule', 'Skill']) {
      await editor.run(`Oxagen: New ${kind}`);
      await editor.answer('Its name', `my ${kind}`);
      await editor.page.locator('.quick-input-message', { hasText: 'up to 64 letters' }).waitFor();
      await editor.answer('Its name', `my-${kind}`);
      await editor.choose('Everyone who works on it');
      await editor.line(`What this ${kind.toLowerCase()}`).waitFor();
      await editor.run('View: Close All Editors');
      await editor.run(`Oxagen: List ${kind}s`);
      await editor.choose(`my-${kind}`);
      await editor.line(`What this ${kind.toLowerCase()}`).waitFor();
    }
  });
});
