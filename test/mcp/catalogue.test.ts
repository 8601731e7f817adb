import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { largeCatalogue } from '../support/mcp/large-catalogue.ts';
import { fixture, listed, mcpNames, remoteFixture } from '../support/mcp/servers.ts';
import { COMMAND, jsonLines, world } from '../support/oxagen.ts';
import { call, scratchFolder } from '../support/project.ts';

const DONE = { text: 'Done.' };

describe('300 MCP tools', () => {
  it('add under 2,000 bytes, can be found and called, and every offer is in the log', async () => {
    const plain = await world({ steps: [DONE] });
    await plain.run(['go']);
    const { entry } = await remoteFixture({ tools: largeCatalogue() });
    const { model, run, logFiles } = await world({
      steps: [
        call('find_tools', { query: 'archiving invoices' }),
        call('mcp__big__archive_invoice', { id: 'i' }),
        call('mcp__big__list_team', {}),
        call('find_tools', { query: 'zebra' }),
        DONE,
        DONE,
      ],
      settings: { mcpServers: { big: entry } },
    });
    await run(['go']);
    await run(['--continue', 'more']);
    const { requests } = model;
    assert.ok(requests[0].raw.length - plain.model.requests[0].raw.length < 2000);
    assert.deepEqual(mcpNames(requests[0]), []);
    assert.equal(mcpNames(requests[1])[0], 'mcp__big__archive_invoice');
    const { results } = requests[4];
    assert.match(results[0], /^You can now call these:\nmcp__big__archive_invoice: /);
    assert.deepEqual(results.slice(1, 3), ['archive_invoice {"id":"i"}', 'list_team {}']);
    assert.match(results[3], /No tool matches.*big \(300 tools\)/);
    assert.deepEqual(requests[5].body.tools, requests[4].body.tools);

    let offered = [];
    const rebuilt = jsonLines(readFileSync(logFiles()[0], 'utf8')).flatMap((logged) => {
      offered = logged.tools ?? offered;
      return logged.type === 'reply' ? [offered.map((tool) => [tool.name, tool.inputSchema])] : [];
    });
    assert.deepEqual(
      rebuilt,
      requests.map(({ body }) => body.tools.map((tool) => [tool.name, tool.input_schema])),
    );
  });
});

describe('what a run loads before its first request', () => {
  /** Whether the SDK, and whether any of our MCP code, had been started by then. */
  async function loadedBy({ run, home }) {
    const folder = scratchFolder({
      'spy.cjs': `const session = new (require('node:inspector').Session)();
      session.connect();
      session.post('Profiler.enable');
      session.post('Profiler.startPreciseCoverage');
      require('node:diagnostics_channel').subscribe('net.client.socket', () =>
        session.post('Profiler.takePreciseCoverage', (_, { result }) =>
          require('node:fs').writeFileSync(__dirname + '/ran', JSON.stringify(result))));`,
    });
    // Coverage needs code compiled from text, and under another flag V8 refuses the shipped bytecode.
    rmSync(join(home, '.oxagen/bytecode'), { recursive: true, force: true });
    const spy = ['--no-opt', '--require', join(folder, 'spy.cjs')];
    await run(['go'], { command: [process.execPath, ...spy, COMMAND] });
    const bundle = readFileSync('dist/core/bundle.js', 'utf8');
    const code = JSON.parse(readFileSync(join(folder, 'ran'), 'utf8'))
      .find(({ url }) => url.endsWith('bundle.js'))
      .functions.map(({ ranges: [whole] }) => whole)
      .filter(({ count, startOffset }) => count > 0 && startOffset > 1)
      .map(({ startOffset, endOffset }) => bundle.slice(startOffset, endOffset))
      .join('');
    return ['notifications/initialized', 'is still starting'].map((text) => code.includes(text));
  }

  it('is nothing of MCP without a server, and not the SDK with a cached list', async () => {
    assert.deepEqual(await loadedBy(await world({ steps: [DONE] })), [false, false]);
    const server = fixture();
    const place = await world({
      steps: [DONE, DONE],
      settings: { mcpServers: { s: server.entry } },
    });
    assert.deepEqual(await loadedBy(place), [true, true]);
    await listed(place);
    server.replan({ isSilent: true });
    assert.deepEqual(await loadedBy(place), [false, true]);
    assert.deepEqual(mcpNames(place.model.requests[1]), ['mcp__s__act']);
  });
});
