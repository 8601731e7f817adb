import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { LARGEST_IMAGE } from '../../server/protocol/attachments.ts';
import { startServer } from '../support/language-client.ts';
import { world } from '../support/oxagen.ts';
import { writeFiles } from '../support/project.ts';

const COMMIT =
  'git init -q && git add -A && git -c user.name=t -c user.email=t@example.test commit -qm t';

async function serve(files, settings) {
  const place = await world({ files, settings, steps: [{ text: 'Seen.' }] });
  const server = await startServer(place);
  return {
    ...place,
    server,
    /** What the model was sent. */
    async send(attachments, picks) {
      assert.deepEqual(await server.ask('send', { text: 'look', attachments, ...picks }), {});
      assert.equal((await server.next('end')).status, 'complete');
      return place.model.requests.at(-1).raw;
    },
    find: async (query, changedAt) =>
      (await server.ask('findPaths', { query, changedAt })).paths.map(({ path }) => path),
  };
}

describe('attachments', () => {
  it('give the model the lines of a file, a folder’s names and an image', async () => {
    const { send } = await serve({
      'my notes.md': 'alpha\nbeta\ngamma\ndelta\n',
      'lib/deep.js': '',
    });
    const sent = await send([
      { kind: 'file', label: 'notes', path: 'my notes.md', lines: { first: 2, last: 3 } },
      { kind: 'file', label: 'lib/', path: 'lib' },
      { kind: 'image', label: 'a.png', mediaType: 'image/png', data: 'aW1hZ2U=' },
    ]);
    assert.match(sent, /beta.*gamma.*deep\.js.*aW1hZ2U=/);
    assert.doesNotMatch(sent, /alpha|delta/);
  });

  it('keep a denied file from the model, as a file, a selection or part of the diff', async () => {
    const files = { 'private.txt': 'old\n', 'open.txt': 'old\n' };
    const { send, server, root, environment } = await serve(files, {
      permissions: { deny: ['Read(private.txt)'] },
    });
    execSync(COMMIT, { cwd: root, env: environment });
    writeFiles(root, { 'private.txt': 'hush-hush\n', 'open.txt': 'for-all\n' });
    const path = join(root, 'private.txt');
    const sent = await send([
      { kind: 'file', label: 'whole', path },
      { kind: 'text', label: 'selected', path, text: 'hush-hush' },
      { kind: 'diff', label: 'Git diff' },
    ]);
    assert.match(sent, /\+for-all/);
    assert.doesNotMatch(sent, /hush-hush/);
    const notices = server.events().filter(({ text }) => text?.includes('was not attached'));
    assert.equal(notices.length, 2);
  });

  it('refuse too large an image before the turn begins', async () => {
    const { server } = await serve();
    const data = Buffer.alloc(LARGEST_IMAGE + 3).toString('base64');
    const attachments = [{ kind: 'image', label: 'big.png', mediaType: 'image/png', data }];
    const { problem } = await server.ask('send', { text: 'look', attachments });
    assert.match(problem.message, /big\.png is too large/);
    assert.deepEqual(server.events(), []);
  });
});

describe('the search for a path', () => {
  const files = {
    '.gitignore': 'built/\n',
    'built/cart.js': '',
    'src/cart.js': '',
    'src/cart/total.js': '',
    'src/shopping-cart.js': '',
    'docs/My Notes é.md': '',
    'chart.js': '',
  };

  it('puts names before folders before scattered letters, and skips what git ignores', async () => {
    const { find } = await serve(files);
    assert.deepEqual(await find('cart'), [
      'src/cart/',
      'src/cart.js',
      'src/shopping-cart.js',
      'src/cart/total.js',
      'chart.js',
    ]);
  });

  it('takes spaces, any case and either form of an accent, but not a sentence', async () => {
    const { find } = await serve(files);
    assert.deepEqual(await find('my notes e\u0301'), ['docs/My Notes é.md']);
    assert.deepEqual(await find('docs n'), []);
  });

  it('lists again once it is told of a change', async () => {
    const { find, root } = await serve(files);
    assert.deepEqual(await find('fresh'), []);
    writeFiles(root, { 'fresh.js': '' });
    assert.deepEqual(await find('fresh', Date.now()), ['fresh.js']);
  });
});
