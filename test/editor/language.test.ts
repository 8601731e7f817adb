import assert from 'node:assert/strict';
import { call, writeFiles } from '../support/project.ts';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';

const lines = (...all) => `${all.join('\n')}\n`;

describe('configuration files in the editor, in Restricted Mode', () => {
  const editor = useWindow({
    files: {
      '.oxagen/agents/reviewer.md': lines('---', 'descriptoin: Reviews.', '', '---', ''),
      '.oxagen/settings.json': lines('{', '  "maxStesp": 30,', '  "effort": ""', '}'),
      '.oxagen/skills/deploy/SKILL.md': lines('---', 'description: Deploys.', '', '---', 'Go.'),
      '.neoism/config.json': lines('{', '  // Fine here.', '  "agent" {}', '}'),
      'AGENTS.md': lines('@include docs/style.md'),
    },
    settings: { 'security.workspace.trust.enabled': true },
  });
  const suggestion = (text) =>
    editor.page.locator('.suggest-widget .monaco-list-row', { hasText: text }).first();
  const problems = (text) =>
    editor.page.locator('.markers-panel .marker-message-details-container', { hasText: text });
  const squiggle = () => editor.page.locator('.squiggly-error, .squiggly-warning').first();

  async function hoverSays(text) {
    await editor.run('Show or Focus Hover');
    await editor.page.locator('.monaco-hover', { hasText: text }).first().waitFor();
  }

  async function quickFix(title) {
    await editor.page.locator('.editor-instance [class*="lightbulb-"]').first().waitFor();
    await editor.page.keyboard.press('ControlOrMeta+.');
    await editor.page.locator('.action-widget .monaco-list-row', { hasText: title }).waitFor();
    await editor.page.keyboard.press('Enter');
  }

  it('underlines, fixes, describes and completes in frontmatter', async () => {
    const { keyboard } = editor.page;
    await editor.openFile('.oxagen/agents/reviewer.md', '2:3');
    await squiggle().waitFor();
    await quickFix('description');
    await editor.line('description: Reviews.').waitFor();
    await squiggle().waitFor({ state: 'detached' });
    await editor.openFile('.oxagen/agents/reviewer.md', '2:3');
    await hoverSays('What it is for');
    await keyboard.press('Escape');

    await editor.openFile('.oxagen/agents/reviewer.md', '3');
    await keyboard.type('too');
    await suggestion('tools').waitFor();
    await editor.screenshotWindow('frontmatter-completion');
    await keyboard.press('Enter');
    await editor.line(/^tools:/).waitFor();
    await keyboard.type('Gr');
    await suggestion('Grep').waitFor();
    await keyboard.press('Enter');
    await editor.line(/^tools:\sGrep/).waitFor();
  });

  it('completes as a skill is typed', async () => {
    await editor.openFile('.oxagen/skills/deploy/SKILL.md', '3');
    // As VS Code's own "Skill", it would be checked by rules that aren't ours.
    await editor.page.locator('.statusbar-item', { hasText: 'Markdown' }).waitFor();
    await editor.page.keyboard.type('arg');
    await suggestion('argument-hint').waitFor();
    await editor.page.keyboard.press('Enter');
    await editor.line(/^argument-hint:/).waitFor();
  });

  it('underlines, fixes, describes and completes in JSON', async () => {
    const { keyboard } = editor.page;
    await editor.openFile('.oxagen/settings.json', '3:14');
    await squiggle().waitFor();
    await keyboard.type('hi');
    await suggestion('high').waitFor();
    await keyboard.press('Enter');
    await editor.line(/"effort":\s"high"$/).waitFor();

    await editor.openFile('.oxagen/settings.json', '2:6');
    await quickFix('maxSteps');
    await editor.line('"maxSteps": 30').waitFor();
    await squiggle().waitFor({ state: 'detached' });
    await editor.openFile('.oxagen/settings.json', '2:6');
    await hoverSays('A turn stops after');
    await editor.screenshotWindow('json-hover');
    await editor.run('File: Save All Files');
  });

  it('validates closed files, and shows a syntax error once when its file is opened', async () => {
    await editor.run('Oxagen: Validate Configuration');
    // The five above, and the user's config.json.
    await editor.notification(/problems in 6 configuration files/);
    await problems(/oxagen.*syntax/).waitFor();
    await editor.openFile('.neoism/config.json', '3');
    await problems('Colon expected').waitFor();
    await problems(/oxagen.*syntax/).waitFor({ state: 'detached' });
    assert.equal(await problems('Comments are not permitted').count(), 0);
    await editor.screenshotWindow('validate');
  });

  it('drops a missing include’s problem once the file is there', async () => {
    await editor.openFile('AGENTS.md');
    await problems('docs/style.md').waitFor();
    writeFiles(editor.folder, { 'docs/style.md': 'Be brief.' });
    await problems('docs/style.md').waitFor({ state: 'detached' });
  });
});

describe('the lens on a rule', () => {
  const editor = useWindow({
    files: {
      '.oxagen/settings.json': lines('{', '"permissions": { "deny": [', '"Bash(touch *)"', ']}}'),
    },
  });

  it('lists the recorded calls, and opens the conversation of one', async () => {
    const { panel, page } = editor;
    await editor.openPanel();
    host.model.play([call('bash', { command: 'touch $(date)' }), { text: 'It was refused.' }]);
    await panel.send('make it');
    await panel.sees('It was refused.');
    await editor.newConversation();

    await editor.openFile('.oxagen/settings.json');
    await page.locator('.codelens-decoration a', { hasText: /denied\s1\sof\s1/ }).click();
    await page.getByPlaceholder('Bash(touch *)').waitFor();
    await editor.screenshotWindow('rule-calls');
    await editor.choose('Run touch $(date)');
    await panel.sees('It was refused.');
  });
});
