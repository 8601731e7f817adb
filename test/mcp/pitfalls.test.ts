// Faults that other agents' users have met.
import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { startServer } from '../support/language-client.ts';
import { FIXTURE, fixture, listed, mcpNames, remoteFixture } from '../support/mcp/servers.ts';
import { runCalls, world } from '../support/oxagen.ts';
import { isRunning, whenEnded } from '../support/processes.ts';
import { call, scratchFolder } from '../support/project.ts';

const DONE = { text: 'Done.' };

describe('the names of MCP tools', () => {
  it('are valid, unique and stable, and each reaches its own tool', async () => {
    const tools = ['a.b', 'a_b', 'a-b', `${'x'.repeat(69)}1`, `${'x'.repeat(69)}2`];
    const [whole, part] = [await remoteFixture({ tools }), await remoteFixture({ tools: ['a.b'] })];
    const callAll = (request) => ({
      calls: mcpNames(request).map((tool) => ({ tool, input: {} })),
    });
    const { model, run } = await world({
      steps: [callAll, DONE],
      settings: { mcpServers: { 'my notes': whole.entry } },
    });
    await run(['go']);
    const names = mcpNames(model.requests[0]);
    assert.equal(new Set(names).size, 5);
    for (const name of names) assert.match(name, /^mcp__my_notes__[\w-]{1,49}$/);
    assert.deepEqual(
      model.requests[1].results,
      tools.map((tool) => `${tool} {}`),
    );
    const alone = await listed(
      await world({ settings: { mcpServers: { 'my notes': part.entry } } }),
    );
    assert.deepEqual(alone['my notes'].toolIds, [names[0]]);
  });
});

describe('the schemas of MCP tools', () => {
  it('are adapted for Gemini, the server still gets a number, and a hopeless one is dropped', async () => {
    const properties = {
      size: { type: 'integer', enum: [2, 4] },
      side: { anyOf: [{ const: 'left' }, { const: 'right' }] },
    };
    const { entry } = await remoteFixture({
      tools: [
        { name: 'pick', inputSchema: { $schema: 'x', type: 'object', properties } },
        { name: 'hopeless', inputSchema: { type: 'string' } },
      ],
    });
    const { model, run } = await world({
      format: 'google',
      steps: [call('mcp__s__pick', { size: '2', side: 'left' }), DONE],
      settings: { mcpServers: { s: entry } },
    });
    const { stderr } = await run(['go']);
    const sent = model.requests[0].body.tools[0].functionDeclarations.at(-1);
    assert.deepEqual(sent.parametersJsonSchema, {
      type: 'object',
      properties: {
        size: { type: 'integer', description: 'One of: 2, 4.' },
        side: { type: 'string', enum: ['left', 'right'] },
      },
    });
    assert.deepEqual(model.requests[1].results, ['pick {"size":2,"side":"left"}']);
    assert.match(stderr, /"hopeless" of the MCP server "s" is left out: it takes string/);
  });

  it('have properties for OpenAI when the tool takes nothing', async () => {
    const { entry } = await remoteFixture();
    const { model, results } = await runCalls([['mcp__s__act', {}]], {
      format: 'openai',
      settings: { mcpServers: { s: entry } },
    });
    assert.deepEqual(model.requests[0].body.tools.at(-1).parameters, {
      type: 'object',
      properties: {},
    });
    assert.deepEqual(results, ['act {}']);
  });
});

