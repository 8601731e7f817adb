import assert from 'node:assert/strict';
import { jsonLines, world } from '../support/oxagen.ts';
import { call, writeFiles } from '../support/project.ts';

const files = Object.fromEntries(
  [1, 2, 3, 4, 5, 6].map((n) => [`f${n}`, `start${n}\n${'word word word\n'.repeat(300)}end${n}\n`]),
);
const read = (n, more) => ({ reasoning: 'Hm.', ...call('read_file', { path: `f${n}` }), ...more });
const kinds = (stdout) =>
  jsonLines(stdout).flatMap(({ type, summary }) =>
    type === 'compaction' ? (summary ? 'summary' : 'mask') : [],
  );

describe('compaction', () => {
  it('hides old tool output before the window fills, keeping calls and results paired', async () => {
    const steps = [1, 2, 3, 4, 5, 6].map((n) => read(n, { usage: { input: n * 1500 } }));
    const { run, model, environment } = await world({
      format: 'compatible',
      files,
      steps: [...steps, { text: 'Done.' }],
    });
    const providers = {
      local: {
        baseUrl: `${model.url}/v1`,
        apiKey: model.key,
        models: ['m'],
        contextWindow: 13_000,
      },
    };
    writeFiles(environment.HOME, { '.oxagen/settings.json': { providers } });
    assert.deepEqual(kinds((await run(['--json', 'go'])).stdout), ['mask']);
    assert.deepEqual(
      model.requests.at(-1).results.map((result) => /end\d/.test(result)),
      [false, false, true, true, true, true],
    );
  });

  it('recovers from a provider’s refusal, even when the summary is too long for it too', async () => {
    const talk = (n) => read(n, { text: `Thought ${n}. ${'more '.repeat(700)}` });
    const { run, model } = await world({
      files,
      steps: [...[1, 2, 3, 4, 5, 6].map(talk), { text: 'Read.' }, { text: 'Done.' }],
    });
    await run(['read them all']);
    model.refuseOver(12_000);
    const { code, stdout } = await run(['--json', '--continue', 'now the exact request']);
    assert.deepEqual([code, kinds(stdout), model.rejections], [0, ['mask', 'summary'], []]);
    assert.ok(model.requests.filter(({ tools }) => tools.length === 0).length > 1);
    assert.match(model.requests.at(-1).raw, /Notes on the conversation.*now the exact request/);
  });

  it('is asked for with /compact, which hooks hear of', async () => {
    const hooks = { PreCompact: [{ hooks: [{ command: 'cat > heard' }] }] };
    const {
      run,
      model,
      read: text,
    } = await world({
      files,
      settings: { hooks },
      steps: [read(1), { text: 'Read.' }, { text: 'Yes.' }],
    });
    await run(['read it']);
    assert.equal((await run(['--continue', '/compact the file names'])).code, 0);
    assert.match(model.requests.at(-1).raw, /start1.*Dwell on: the file names/);
    assert.equal(JSON.parse(text('heard')).trigger, 'manual');
    await run(['--continue', 'still there?']);
    assert.doesNotMatch(model.requests.at(-1).raw, /start1|compact/);
  });
});
