// What a release stored must open in every later one. Never change a sample to make these pass.
import assert from 'node:assert/strict';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedCatalog } from '../../server/mcp/catalog.ts';
import { verdict } from '../support/engine.ts';
import { startServer } from '../support/language-client.ts';
import { afterTest } from '../support/oxagen.ts';
import { call, writeFiles } from '../support/project.ts';
import { atHome } from '../support/rules.ts';
import { SAMPLES, storedWorld } from '../support/stored-samples.ts';

const DONE = { text: 'Done.' };
const ORIGINAL =
  'export function total(items) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n';
const column = (rows, key) => rows.map((row) => row[key]);

/** Each file that stamps a format on what it stores, with that format's sample. */
const SAMPLE_OF = {
  'server/config/trust.ts': 'workspace/trust.json',
  'server/daemon/main.ts': 'user/daemon/daemon.json',
  'server/graph/index/store.ts': 'workspace/graph/code-1.db',
  'server/graph/knowledge/replica.ts': 'user/knowledge/replica-1.db',
  'server/history/fork.ts': 'workspace/conversations/chat.jsonl',
  'server/history/memories.ts': 'workspace/memories.json',
  'server/history/turn-index.ts': 'workspace/turns.json',
  'server/importer/git/state.ts': 'user/steering/state/state.json',
  'server/importer/manifest.ts': 'steering/imports/local-shop/1-c390f83158.json',
  'server/mcp/catalog.ts': 'workspace/mcp/ab5aa97074c454a0.json',
  'server/models/device/pull.ts': 'user/models/acme-tiny/weights.json',
  'server/runtime/review/store.ts': 'workspace/checkpoints/review.json',
  'server/runtime/turn.ts': 'workspace/conversations/chat.jsonl',
  'server/workflows/consensus/consensus.ts': 'workspace/plans/b1136d07.json',
  'server/workflows/fleet/store.ts': 'workspace/fleets/ea45a9c4/state.json',
  'server/workflows/ralph/watch.ts': 'workspace/ralph.json',
  'server/workspace/credentials.ts': 'user/credentials.json',
};

describe('the samples of stored formats', () => {
  const sourceOf = (file) => readFileSync(file, 'utf8');

  it('cover each format that the server writes', () => {
    const stamps = /\bformat: (\d+,|\w*FORMAT\b)|\$\{VERSION\}\.db/;
    const writers = globSync('server/**/*.ts').filter((file) => stamps.test(sourceOf(file)));
    assert.ok(writers.length > 10);
    const hasSample = (file) =>
      existsSync(join(SAMPLES, SAMPLE_OF[file.replaceAll('\\', '/')] ?? 'none'));
    assert.deepEqual(
      writers.filter((file) => !hasSample(file)),
      [],
    );
  });

  it('cover each kind of entry in a log', () => {
    const source = sourceOf('server/protocol/log.ts');
    const kinds = [...source.matchAll(/\btype: '([\w-]+)'[; ](?!\|)/g)].map(([, kind]) => kind);
    const lines = sourceOf(`${SAMPLES}/workspace/conversations/chat.jsonl`).trim().split('\n');
    const sampled = new Set(lines.map((line) => JSON.parse(line).type));
    assert.deepEqual(sampled, new Set([...kinds, 'verdict']));
  });
});

