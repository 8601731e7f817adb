import assert from 'node:assert/strict';
import { startLocalServer } from '../support/local-server.ts';
import { afterTest, world } from '../support/oxagen.ts';
import { call, writeFiles } from '../support/project.ts';

const DONE = { text: 'Done.' };

async function ollamaWorld(context, steps) {
  const place = await world({ format: 'compatible', steps });
  const local = Object.assign(await startLocalServer(place.model), { context });
  afterTest(() => local.close());
  const providers = { box: { baseUrl: `http://${local.host}/v1` } };
  writeFiles(place.home, { '.oxagen/settings.json': { model: 'box/coder:7b', providers } });
  return place;
}

describe('Ollama, which cuts a long prompt without a word', () => {
  it('has a conversation compacted before it fills the loaded context', async () => {
    const look = {
      ...call('list_dir', { path: '.' }),
      usage: { input: 15_000, cached: 0, output: 9 },
    };
    const { run, model } = await ollamaWorld(16_384, [look, DONE]);
    assert.equal((await run(['go'])).code, 0);
    assert.deepEqual(model.requests[1].results, []);
  });

  it('has its answer to a message that cannot have fitted discarded', async () => {
    const write = call('write_file', { path: 'blind.txt', content: 'Guessed.' });
    const { run, model } = await ollamaWorld(16_384, [write, DONE]);
    const { code, stderr } = await run(['word '.repeat(15_000)]);
    assert.deepEqual([code, model.requests.length], [1, 1]);
    assert.match(stderr, /context of 16,384 tokens.*doesn’t fit.*OLLAMA_CONTEXT_LENGTH/s);
  });

  it('answers a question in its smallest context, but starts no work there', async () => {
    const { run } = await ollamaWorld(4096, [DONE, call('list_dir', { path: '.' })]);
    assert.equal((await run(['hello'])).stdout, 'Done.\n');
    const { code, stderr } = await run(['go']);
    assert.equal(code, 1);
    assert.match(stderr, /4,096 tokens, which leaves no room to work/);
  });
});
