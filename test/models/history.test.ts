import assert from 'node:assert/strict';
import { jsonLines, ROUTES, world } from '../support/oxagen.ts';
import { call, writeFiles } from '../support/project.ts';

const THINK = { reasoning: 'Private thoughts.', ...call('list_dir', { path: '.' }) };
const DONE = { text: 'Done.' };

describe('a history that several models read', () => {
  it('gives signed reasoning back to its own model alone', async () => {
    const { run, model } = await world({ steps: [THINK, DONE, DONE, DONE] });
    await run(['-m', 'sonnet', 'one']);
    await run(['-m', 'opus', '--continue', 'two']);
    await run(['-m', 'sonnet', '--continue', 'three']);
    assert.deepEqual(model.rejections, []);
    assert.deepEqual(
      model.requests.map(({ raw }) => raw.includes('Private thoughts.')),
      [false, true, false, true],
    );
  });

  it('drops reasoning once when its signature is refused, and keeps it dropped', async () => {
    const refusal = { status: 400, message: 'Invalid `signature` in `thinking` block' };
    const { run, model } = await world({ steps: [THINK, refusal, DONE, refusal] });
    assert.equal((await run(['one'])).code, 0);
    assert.equal((await run(['--continue', 'two'])).code, 1);
    assert.deepEqual(
      model.requests.map(({ raw }) => raw.includes('Private thoughts.')),
      [false, true, false, false],
    );
  });

  it('moves between all the providers, whatever ids they gave their calls', async () => {
    const { run, model, home } = await world({ env: { ANTHROPIC_API_KEY: undefined } });
    const odd = { tool: 'list_dir', input: { path: '.' }, id: 'functions.list_dir:0' };
    for (const [index, format] of [
      'compatible',
      'google',
      'openai',
      'anthropic',
      'gateway',
    ].entries()) {
      const { env, settings = {} } = ROUTES[format](model);
      writeFiles(home, { '.oxagen/settings.json': settings });
      model.play(index === 0 ? [{ calls: [odd] }, { calls: [odd] }, DONE] : [THINK, DONE]);
      const { code, stderr } = await run([...(index > 0 ? ['--continue'] : []), 'go'], { env });
      assert.equal(code, 0, stderr);
      assert.equal(model.requests.at(-1).format, format);
    }
    assert.equal(model.requests.at(-1).results.length, 6);
  });
});

describe('caching and cost', () => {
  it('marks the system prompt, the previous end and the end for Anthropic', async () => {
    const { run, model } = await world({ steps: [THINK, THINK, DONE] });
    await run(['go']);
    const { system, messages } = model.requests[2].body;
    const isMarked = (blocks) => 'cache_control' in blocks.at(-1);
    assert.ok(isMarked(system));
    assert.deepEqual(
      messages.map(({ content }) => isMarked(content)),
      [false, false, true, false, true],
    );
  });

  for (const format of ['anthropic', 'gateway']) {
    it(`charges cached tokens once through ${format}`, async () => {
      const usage = { input: 10_000, cached: 9000, output: 100 };
      const { run } = await world({ format, steps: [{ ...DONE, usage }] });
      const { stdout } = await run(['--json', '-m', 'claude-sonnet-4-6', 'go']);
      // $3, $0.30 and $15 a million.
      assert.equal(jsonLines(stdout).at(-1).costUsd.toFixed(6), '0.007200');
    });
  }

  it('reports an unknown price as null', async () => {
    const { run } = await world({ format: 'compatible', steps: [DONE] });
    assert.equal(jsonLines((await run(['--json', 'go'])).stdout).at(-1).costUsd, null);
  });
});