describe('what format 1 stored', () => {
  it('a conversation is listed, costed and replayed', async () => {
    const { json } = await storedWorld();
    const turns = await json('replay', '--list');
    assert.deepEqual(column(turns, 'prompt'), [
      'What is a wrong turn?',
      '/look',
      '/compact',
      'Fix total so that it counts each unit',
      'Report on rounding\n\nThe task "study" came before yours, and reported:\nPrices are summed.',
      'Study total.js',
      '/fleet The tasks of plan.json',
      'What does total do?',
    ]);
    assert.deepEqual(new Set(column(turns, 'status')), new Set(['complete']));
    const { models } = await json('cost');
    assert.deepEqual(column(models, 'requests'), [9, 2]);
    const timeline = JSON.stringify(await json('replay', 'chat:1'));
    for (const words of [
      'The quantity is missing.',
      'item.price * item.quantity',
      'node --check',
      'So the evidence says.',
    ])
      assert.ok(timeline.includes(words), words);
  });

  it('a conversation goes on with its title, summary, grant and rewind, in the trusted folder', async () => {
    const steps = [call('bash', { command: 'node --check total.js' }), DONE];
    const place = await storedWorld({ steps });
    const { code, stderr } = await place.run(['--resume', 'chat', '--mode', 'ask', 'Check it']);
    assert.equal(code, 0, stderr);
    const { raw, results } = place.model.requests.at(-1);
    assert.match(raw, /Summary: total counts each unit.*Explain @total.js.*It adds up each line/);
    assert.doesNotMatch(raw, /wrong turn|I will change it/);
    assert.match(results.at(-1), /Exit code 0/);
    const { conversations } = await (await startServer(place)).ask('conversations');
    assert.equal(conversations[0].title, 'Counting units');
    const { settings, unapproved } = await place.json('settings', 'show');
    assert.deepEqual([settings.env, unapproved], [{ SHOP_REGION: 'north' }, []]);
  });

  it('a checkpoint is rewound to', async () => {
    const { run, read } = await storedWorld();
    assert.notEqual(read('total.js'), ORIGINAL);
    await run(['rewind', '3', '--yes', '--resume', 'chat']);
    assert.equal(read('total.js'), ORIGINAL);
  });

  it('a change that awaited review is undone', async () => {
    const place = await storedWorld();
    const { ask } = await startServer(place);
    await ask('review', { folders: [place.root] });
    assert.deepEqual(await ask('decide', { verdict: 'undo' }), {});
    assert.equal(place.read('total.js'), ORIGINAL);
  });

  it('memories, weights and a fleet are listed', async () => {
    const { json } = await storedWorld();
    assert.deepEqual(column(await json('memory', 'list'), 'text'), [
      'Answer briefly.',
      'Prices are in cents.',
    ]);
    const [{ id, status, bytes, licence }] = await json('models', 'list');
    assert.deepEqual([id, status, bytes, licence], ['acme-tiny', 'in-use', 28, 'apache-2.0']);
    const [fleet] = await json('fleet', 'ls');
    assert.deepEqual(
      [fleet.status, ...column(fleet.tasks, 'report')],
      ['complete', 'Prices are summed.', 'Nothing is rounded.'],
    );
  });

  it('a sign-in and a key in the vault reach their servers, and a server’s lists are known', async () => {
    const { json, authorizations, home, root, data } = await storedWorld();
    const { identity } = JSON.parse(readFileSync(join(data, 'mcp/ab5aa97074c454a0.json')));
    const { tools } = await atHome(home, () =>
      cachedCatalog({ name: 'notes', roots: [root], identity }),
    );
    assert.deepEqual(column(tools, 'description'), ['Does act.']);
    assert.deepEqual(column(await json('mcp', 'list'), 'status'), ['connected', 'connected']);
    assert.deepEqual([...authorizations].sort(), [
      '/docs Bearer dummy-vault-key-0123456789',
      '/mcp Bearer dummy-access-token',
    ]);
  });

  it('steering holds, imports are known, and an open PR merges', async () => {
    const { json, run, branch } = await storedWorld();
    assert.equal((await json('rules', 'check', 'bash', 'shutdown now')).decision, 'deny');
    const { files } = await json('repo', 'scan');
    assert.equal(files.find(({ path }) => path === '.cursorrules').state, 'imported');
    assert.deepEqual((await json('steering', 'merge')).merged, [branch]);
    const { stdout } = await run(['steering', 'show']);
    for (const words of ['Always indent with tabs.', 'Never round prices.'])
      assert.ok(stdout.includes(words), words);
  });

  it('both graphs answer', async () => {
    const { json } = await storedWorld();
    const { files, symbols, replica } = await json('graph', 'status');
    assert.deepEqual([files, symbols, replica.nodes, replica.edges], [6, 1, 2, 1]);
    assert.match(
      JSON.stringify(await json('graph', 'search', '-q', 'tenant isolation')),
      /Every query filters by tenant/,
    );
    assert.equal((await json('graph', 'search', '-q', 'total')).results[0].path, 'total.js');
  });

  it('the record of a daemon that has gone gives way to a new one', async () => {
    const { json, run } = await storedWorld();
    afterTest(() => run(['daemon', 'stop']));
    assert.equal((await json('daemon', 'status')).state, 'stopped');
    assert.equal((await json('daemon', 'start')).state, 'running');
  });

  it('a plan is carried out', async () => {
    const { run, data, model } = await storedWorld({ steps: [DONE] });
    const { code, stderr } = await run([
      'agents',
      '--readonly',
      '--tasks',
      join(data, 'plans/b1136d07.json'),
    ]);
    assert.equal(code, 0, stderr);
    assert.match(model.requests[0].raw, /Write x.txt.*x.txt exists/);
  });

  it('a loop that crashed takes back the pass that no judge gave', async () => {
    const { run, root, model } = await storedWorld({ steps: [DONE] });
    const story = (id) => ({ id, title: id, acceptanceCriteria: ['It works'], passes: true });
    writeFiles(root, {
      '.oxagen/prd.json': { title: 'Work', stories: [story('US-001'), story('US-002')] },
    });
    model.playAside([verdict(true)]);
    const { stderr } = await run(['--ralph']);
    assert.deepEqual([/> .*US-001/.test(stderr), /> .*US-002/.test(stderr)], [false, true]);
  });
});
