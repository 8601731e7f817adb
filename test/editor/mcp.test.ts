import assert from 'node:assert/strict';
import { protectedServer } from '../support/mcp/protected-server.ts';
import { EVERYTHING } from '../support/mcp/servers.ts';
import { call, writeFiles } from '../support/project.ts';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';
import { treeOf } from './support/tree.ts';

describe('MCP servers in the editor', () => {
  const editor = useWindow({ files: { 'notes.md': 'plum\n' } });
  const { row, press } = treeOf(editor);
  before(async () => {
    writeFiles(host.home, { '.oxagen/settings.json': { mcpServers: { all: EVERYTHING } } });
    await editor.openPanel();
  });

  it('offers prompts and resources, and brings a server’s form', async () => {
    const { panel } = editor;
    host.model.play([
      call('mcp__all__trigger-elicitation-request', {}),
      ({ results }) => ({ text: /Ada.*Favorite Integer: 7/s.test(results[0]) ? 'Got it.' : 'No.' }),
    ]);
    await panel.composer.fill('/args-pr');
    await panel.option(/mcp__all__args-prompt.*<city> \[state\].*MCP server all/).waitFor();
    await editor.screenshot('mcp-prompts');
    await panel.composer.fill('/mcp__all__args-prompt Oslo @all:archit');
    await panel.option(/architecture\.md/).click();
    await panel.locator('.chip', { hasText: 'all:demo' }).waitFor();
    await panel.composer.press('Enter');

    await panel.sees('Call this MCP tool?');
    assert.match(
      host.model.requests.at(-1).raw,
      /weather in Oslo.*Everything Server – Architecture/,
    );
    await editor.screenshot('mcp-approval');
    await panel.button('Allow').click();
    const form = panel.frame.getByRole('region', { name: 'Form' });
    await form.getByRole('textbox', { name: 'Integer' }).fill('7');
    await panel.button('Send').click();
    await panel.sees('Check String.');
    await form.getByRole('textbox', { name: 'String', exact: true }).fill('Ada');
    await editor.screenshot('mcp-form');
    await panel.button('Send').click();
    await panel.sees('Got it.');
  });

  it('starts a mention from a template, and shows a page that a server asks for', async () => {
    const { panel } = editor;
    const url = `https://pay.example/${'checkout-'.repeat(9)}?id=7`;
    host.model.play([
      call('mcp__all__trigger-url-elicitation', { url, message: 'Confirm the order.' }),
      ({ results }) => ({ text: /accept/.test(results.at(-1)) ? 'Confirmed.' : 'No.' }),
    ]);
    await panel.composer.fill('@all:dynamic/text');
    await panel.option(/Dynamic Text Resource/).click();
    await panel.composer.pressSequentially('42 please');
    await panel.locator('.menu.mentions').waitFor({ state: 'detached' });
    await panel.composer.press('Enter');
    await panel.button('Allow').click();
    assert.match(host.model.requests.at(-1).raw, /Resource 42: This is a plaintext/);
    await panel.frame.getByRole('link', { name: url }).waitFor();
    await editor.screenshot('mcp-page');
    await panel.button('Done').click();
    await panel.sees('Confirmed.');
  });

  it('shows status, tools and log, and signs in, restarts and disables', async () => {
    const { panel, page } = editor;
    // code-server would open a page at 127.0.0.1 through its own proxy, and without its path.
    const service = await protectedServer({ pageHost: 'sign-in.localhost' });
    await panel.submit('/mcp');
    await row('all, connected').waitFor();
    await editor.run('Oxagen: Add MCP Server');
    await editor.answer('npx -y', service.entry.url);
    await editor.answer(/^memory$/, 'notes');
    await editor.choose('Project');
    await row('notes, needs sign-in').waitFor();
    await row('all, connected').click();
    await row(/get-sum/).waitFor();
    await editor.screenshot('mcp-view');
    await row('all, connected').click();

    await press('notes, needs sign-in', 'Sign In', row('notes, connected'));
    await editor.notification('Signed in to notes');

    await press('all, connected', 'Show Log', editor.line('STDIO').first());
    await press('all, connected', 'Restart', editor.line('STDIO').nth(1));
    await press('all, connected', 'Disable', row('all, disabled'));
    await editor.screenshotWindow('mcp-window');
    // A view shows its own buttons only under the pointer.
    await row('all, disabled').hover();
    await page.getByRole('button', { name: 'Hide MCP Servers' }).click();
    await row('all, disabled').waitFor({ state: 'detached' });
  });
});
