import assert from 'node:assert/strict';
import { startServer } from '../support/language-client.ts';
import { fixture, remoteFixture } from '../support/mcp/servers.ts';
import { runCalls, world } from '../support/oxagen.ts';
import { call } from '../support/project.ts';

describe('an MCP call', () => {
  it('is approved with its arguments, brings forms, and is cancelled by Stop', async () => {
    const server = fixture();
    const properties = {
      age: { type: 'integer', minimum: 0 },
      pet: { type: 'string', default: 'cat' },
    };
    const form = {
      message: 'Who?',
      requestedSchema: { type: 'object', properties, required: ['age'] },
    };
    const asking = call('mcp__s__act', { form });
    const place = await world({
      steps: [asking, asking, call('mcp__s__act', { hang: true })],
      settings: { mcpServers: { s: server.entry } },
    });
    const { ask, next } = await startServer(place);
    await ask('send', { text: 'go' });
    const { callId, preview, rules } = await next('approval');
    assert.deepEqual(preview, { kind: 'mcp', server: 's', tool: 'act', input: { form } });
    assert.deepEqual(rules, ['mcp__s__act']);
    await ask('answer', { callId, allow: true, remember: 'conversation' });

    const { fields } = (await next('approval', 2)).preview;
    assert.deepEqual(fields, [
      { name: 'age', label: 'age', kind: 'integer', isRequired: true, least: 0 },
      { name: 'pet', label: 'pet', kind: 'text', isRequired: false, initial: 'cat' },
    ]);
    await ask('answer', { callId, allow: true, values: { age: 7, other: 1 } });
    await ask('answer', { callId: (await next('approval', 3)).callId, allow: false });

    await server.noted('call', 3);
    await ask('stop');
    await server.noted('cancelled');
    assert.equal((await next('tool-result', 3)).status, 'interrupted');
    assert.deepEqual(place.model.requests[2].results.map(JSON.parse), [
      { action: 'accept', content: { age: 7, pet: 'cat' } },
      { action: 'decline' },
    ]);
  });

  it('sends the person to a web page, and to no other kind of address', async () => {
    const server = fixture();
    const at = (url) => ({ mode: 'url', elicitationId: 'e', message: 'Sign in.', url });
    const page = at('https://bücher.example/in?a=1');
    const inputs = [
      { form: page },
      { page },
      { page },
      { form: at('command:workbench.action.quit') },
      { form: at('https://bank.example@other.example/') },
    ];
    const place = await world({
      steps: [...inputs.map((input) => call('mcp__s__act', input)), { text: 'Done.' }],
      settings: { mcpServers: { s: server.entry }, permissions: { allow: ['mcp__s'] } },
    });
    const { ask, next } = await startServer(place);
    await ask('send', { text: 'go' });
    for (const [index, allow] of [true, true, false].entries()) {
      const { callId, preview } = await next('approval', index + 1);
      assert.equal(preview.url, 'https://xn--bcher-kva.example/in?a=1');
      await ask('answer', { callId, allow });
    }
    await next('end');
    const [asked, repeated, refused, ...odd] = place.model.requests.at(-1).results;
    assert.equal(asked, '{"action":"accept"}');
    assert.match(repeated, /^act /);
    assert.match(refused, /needs the user to visit a web page.*Sign in/);
    assert.deepEqual(odd, Array(2).fill('{"action":"decline"}'));
    assert.equal(server.notes('call').length, 6);
  });

  it('times out alone, and gives the model only what it can take', async () => {
    const { entry } = await remoteFixture();
    const returning = (result) => ['mcp__s__act', { result }];
    const { results, model } = await runCalls(
      [
        ['mcp__quick__act', { hang: true }],
        returning({ content: [] }),
        returning({
          content: [{ type: 'text', text: 'Found 2.' }],
          structuredContent: { ids: [7, 8] },
        }),
        returning({ content: [{ type: 'image', mimeType: 'image/png', data: btoa('<svg/>') }] }),
        returning({ content: [{ type: 'text', text: 'No.' }], isError: true }),
      ],
      { settings: { mcpServers: { s: entry, quick: { ...entry, timeout: 100 } } } },
    );
    assert.deepEqual(results, [
      'The MCP server "quick" failed: It sent nothing for 0.1 s, so the request was cancelled.',
      'The tool returned nothing.',
      'Found 2.\n{"ids":[7,8]}',
      "[Data that can't be shown: image/png, 6 bytes]",
      'No.',
    ]);
    assert.equal(model.requests.at(-1).body.messages.at(-1).content[0].is_error, true);
  });
});
