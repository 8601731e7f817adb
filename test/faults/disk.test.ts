import assert from 'node:assert/strict';
import { linkSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeRepository } from '../support/importing.ts';
import { world } from '../support/oxagen.ts';
import { call, writeFiles } from '../support/project.ts';
import { describeMounted, privateMounts } from './support/disks.ts';

const DONE = { text: 'Done.' };
const LARGE = 'new text\n'.repeat(2000);
const WRITING_VERBS = [
  ['settings', 'set', 'maxSteps', '7', '--scope', 'user'],
  ['memory', 'add', 'Use tabs.'],
  ['trust'],
  ['steering', 'import', '--yes'],
  ['hello'],
];

function assertRefused({ code, stderr }, cause) {
  assert.notEqual(code, 0);
  assert.match(stderr, cause);
  assert.doesNotMatch(stderr, /unexpected|\n\s+at /);
}

describeMounted('a full disk', () => {
  it('under the project fails an edit, and leaves the file and its links as they were', async () => {
    const place = await world({ files: { 'plain.txt': 'old\n', 'linked.txt': 'old\n' } });
    linkSync(join(place.root, 'linked.txt'), join(place.root, 'twin.txt'));
    const mounts = await privateMounts();
    mounts.makeSmall(place.root);
    const root = mounts.seen(place.root);
    // With 7 blocks a copy of the new text fits, but not the text a second time.
    for (const [path, blocksLeft] of [
      ['plain.txt', 2],
      ['new.txt', 2],
      ['linked.txt', 7],
    ]) {
      const makeRoom = mounts.fill(place.root, blocksLeft);
      place.model.play([call('write_file', { path, content: LARGE }), DONE]);
      await mounts.run(place, ['write']);
      assert.match(place.model.requests.at(-1).results[0], /no space left/i);
      makeRoom();
      assert.deepEqual(readdirSync(root).sort(), ['linked.txt', 'plain.txt', 'twin.txt']);
      for (const name of readdirSync(root))
        assert.equal(readFileSync(join(root, name), 'utf8'), 'old\n', name);
    }
  });

  it('under the home folder stops an edit wherever it is, and the conversation then goes on', async () => {
    const place = await world({ files: { 'a.txt': 'old\n' }, steps: [DONE] });
    const mounts = await privateMounts();
    mounts.makeSmall(place.home);
    assert.equal((await mounts.run(place, ['apple'])).code, 0);
    for (const blocksLeft of [0, 3, 7]) {
      const makeRoom = mounts.fill(place.home, blocksLeft);
      const content = `${blocksLeft}${LARGE}`;
      place.model.play([call('write_file', { path: 'a.txt', content }), DONE]);
      // Either the log stops the turn, or the checkpoint stops the edit.
      assert.match((await mounts.run(place, ['--continue', 'write'])).stderr, /no space left/i);
      assert.equal(place.read('a.txt'), 'old\n');
      makeRoom();
      place.model.play([DONE]);
      const { code, stderr } = await mounts.run(place, ['--continue', 'go on']);
      assert.equal(code, 0, stderr);
      assert.match(place.model.requests.at(-1).raw, /apple/);
    }
  });

  it('lets no command run that could not be taken back', async () => {
    const place = await world({ files: { 'a.txt': 'old\n' } });
    const mounts = await privateMounts();
    mounts.makeSmall(place.home);
    const fillAndRun = () => {
      mounts.fill(place.home, 1);
      return call('bash', { command: 'echo new > a.txt' });
    };
    place.model.play([fillAndRun, DONE]);
    await mounts.run(place, ['go']);
    assert.match(place.model.requests.at(-1).results[0], /not run.*no space left/i);
    assert.equal(place.read('a.txt'), 'old\n');
  });

  it('is named by each verb that writes, and all work once there is room', async () => {
    const place = await world({ settings: { maxSteps: 9 }, steps: [DONE] });
    codeRepository({ '.cursor/rules/a.mdc': 'Write tests.' }, {}, place.root);
    const mounts = await privateMounts();
    mounts.makeSmall(place.home);
    const makeRoom = mounts.fill(place.home);
    for (const verb of WRITING_VERBS)
      assertRefused(await mounts.run(place, verb), /no space left/i);
    const settings = readFileSync(mounts.seen(`${place.home}/.oxagen/settings.json`), 'utf8');
    assert.deepEqual(JSON.parse(settings), { maxSteps: 9 });
    makeRoom();
    for (const verb of WRITING_VERBS) {
      const { code, stderr } = await mounts.run(place, verb);
      assert.equal(code, 0, stderr);
    }
  });
});

describeMounted('a read-only home folder', () => {
  it('is named by each verb that writes, before any request, and the others work', async () => {
    const place = await world({ steps: [DONE] });
    codeRepository({ '.cursor/rules/a.mdc': 'Write tests.', 'a.js': 'let a;' }, {}, place.root);
    await place.run(['apple']);
    const mounts = await privateMounts();
    mounts.makeReadOnly(place.home);
    for (const verb of [...WRITING_VERBS, ['daemon', 'start'], ['graph', 'search', '-q', 'a']])
      assertRefused(await mounts.run(place, verb), /read-only|unable to open/i);
    assert.equal(place.model.requests.length, 1);
    for (const [verb, shown] of [
      [['replay', '--list'], /apple/],
      [['cost'], /\$/],
      [['rules', 'check', 'bash', 'ls'], /allow/i],
      [['validate'], /./],
    ]) {
      const { code, stdout, stderr } = await mounts.run(place, verb);
      assert.equal(code, 0, stderr);
      assert.match(stdout, shown);
    }
  });

  it('still has the rules of a settings file that could not be copied to its new place', async () => {
    const place = await world();
    const home = join(place.home, 'other');
    writeFiles(home, { '.config/oxagen/settings.json': { permissions: { deny: ['Bash(ls *)'] } } });
    place.environment.HOME = home;
    const mounts = await privateMounts();
    mounts.makeReadOnly(home);
    const { stdout, stderr } = await mounts.run(place, ['rules', 'check', 'bash', 'ls', '--json']);
    assert.match(stdout, /"deny"/, stderr);
  });
});
