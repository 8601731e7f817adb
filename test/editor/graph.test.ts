import assert from 'node:assert/strict';
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { codeRepository, gitIn } from '../support/importing.ts';
import { afterTest, cleanUp } from '../support/oxagen.ts';
import { startPlatform } from '../support/platform.ts';
import { call, writeFiles } from '../support/project.ts';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';

const TENANT = 'import rows\n\n\ndef enforce_isolation(tenant):\n    return rows.of(tenant)\n';
const MANY = Object.fromEntries(
  Array.from({ length: 200 }, (_, n) => [`parts/p${n}.ts`, `export function part${n}() {}\n`]),
);

describe('the graph in the editor', () => {
  const editor = useWindow({ files: {}, codeGraph: true });
  after(cleanUp);

  it('indexes unasked, follows a branch, pulls, searches, and grounds a turn', async () => {
    const { page, panel, folder } = editor;
    const platform = await startPlatform();
    afterTest(platform.close);
    codeRepository(
      { 'src/tenant.py': TENANT, 'notes.txt': 'isolation\n', ...MANY },
      undefined,
      folder,
    );
    const config = { ...platform.config, anthropicKey: host.model.key };
    writeFiles(host.home, { '.config/oxagen/config.json': config });
    const reason = 'Every row is scoped by its organisation.';
    platform.put({ id: 'adr7', name: 'Tenant isolation', reason }, { id: 'b', name: 'Billing' });
    platform.link('adr7', 'GOVERNS', 'b');

    assert.deepEqual(globSync(join(host.home, '.oxagen/**/code-*.db')), []);
    const indexing = page.locator('.statusbar-item', { hasText: /Indexing \d+%/ });
    // A locator looks too seldom for something so brief.
    const indexingShows = () =>
      page.waitForFunction(() =>
        /Indexing/.test(document.querySelector('.statusbar')?.textContent),
      );
    await Promise.all([indexingShows(), editor.openPanel()]);
    await editor.screenshotWindow('graph-indexing');
    await indexing.waitFor({ state: 'hidden' });

    await editor.run('Oxagen: Pull Knowledge Graph');
    await editor.notification('Entities: 2. Relationships: 1.');
    gitIn(folder, 'mv', 'parts', 'pieces');
    gitIn(folder, 'switch', '--quiet', '--create', 'moved');
    await indexingShows();
    await indexing.waitFor({ state: 'hidden' });

    const field = page.getByPlaceholder('Search by words');
    const rows = page.locator('.quick-input-list .monaco-list-row');
    await editor.run('Oxagen: Search Graph');
    await field.fill('enforce tenant isolation');
    await rows.filter({ hasText: reason }).waitFor();
    await editor.screenshotWindow('graph-search');
    await editor.choose('enforce_isolation');
    await editor.isAt('tenant.py', 4);

    await editor.openFile('notes.txt');
    await page.keyboard.press('Control+A');
    await editor.run('Oxagen: Search Graph');
    assert.equal(await field.inputValue(), 'isolation');
    await editor.choose('Tenant isolation');
    await editor.line(/GOVERNS\s→\sBilling/).waitFor();

    host.model.play([
      call('code_graph', { action: 'search', query: 'tenant isolation' }),
      { text: 'In tenant.py.' },
    ]);
    await panel.send('where is tenant isolation?');
    await panel.sees('In tenant.py.');
    await panel.button(/the code graph/).click();
    await panel.sees(/src\/tenant\.py:4 function enforce_isolation/);
    await editor.screenshotWindow('graph-turn');
  });
});