describe('an MCP server', () => {
  it('has every page read, again after a change, and a repeating cursor ends the loop', async () => {
    const paged = fixture({ tools: [...'abcdef'], pageSize: 2 });
    const looping = await remoteFixture({ tools: ['z'], repeatsCursor: true });
    const { model } = await runCalls([['mcp__p__a', { become: [...'ghijkl'] }]], {
      settings: { mcpServers: { p: paged.entry, q: looping.entry } },
      prepare: listed,
    });
    const letters = (request) => mcpNames(request).map((name) => name.at(-1));
    assert.deepEqual(model.requests.map(letters), [[...'abcdefz'], [...'ghijklz']]);
  });

  it('may send an empty cursor, as one or as the end', async () => {
    const [goes, ends] = await Promise.all(
      ['goes on', 'ends'].map((emptyCursor) => remoteFixture({ emptyCursor })),
    );
    const place = await world({ settings: { mcpServers: { goes: goes.entry, ends: ends.entry } } });
    const servers = await listed(place);
    assert.deepEqual([servers.goes.tools, servers.ends.tools], [['act', 'last'], ['act']]);
  });

  it('may log any amount, and its last words explain its failure', async () => {
    const chatty = fixture({ stderr: 'chatter\n'.repeat(40_000), stdout: 'Welcome!\n{"a":1}\n' });
    const broken = fixture({ stderr: 'no db\n', exit: 1 });
    const missing = { command: 'no-such-program-here' };
    const mcpServers = { a: chatty.entry, b: broken.entry, c: missing };
    const { a, b, c } = await listed(await world({ settings: { mcpServers } }));
    assert.deepEqual([a.status, a.tools], ['connected', ['act']]);
    assert.deepEqual([b.status, b.error], ['failed', 'It exited with status 1. It printed: no db']);
    assert.equal(c.error, 'There is no program "no-such-program-here".');
  });

  it('starts from a launcher on PATH, with its arguments intact', async () => {
    const server = fixture();
    const [, plan] = server.entry.args;
    const line = `"${process.execPath}" "${FIXTURE}" "${plan}"`;
    const [name, script] =
      process.platform === 'win32'
        ? ['demo.cmd', `@${line} %*`]
        : ['demo', `#!/bin/sh\n${line} "$@"`];
    const bin = scratchFolder({ [name]: script });
    chmodSync(join(bin, name), 0o755);
    const place = await world({
      env: { PATH: bin + delimiter + process.env.PATH },
      settings: { mcpServers: { s: { command: 'demo', args: ['a b&c'] } } },
    });
    assert.equal((await listed(place)).s.status, 'connected');
    assert.ok(server.notes('start')[0].endsWith('["a b&c"]'));
  });

  it('that dies fails that call alone and restarts once, and a silent one holds up nothing', async () => {
    const [crashing, silent] = [fixture(), fixture({ isSilent: true })];
    const { model, run } = await world({
      steps: [...[{}, { crash: true }, {}, {}].map((input) => call('mcp__s__act', input)), DONE],
      settings: {
        mcpServers: { s: crashing.entry, mute: { ...silent.entry, startTimeout: 60_000 } },
      },
    });
    const { code, stderr } = await run(['go']);
    assert.equal(code, 0);
    const [first, second, ...rest] = model.requests.at(-1).results;
    assert.deepEqual([first, ...rest], Array(3).fill('act {}'));
    assert.match(second, /"s" stopped. It exited with status 3.*was not repeated/);
    assert.deepEqual([crashing.notes('call').length, crashing.pids().length], [4, 2]);
    assert.match(stderr, /"mute" is still starting/);
    assert.deepEqual([...crashing.pids(), ...silent.pids()].filter(isRunning), []);
  });

  it('that never answers times out', async () => {
    const mute = { ...fixture({ isSilent: true }).entry, startTimeout: 100 };
    const { mute: found } = await listed(await world({ settings: { mcpServers: { mute } } }));
    assert.deepEqual([found.status, found.error], ['failed', 'It did not answer within 0.1 s.']);
  });

  describe('behind a launcher, deaf to the end of its input and to SIGTERM', () => {
    async function startWrapped() {
      const server = fixture({ isStubborn: true });
      const { command, args } = server.entry;
      const wrapped = { command: 'sh', args: ['-c', '"$@"; true', 'sh', command, ...args] };
      const editor = await startServer(await world({ settings: { mcpServers: { s: wrapped } } }));
      const restart = () => editor.ask('mcp/restart', { name: 's' });
      await restart();
      return { ...server, editor, restart };
    }

    it('leaves nothing after three restarts and a shutdown', async () => {
      const { pids, editor, restart } = await startWrapped();
      for (const _round of [1, 2, 3]) await restart();
      assert.deepEqual(pids().map(isRunning), [false, false, false, true]);
      await editor.connection.sendRequest('shutdown');
      await Promise.all(pids().map(whenEnded));
    });

    it('ends when we are killed', async () => {
      const { pids, editor } = await startWrapped();
      assert.ok(isRunning(pids()[0]));
      editor.child.kill('SIGKILL');
      await whenEnded(pids()[0]);
    });
  });
});
