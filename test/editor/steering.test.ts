import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { call, cleanEnvironment, scratchFolder, writeFiles } from '../support/project.ts';
import { assertAccessible } from './support/accessibility.ts';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';
import { IN_EDITOR, Panel } from './support/panel.ts';

const CURSOR_RULE = 'Always write prices in whole cents, as in <b>1999</b>.';

const FILES = {
  'AGENTS.md': '# Style\n\n- Always use tabs.\n- Run `npm test` before each commit.\n',
  '.windsurfrules': '- Never use tabs.\n- Prefer small functions.\n',
  '.cursor/rules/prices.mdc': `---\nalwaysApply: true\n---\n${CURSOR_RULE}\n`,
  '.cursor/mcp.json': { mcpServers: { docs: { url: 'http://127.0.0.1:9/mcp?team=cart' } } },
  '.claude/agents/critic.md':
    '---\ndescription: Reviews a diff.\ntools: Read, Grep\n---\nFind faults.\n',
  'CLAUDE.local.md': '- Answer briefly.\n',
  'opencode.json': { permission: { bash: { 'touch *': 'deny', 'ls *': 'allow' } } },
  'examples/demo/GEMINI.md': '- Keep the demo short.\n',
};

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
const git = (cwd, ...args) =>
  execFileSync('git', [...IDENTITY, ...args], {
    cwd,
    env: cleanEnvironment(host.home),
    encoding: 'utf8',
  });

describe('import and steering in the editor', () => {
  const editor = useWindow({ files: FILES });
  const steeringRepository = scratchFolder();
  let view = editor.panel;
  const sees = (text) => view.frame.getByText(text).first().waitFor();
  const tab = (name) => view.frame.getByRole('tab', { name });
  const checkbox = (name) => view.frame.getByRole('checkbox', { name });
  function commit(files) {
    writeFiles(editor.folder, files);
    git(editor.folder, 'add', '--all', '--', ':!CLAUDE.local.md');
    git(editor.folder, 'commit', '--quiet', '--message=Change');
  }
  async function check(name) {
    await view.ready();
    await assertAccessible(view, 'editor');
    await editor.screenshotWindow(`steering-${name}`);
  }

  before(async () => {
    git(steeringRepository, 'init', '--quiet', '--bare', '--initial-branch=main');
    writeFiles(host.home, { '.oxagen/settings.json': { steeringRepository } });
    git(editor.folder, 'init', '--quiet', '--initial-branch=main');
    commit({});
    view = new Panel(editor.page, IN_EDITOR);
    await editor.openPanel();
  });

  it('is offered, needs a choice on a conflict, and keeps it through a new scan', async () => {
    const offer = await editor.notification('only after an import');
    await offer.getByRole('button', { name: 'Review and Import' }).click();
    await checkbox('Import examples/demo/GEMINI.md').waitFor();
    await checkbox('Import examples/demo/GEMINI.md').press('Space');
    await view
      .locator('.file:has(:checked)', { hasText: 'GEMINI.md' })
      .getByText('1 item')
      .waitFor();
    await view.button('opencode.json').press('Enter');
    await sees('touch *');
    await check('policies');

    await view.locator('vscode-button[disabled]', { hasText: 'Open steering PR' }).waitFor();
    await view.button('1 conflict needs your choice').click();
    await view.frame.getByRole('radio', { name: 'Replace it with this' }).check();
    await view.button(/^Edit/).click();
    await view.frame.getByRole('textbox', { name: /^Text/ }).fill('Never use tabs, even in Go.');

    commit({ 'examples/demo/GEMINI.md': '- Keep the demo very short.\n' });
    await view.button('Open steering PR').click();
    await view.button('Scan again').waitFor();
    await check('stale');
    await sees('8 items from 7 files');
    await view.button('Scan again').click();
    await view.problem.waitFor({ state: 'detached' });
    await view.ready();
    await view.button('Open steering PR').click();
    await view.button('Merge').waitFor();
    await sees('No records yet');
    await check('proposed');
  });

  it('shows the branch as a diff, and merges it', async () => {
    await view.button('Review').click();
    await editor.page.locator('.multiDiffEntry .view-line').first().waitFor();
    await editor.screenshotWindow('steering-diff');
    await editor.run('Oxagen: Open Steering');
    await view.button('Merge').click();
    await sees(CURSOR_RULE);
    await sees('Never use tabs, even in Go.');
    assert.equal(await view.frame.getByText('Always use tabs').count(), 0);
    await sees('the cleanup branch');
    await check('records');
  });

  it('gives the next turn the records, and blocks what an imported rule denies', async () => {
    const { panel } = editor;
    host.model.play([call('bash', { command: 'touch made.txt' }), { text: 'That was refused.' }]);
    await panel.send('Make a file');
    await panel.sees('That was refused.');
    const { raw, results } = host.model.requests.at(-1);
    assert.ok(raw.includes(CURSOR_RULE));
    assert.match(results[0], /touch \*/);
    assert.ok(!existsSync(join(editor.folder, 'made.txt')));
  });

  it('lists skills and memories, and saves a skill from the run', async () => {
    await editor.setTheme('light');
    await tab('Records').press('ArrowRight');
    await sees('Imported subagent');
    await check('skills');
    await view.button('Save from a run').click();
    await editor.choose('Make a file');
    await sees('When to use it');
    await check('skill-form');
    await view.button('Open steering PR').click();
    await sees('Add the skill make-a-file');
    await tab('Memories').click();
    await view.button(/^Promote: .*Answer briefly/).click();
    await check('memories');
  });

  it('cleans up on a branch, and notices when the default branch moves', async () => {
    const cleanupBranch = () =>
      git(editor.folder, 'branch', '--list', 'oxagen/*', '--format=%(refname:short)').trim();
    git(editor.folder, 'branch', '--delete', '--force', cleanupBranch());
    await tab('Repositories').click();
    await view.button('Clean up').click();
    await sees('the cleanup branch');
    const changed = git(editor.folder, 'diff', '--name-status', 'main', cleanupBranch());
    assert.match(changed, /^D\t\.cursor\/rules\/prices\.mdc$/m);
    assert.doesNotMatch(changed, /opencode/);
    assert.ok(editor.read('.cursor/rules/prices.mdc').includes(CURSOR_RULE));

    commit({ '.cursor/rules/dates.mdc': 'Write dates in ISO form.\n' });
    await sees('1 file changed since the import');
    await check('repositories');
    await view.button('Review files').click();
    await view.button('.cursor/rules/dates.mdc').click();
    assert.equal(await checkbox('Import AGENTS.md').count(), 0);
    await check('review-files');
    await view.button('Cancel').click();
  });

  it('links a repository by its URL, and imports nothing when that is skipped', async () => {
    const other = scratchFolder({ 'AGENTS.md': 'Always sign commits.\n' });
    git(other, 'init', '--quiet', '--initial-branch=main');
    git(other, 'add', '--all');
    git(other, 'commit', '--quiet', '--message=Start');
    await view.button('Add Oxagen').click();
    await editor.choose('A git URL');
    await editor.answer('https://github.com', `file://${other}`);
    await view.button('Skip import').click();
    await view.button('Merge').nth(1).waitFor();
    await editor.panel.submit('/import');
    await checkbox('Import .cursor/rules/dates.mdc').waitFor();
    const [branch] = git(
      steeringRepository,
      'branch',
      '--format=%(refname:short)',
      '--list',
      'oxagen/*',
      '--sort=refname',
    ).split('\n');
    assert.equal(
      git(steeringRepository, 'diff', '--name-only', `main...${branch}`),
      'workspace.toml\n',
    );
  });
});
