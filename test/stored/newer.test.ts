import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runtimeFolder } from '../../server/models/device/install-runtime.ts';
import { startHub } from '../support/hub.ts';
import { commit, gitIn } from '../support/importing.ts';
import { startServer } from '../support/language-client.ts';
import { afterTest } from '../support/oxagen.ts';
import { call } from '../support/project.ts';
import { atHome } from '../support/rules.ts';
import { storedWorld } from '../support/stored-samples.ts';

const MANIFEST = 'imports/local-shop/1-c390f83158.json';

/** Each file, and what would write it. */
const CASES = [
  ['a conversation', ({ data }) => join(data, 'conversations/chat.jsonl'), '--resume chat hello'],
  ['trust', ({ data }) => join(data, 'trust.json'), 'trust'],
  ['memories', ({ data }) => join(data, 'memories.json'), 'memory add more'],
  ['credentials', ({ user }) => join(user, 'credentials.json'), 'mcp logout notes'],
  ['steering state', ({ state }) => state, 'steering merge'],
  ['an import', ({ steering }) => join(steering, MANIFEST), 'steering import --yes'],
  ['a fleet', ({ data }) => join(data, 'fleets/ea45a9c4/state.json'), 'fleet clean ea45a9c4'],
  ['a loop', ({ data }) => join(data, 'ralph.json'), '--ralph more'],
  [
    'weights',
    ({ user }) => join(user, 'models/acme-tiny/weights.json'),
    'models pull hf:acme/tiny',
  ],
  ['weights', ({ user }) => join(user, 'models/acme-tiny/weights.json'), 'models remove acme-tiny'],
];

function makeNewer(file) {
  const text = readFileSync(file, 'utf8').replace(/"format": ?1/, '"format":99');
  writeFileSync(file, text);
  return text;
}

describe('a file from a later release', () => {
  it('of changes under review is left alone by a turn that edits', async () => {
    const place = await storedWorld();
    const file = join(place.data, 'checkpoints/review.json');
    const text = makeNewer(file);
    place.model.play([call('write_file', { path: 'new.txt', content: 'x' }), { text: 'Done.' }]);
    const server = await startServer(place);
    await server.ask('review', { folders: [place.root] });
    await server.ask('send', { conversationId: 'new', text: 'go', mode: 'auto-edit' });
    assert.equal((await server.next('end')).status, 'complete');
    const { problem } = await server.ask('decide', { verdict: 'keep' });
    assert.match(problem.message, /review.json is from a later version/);
    assert.deepEqual([place.read('new.txt'), readFileSync(file, 'utf8')], ['x', text]);
  });

  for (const [name, fileIn, line] of CASES) {
    it(`of ${name} is named and left alone by oxagen ${line}`, async () => {
      const hub = await startHub({ 'tiny-Q8_0.gguf': Buffer.from('other weights') });
      afterTest(hub.close);
      const place = await storedWorld({ env: { HF_ENDPOINT: hub.url } });
      // An empty folder stands for the runtime, so that none is installed.
      mkdirSync(await atHome(place.home, runtimeFolder), { recursive: true });
      const text = makeNewer(fileIn(place));
      if (gitIn(place.steering, 'status', '--porcelain')) commit(place.steering);
      const { code, stderr } = await place.run(line.split(' '));
      assert.match(stderr, /later version of Oxagen|newer Oxagen/);
      assert.deepEqual([code, readFileSync(fileIn(place), 'utf8')], [1, text]);
    });
  }
});
