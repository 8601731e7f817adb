import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startServer } from '../support/language-client.ts';
import { EVERYTHING, FILESYSTEM, listed, mcpNames } from '../support/mcp/servers.ts';
import { jsonLines, runCalls, world } from '../support/oxagen.ts';
import { call } from '../support/project.ts';

const DONE = { text: 'Done.' };

describe('server-everything on stdio', () => {
  it('gives text, images, links, roots and progress, and no model key to the server', async () => {
    const calls = [
      ['get-sum', { a: 2, b: '3' }],
      ['get-tiny-image', {}],
      ['get-resource-links', { count: 1 }],
      ['get-roots-list', {}],
      ['get-env', {}],
      ['get-sum', { a: 'two' }],
      ['trigger-elicitation-request', {}],
      ['trigger-long-running-operation', { duration: 0.2, steps: 2 }],
    ];
    const { model, run, root, logFiles } = await world({
      steps: [...calls.map(([tool, input]) => call(`mcp__all__${tool}`, input)), DONE],
      settings: {
        passKeysToShell: ['ANTHROPIC_API_KEY'],
        mcpServers: { all: { ...EVERYTHING, env: { OWN: 'mine', OWN_TOKEN: `\${DEMO}` } } },
      },
      env: { DEMO: 'demo-token-0123456789' },
    });
    const { code, stdout, stderr } = await run(['--json', 'go']);
    assert.equal(code, 0, stderr);
    const { results, raw } = model.requests.at(-1);
    assert.equal(results[0], 'The sum of 2 and 3 is 5.');
    assert.match(raw, /"media_type":"image\/png","data":"iVBOR/);
    assert.match(results[2], /demo:\/\/resource\//);
    assert.ok(results[3].includes(`file://${root}`));
    const env = JSON.parse(results[4]);
    assert.deepEqual(
      [env.OWN, env.OWN_TOKEN, env.ANTHROPIC_API_KEY],
      ['mine', '[masked by Oxagen]', undefined],
    );
    assert.match(results[5], /validation error/i);
    assert.match(results[6], /declined/);
    const progress = jsonLines(stdout).filter(({ type }) => type === 'output');
    assert.equal(progress[0].tail, '50%');
    assert.doesNotMatch(readFileSync(logFiles()[0], 'utf8'), /demo-token/);
  });

  it('runs prompts as slash commands, and reads mentioned resources', async () => {
    const place = await world({
      steps: [DONE, DONE],
      settings: { mcpServers: { all: EVERYTHING } },
    });
    const { model, run } = place;
    await run(['/mcp__all__args-prompt "San José" state=Costa']);
    assert.deepEqual(
      model.requests[0].body.messages[0].content.map(({ text }) => text),
      ["What's weather in San José, Costa?"],
    );
    const lacking = await run(['/mcp__all__args-prompt']);
    assert.equal(lacking.code, 2);
    assert.match(lacking.stderr, /needs "city".*args-prompt <city> \[state\]/s);
    const mistyped = await run(['/mcp__all__args-promt x']);
    assert.match(mistyped.stderr, /Did you mean "mcp__all__args-prompt"/);

    const { stderr } = await run([
      'See @all:demo://resource/dynamic/text/7, @all:no://pe, a@all:b',
    ]);
    assert.match(model.requests[1].raw, /attached all:demo:[^"]*text\/7:\\nResource 7/);
    assert.deepEqual(stderr.match(/\S+ was not attached/g), ['all:no://pe was not attached']);
  });

  it('gives the panel its prompts once it has started, and its resources', async () => {
    const place = await world({ settings: { mcpServers: { all: EVERYTHING } } });
    const { ask, connection } = await startServer(place);
    const prompt = await new Promise((resolve) => {
      const look = async () => {
        const found = (await ask('status')).commands.find(({ name }) => /args-prompt/.test(name));
        if (found) resolve(found);
      };
      connection.onNotification('oxagen/mcp/changed', () => look().catch(() => {}));
      void look();
    });
    assert.deepEqual(
      [prompt.name, prompt.argumentHint, prompt.source],
      ['mcp__all__args-prompt', '<city> [state]', 'MCP server all'],
    );
    const { resources: templates } = await ask('mcp/resources', { query: 'all:dynamic/text' });
    assert.deepEqual(
      templates.map(({ uri, isTemplate }) => [uri, isTemplate]),
      [['demo://resource/dynamic/text/{resourceId}', true]],
    );
    const { resources } = await ask('mcp/resources', { query: 'all:architec' });
    assert.deepEqual(
      resources.map(({ server, name }) => [server, name]),
      [['all', 'architecture.md']],
    );
  });
});

describe('server-filesystem', () => {
  it('is held to the rules for files, and what it changes can be rewound', async () => {
    const { results, read, run, root, model } = await runCalls(
      [
        ['mcp__fs__read_text_file', { path: 'notes.txt' }],
        ['mcp__fs__write_file', { path: 'notes.txt', content: 'new' }],
        ['mcp__fs__read_multiple_files', { paths: ['notes.txt', 'private/a'] }],
        ['mcp__fs__read_text_file', { path: '.env' }],
        ['mcp__fs__write_file', { path: '.oxagen/settings.json', content: '{}' }],
        ['mcp__fs__move_file', { source: 'notes.txt', destination: 'locked/notes.txt' }],
      ],
      {
        files: { 'notes.txt': 'old', 'private/a': 'a', 'locked/b': 'b', '.env': 'A=1' },
        settings: {
          mcpServers: { fs: FILESYSTEM },
          permissions: { deny: ['Read(private/**)', 'Edit(locked/**)'] },
        },
        prepare: listed,
      },
    );
    assert.ok(mcpNames(model.requests[0]).includes('mcp__fs__list_directory'));
    assert.equal(results[0], 'old');
    assert.equal(read('notes.txt'), 'new');
    assert.match(results[2], /Read\(private\/\*\*\).*forbids/);
    assert.match(results[3], /may hold secrets/);
    assert.match(results[4], /configuration/);
    assert.match(results[5], /Edit\(locked\/\*\*\).*forbids/);
    assert.ok(!existsSync(join(root, '.oxagen/settings.json')));
    await run(['rewind', '--yes']);
    assert.equal(read('notes.txt'), 'old');
  });
});
