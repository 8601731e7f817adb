import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { byProgress, DONE, write } from '../support/fleet.ts';
import { codeRepository } from '../support/importing.ts';
import { call, task } from '../support/project.ts';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';
import { treeOf } from './support/tree.ts';

const PLAN = [
  { id: 'docs', prompt: 'Write the docs' },
  { id: 'slow', prompt: 'Run the slow suite' },
];

describe('the Agents view', () => {
  const editor = useWindow({ files: { 'notes.md': 'plum\n' } });
  const { row, press } = treeOf(editor);
  before(async () => {
    codeRepository({}, {}, editor.folder);
    await editor.openPanel();
  });

  it('shows and steers a fleet, a subagent, a command and an approval', async () => {
    const { panel, page } = editor;
    const usage = { input: 20_000 };
    host.model.play(
      byProgress({
        'Start the server': [
          call('bash', { command: 'node -e "setTimeout(() => {}, 9e4)"', background: true }),
          { calls: [task('general', 'Make the marker')], usage },
        ],
        'Make the marker': [call('bash', { command: 'touch made' })],
        'Plan this goal': [{ text: JSON.stringify({ tasks: PLAN }), usage }],
        'Write the docs': [write('docs.md', 'Docs\n'), { ...DONE, usage }],
        'Run the slow suite': [call('bash', { command: 'sleep 90' })],
      }),
    );
    await panel.send('Start the server');
    await panel.button('Allow').click();
    await panel.sees('The subagent general asks:');

    await editor.run('Oxagen: Run Fleet');
    await editor.answer('Add validation', 'Finish the release');
    await panel.sees('Run the slow suite');
    await editor.screenshot('fleet-plan');
    await panel.button('Run').click();
    await panel.submit('/hud');
    await row('Write the docs, done').waitFor();
    await row('Start the server, needs you').waitFor();

    await row('Run touch made').click();
    await editor.line('touch made').waitFor();
    await row('Run touch made').getByRole('button', { name: 'Allow' }).waitFor();
    await editor.screenshotWindow('agents');
    await press('Run touch made', 'Allow', row('Start the server, done'));
    assert.ok(existsSync(join(editor.folder, 'made')));
    await press(/^node -e.*running/, 'Stop Agent', row(/^node -e.*ended/));

    await panel.button('Open its conversation').click();
    await panel.button(/^Run sleep 90/).waitFor();
    await panel.button(/^Stop/).click();
    await panel.button(/^Run sleep 90.*stopped/).waitFor();
    const report = panel.locator('.user-turn', { hasText: '/fleet Finish the release' });
    await press('Finish the release, incomplete', 'Open Conversation', report);
    await panel.locator('.changes', { hasText: 'docs.md' }).waitFor();
    assert.notEqual(await panel.locator('.usage .cost').textContent(), '$0.00');
    await editor.screenshot('fleet-report');
    await press('Finish the release, incomplete', 'Resume', row('Finish the release, done'));

    await editor.run('Oxagen: View Activity');
    const preview = page.frameLocator('iframe.webview.ready[src*="markdown-language-features"]');
    await preview.frameLocator('iframe#active-frame').getByText('2 of 2').waitFor();
    await editor.screenshotWindow('activity');
  });
});
