import assert from 'node:assert/strict';
import { engine, plan, verdict } from '../support/engine.ts';
import { COMMAND } from '../support/oxagen.ts';
import { call } from '../support/project.ts';
import { DONE } from '../support/replay.ts';
import { hasBubblewrap } from '../support/sandbox.ts';
import { memoryWorld, notesIn, ROUNDING } from './support.ts';

async function afterCalls(tool, inputs, { args = [], ...options } = {}) {
  const place = await memoryWorld(options);
  const given = typeof inputs === 'function' ? inputs(place) : inputs;
  place.model.play([...given.map((input) => call(tool, input)), DONE]);
  await place.succeed([...args, 'go']);
  return { ...place, results: place.model.requests.at(-1).results };
}
const proposing = (inputs, options) => afterCalls('propose_memory', inputs, options);

describe('a proposed memory', () => {
  it('steers nothing until it is accepted', async () => {
    const { memory, recalled } = await proposing([{ text: ROUNDING }]);
    const [{ id, status, source }] = await memory('list');
    assert.deepEqual([status, source], ['waiting', 'agent']);
    assert.deepEqual(await recalled('total the invoice'), []);
    await memory('accept', id);
    assert.deepEqual(await recalled('total the invoice'), [ROUNDING]);
  });

  it('has its keys masked, and is bounded in size and number', async () => {
    const { memory, results } = await proposing(({ model }) =>
      ['x'.repeat(2001), `Use ${model.key}`, 'Two.', 'Two.', 'Three.', 'Four.'].map((text) => ({
        text,
      })),
    );
    assert.match(results.join('\n'), /2000 bytes.*stored already.*3 at most/s);
    assert.deepEqual(
      (await memory('list')).map(({ text }) => text),
      ['Three.', 'Two.', 'Use [masked by Oxagen]'],
    );
  });

  it('can be a skill, which only a steering PR brings in', async () => {
    const skill = { text: '1. Tag it.', skill: 'cut-a-release', description: 'For releases.' };
    const { memory, run, succeed, results } = await proposing([{ ...skill, skill: 'A b' }, skill]);
    assert.match(results[0], /lowercase/);
    const [{ id }] = await memory('list');
    assert.match((await run(['memory', 'accept', id])).stderr, /proposes a skill/);
    await memory('promote', id);
    await succeed(['steering', 'merge']);
    assert.match((await succeed(['skill', 'list'])).stdout, /cut-a-release/);
  });

  it('is not stored by a re-run, nor against a deny rule', async () => {
    const { memory, succeed } = await proposing([{ text: ROUNDING }]);
    await memory('forget', (await memory('list'))[0].id);
    await succeed(['replay', '1', '--rerun']);
    assert.deepEqual(await memory('list'), []);

    const settings = { permissions: { deny: ['ProposeMemory'] } };
    const denied = await proposing([{ text: ROUNDING }], { settings });
    assert.deepEqual(await denied.memory('list'), []);
  });

  it('is not the planner’s or the judge’s to make, though both get what was recalled', async () => {
    const { run, model } = await engine({
      steps: [call('write_file', { path: 'a.txt', content: 'a' }), DONE],
      asides: [plan('Write it.'), verdict(true)],
    });
    await run(['memory', 'add', ROUNDING]);
    await run([
      'Refactor the invoice module across the codebase, then add tests and migrate the API',
    ]);
    const all = model.requests;
    assert.deepEqual(
      all.map(({ tools }) => tools.includes('propose_memory')),
      [false, true, true, false],
    );
    assert.ok(all.every(({ raw }) => raw.includes(ROUNDING)));
    assert.deepEqual(notesIn(model.requests[1]), [ROUNDING]);
  });
});

describe('the agent’s shell', () => {
  const oxagen = `${process.execPath} ${COMMAND}`;

  it('needs approval to change memories', async () => {
    const commands = [
      `env -u OXAGEN_AGENT_SHELL ${oxagen} memory add x`,
      'oxagen --json "/remember x"',
      'npx --no oxagen memory accept 12345678',
    ];
    const { results } = await afterCalls(
      'bash',
      commands.map((command) => ({ command })),
    );
    for (const result of results) assert.match(result, /changes memories/);
  });

  it('is refused by the command, in bypass mode too', async () => {
    const { results, memory } = await afterCalls('bash', [{ command: `${oxagen} memory add x` }], {
      args: ['--mode', 'bypass'],
    });
    assert.match(results[0], /Only a person changes memories/);
    assert.deepEqual(await memory('list'), []);
  });

  (hasBubblewrap ? it : it.skip)('stores nothing from the sandbox, however it asks', async () => {
    const files = { 'add.sh': `env -u OXAGEN_AGENT_SHELL ${oxagen} memory add x; echo ran` };
    const { results, memory } = await afterCalls('bash', [{ command: 'sh add.sh' }], { files });
    assert.match(results[0], /^ran$/m);
    assert.deepEqual(await memory('list'), []);
  });
});
