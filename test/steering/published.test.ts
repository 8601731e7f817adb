import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { publishedRef, readPublished } from '../../server/config/steering/published.ts';
import { afterTest, world } from '../support/oxagen.ts';
import { scratchFolder, writeFiles } from '../support/project.ts';
import {
  budget,
  commit,
  git,
  record,
  steeredWorld,
  steeringRepository,
} from '../support/steering.ts';

const DONE = { text: 'Done.' };
const SHOW = ['steering', 'show'];

describe('what is published', () => {
  it('is the default branch, wherever git keeps its refs and whatever is checked out', () => {
    const folder = steeringRepository({});
    const main = {
      ref: 'refs/heads/main',
      branch: 'main',
      commit: git(folder, 'rev-parse', 'HEAD'),
    };
    git(folder, 'checkout', '-q', '-b', 'oxagen/import');
    commit(folder);
    assert.deepEqual(publishedRef(folder), main);
    git(folder, 'pack-refs', '--all');
    assert.deepEqual(publishedRef(folder), main);
    git(folder, 'branch', '-m', 'main', 'trunk');
    assert.equal(publishedRef(folder), undefined);
    git(folder, 'checkout', '-q', 'trunk');
    assert.equal(publishedRef(folder).branch, 'trunk');

    const clone = scratchFolder();
    git(clone, 'clone', '-q', folder, '.');
    commit(clone);
    assert.deepEqual(publishedRef(clone), {
      ...main,
      ref: 'refs/remotes/origin/trunk',
      branch: 'trunk',
    });
  });

  it('is the committed tree, and the copy of an older commit is removed', async () => {
    const { HOME } = process.env;
    process.env.HOME = scratchFolder();
    afterTest(() => Object.assign(process.env, { HOME }));
    const folder = steeringRepository({
      ...record('old', 'Old.', { status: 'archived' }),
      'steering/README.md': 'Not a record.',
      'workspace.toml': '\uFEFFschema = "workspace/v1"\r\n[[repositories]]\r\nurl = "a/b"\r\n',
    });
    assert.equal((await readPublished({ folder })).budget, 4000);
    commit(folder, { ...record('new', 'New.'), ...budget('off') });
    writeFiles(folder, record('draft', 'Draft.'));
    const { records, links, budget: tokens, problems } = await readPublished({ folder });
    assert.deepEqual(
      records.map(({ body }) => body),
      ['New.', 'Old.'],
    );
    assert.ok(records[0].time > records[1].time);
    assert.deepEqual([links, tokens, problems], [['a/b'], null, []]);
    const kept = readdirSync(join(process.env.HOME, '.oxagen/steering-cache'), { recursive: true });
    assert.equal(kept.length, 2);
  });

  it('needs no git while the commit is the same, and survives a damaged copy', async () => {
    const { run, home } = await steeredWorld(record('tabs', 'Use tabs.'));
    await run(SHOW);
    assert.equal((await run(SHOW, { env: { PATH: scratchFolder() } })).stdout.trim(), 'Use tabs.');
    const cache = join(home, '.oxagen/steering-cache');
    for (const entry of readdirSync(cache, { recursive: true, withFileTypes: true }))
      if (entry.isFile()) writeFileSync(join(entry.parentPath, entry.name), 'torn');
    assert.equal((await run(SHOW)).stdout.trim(), 'Use tabs.');
  });

  for (const [files, place] of [
    [{ 'steering/facts/a.md': '---\nforce: [\n---\nText.' }, /steering\/facts\/a\.md:\d/],
    [budget(-1), /governance\.toml:4: .*always_on_tokens/],
    [{ 'steering/governance.toml': '[steering' }, /governance\.toml:1: .*TOML/],
    [{ 'policy/a.cedar': Buffer.from([0, 1, 2, 255, 0]) }, /a\.cedar:1: .*not a text file/],
  ]) {
    it(`stops a run at ${Object.keys(files)}, which can’t be read`, async () => {
      const { run, model } = await steeredWorld(files, { steps: [DONE] });
      const { code, stderr } = await run(['go']);
      assert.deepEqual([code, model.requests.length], [2, 0]);
      assert.match(stderr, place);
    });
  }
});

describe('a steering repository that a setting names', () => {
  async function cloned() {
    const origin = steeringRepository(record('tabs', 'Use tabs.'));
    const settings = { steeringRepository: `file://${origin}` };
    const place = await world({ settings, steps: [DONE, DONE] });
    await place.run(['go']);
    const clones = join(place.home, '.oxagen/steering');
    const clone = readdirSync(clones)
      .map((name) => join(clones, name))
      .find((each) => existsSync(join(each, '.git')));
    const earlier = new Date(Date.now() - 600_000);
    return {
      ...place,
      origin,
      clone,
      age: () => utimesSync(join(clone, '.git/HEAD'), earlier, earlier),
    };
  }

  it('is cloned on first use, and fetched once the clone is some minutes old', async () => {
    const { run, model, origin, age } = await cloned();
    assert.match(model.requests[0].raw, /Use tabs\./);
    commit(origin, record('tabs', 'Use spaces.'));
    assert.match((await run(SHOW)).stdout, /Use tabs\./);
    age();
    assert.match((await run(SHOW)).stdout, /Use spaces\./);
  });

  it('doesn’t hold up a turn when its host hangs, and the fetch ends with the command', async () => {
    const { run, model, clone, age } = await cloned();
    const host = createServer((socket) => socket.on('error', () => {}).resume());
    afterTest(() => host.close());
    await once(host.listen(0, '127.0.0.1'), 'listening');
    git(clone, 'remote', 'set-url', 'origin', `http://127.0.0.1:${host.address().port}/steering`);
    age();
    const connected = once(host, 'connection');
    const closed = connected.then(([socket]) => new Promise((done) => socket.on('close', done)));
    model.play([() => connected.then(() => DONE)]);
    assert.equal((await run(['go'])).code, 0);
    assert.match(model.requests[1].raw, /Use tabs\./);
    await closed;
  });

  it('stops the run when it can’t be cloned', async () => {
    const { run, model, origin, clone } = await cloned();
    for (const folder of [origin, clone]) rmSync(folder, { recursive: true });
    const { code, stderr } = await run(['go']);
    assert.deepEqual([code, model.requests.length], [2, 1]);
    assert.match(stderr, /steering repository can’t be read.*Could not read file:/);
  });
});
