import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { BlobStore } from '../../server/workspace/checkpoints/blob-store.ts';
import { world } from '../support/oxagen.ts';
import { call, scratchFolder } from '../support/project.ts';
import { bash, edit } from '../support/replies.ts';
import { atHome } from '../support/rules.ts';

const DONE = { text: 'Done.' };
const COMMIT = 'git add -A && git -c user.name=t -c user.email=t@example.test commit -qm t';
const TEN = Array.from({ length: 10 }, (_, n) => `line ${n}\n`).join('');

async function project(files, setUp = `git init -q && ${COMMIT}`) {
  const place = await world({ files });
  const sh = (command) =>
    execSync(command, { cwd: place.root, env: place.environment, encoding: 'utf8' });
  if (setUp) sh(setUp);
  return {
    ...place,
    sh,
    async turn(...steps) {
      place.model.play([...steps, DONE]);
      const { code, stderr } = await place.run(['go']);
      assert.equal(code, 0, stderr);
    },
    async rewind(...args) {
      const { stdout, stderr } = await place.run(['rewind', '--json', ...args]);
      assert.equal(stderr, '');
      const { files: done, uncovered } = JSON.parse(stdout);
      return [...done.map(({ action, path }) => `${action} ${path}`), ...uncovered];
    },
    /** Every file's name, mode and bytes, outside .git. */
    state: () =>
      sh(
        `find . -name .git -prune -o ! -type d -print0 | sort -z | xargs -0 -I{} sh -c 'ls -ld "$1" | cut -c1-10; readlink "$1" || cksum "$1"' - {}; find . -name .git -prune -o -type d -print | sort`,
      ),
  };
}

const sizeOf = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .reduce((sum, name) => sum + fs.lstatSync(join(folder, name)).size, 0);

describe('rewind', () => {
  for (const [where, setUp] of [
    ['a git repository', undefined],
    ['a plain folder', ''],
  ]) {
    it(`lists, undoes and redoes edits and commands in ${where}`, async () => {
      const files = {
        a: 'one',
        'b c': 'two',
        'run.sh': 'x',
        'dir/gone': 'g',
        bin: Buffer.of(0, 255),
      };
      const { turn, rewind, state } = await project(files, setUp);
      const before = state();
      await turn(
        edit('a', 'one', '1'),
        bash(
          'echo more >> a; mv "b c" d; chmod +x run.sh; rm -r dir; ln -s a link; echo > bin; mkdir -p x/y; touch x/y/z',
        ),
      );
      const after = state();
      const plan = [
        'restore a',
        'restore b c',
        'restore bin',
        'delete d',
        'restore dir/gone',
        'delete link',
        'restore run.sh',
        'delete x/y/z',
      ];
      assert.deepEqual([await rewind(), state()], [plan, after]);
      assert.deepEqual([await rewind('--yes'), state()], [plan, before]);
      await rewind('--undo', '--yes');
      assert.equal(state(), after);
    });
  }

  it('keeps the user’s uncommitted, later and between-turn work', async () => {
    const { turn, rewind, read, write } = await project({ f: TEN, mine: 'a' });
    const user = (from, to) => write({ f: read('f').replace(from, to) });
    user('line 0', 'zero');
    await turn(bash('sed -i s/line.3/three/ f'));
    user('line 6', 'six');
    write({ mine: 'b' });
    await turn(bash('sed -i s/three/THREE/ f'));
    user('line 9', 'nine');
    assert.deepEqual(await rewind('2', '--yes'), ['merge f']);
    assert.deepEqual(
      [read('f'), read('mine')],
      [TEN.replace('line 0', 'zero').replace('line 6', 'six').replace('line 9', 'nine'), 'b'],
    );
    await rewind('--undo', '--yes');
    assert.match(read('f'), /THREE/);
  });

  it('leaves a clash alone unless forced', async () => {
    const { turn, rewind, read, write } = await project({ f: TEN });
    await turn(edit('f', 'line 3', 'three'), call('write_file', { path: 'new', content: 'a' }));
    write({ f: TEN.replace('line 3', 'drei'), new: 'mine' });
    assert.deepEqual(await rewind('--yes', '--only', 'code'), ['clash f', 'clash new']);
    assert.equal(read('new'), 'mine');
    assert.deepEqual(await rewind('--yes', '--force'), ['restore f', 'delete new']);
    await rewind('--undo', '--yes');
    assert.deepEqual([read('f'), read('new')], [TEN.replace('line 3', 'drei'), 'mine']);
  });

  it('takes the conversation back too, or tells the model when only the code goes', async () => {
    const { run, rewind, model } = await project({ f: 'a' });
    model.play([DONE, edit('f', 'a', 'b'), DONE, DONE, edit('f', 'a', 'c'), DONE, DONE]);
    await run(['first']);
    await run(['--continue', 'second']);
    await rewind('--yes');
    await run(['--continue', 'third']);
    assert.deepEqual(model.requests.at(-1).raw.match(/"(first|second|third)"/g), [
      '"first"',
      '"third"',
    ]);
    await run(['--continue', 'fourth']);
    await rewind('--yes', '--only', 'code');
    await run(['--continue', 'fifth']);
    assert.match(model.requests.at(-1).raw, /fourth.*undid your changes to: f/);
  });

  it('restores the bytes of a file that git converts', async () => {
    const { turn, rewind, read } = await project(
      { '.gitattributes': '* text=auto', f: 'a\r\nb\r\n' },
      `exec 2>/dev/null; git init -q && ${COMMIT}`,
    );
    await turn(bash('echo x > f'));
    await rewind('--yes');
    assert.equal(read('f'), 'a\r\nb\r\n');
  });

  it('covers a nested repository, and changes no .git', async () => {
    const setUp = `git init -q && ${COMMIT} && mkdir -p libs/inner && cd libs/inner && echo old > f && git init -q && ${COMMIT}`;
    const { turn, rewind, read, sh } = await project({ top: '' }, setUp);
    const gitFiles = () => sh('find .git libs/inner/.git -type f | sort | xargs cksum');
    const before = gitFiles();
    await turn(bash('echo new > libs/inner/f'));
    assert.deepEqual(await rewind('--yes'), ['restore libs/inner/f']);
    assert.deepEqual([read('libs/inner/f'), gitFiles()], ['old\n', before]);
  });

  it('moves no branch, index or stash after a commit', async () => {
    const { turn, rewind, sh, read } = await project({ f: 'a' });
    await turn(edit('f', 'a', 'b'));
    sh(COMMIT);
    const git = () => sh('git rev-parse HEAD; git for-each-ref; git ls-files -s; git stash list');
    const before = git();
    await rewind('--yes');
    assert.deepEqual([read('f'), git()], ['a', before]);
  });

  it('never deletes the user’s data when ignore rules change', async () => {
    const { turn, rewind, write, read, sh } = await project({ '.gitignore': 'data/\n', f: 'a' });
    write({ 'data/old.csv': 'kept' });
    sh('touch -d 2020-01-01 data/old.csv');
    await turn(edit('f', 'a', 'b'), bash('echo > .gitignore'));
    write({ 'runs/r1.csv': 'kept' });
    assert.deepEqual(await rewind('--yes'), ['restore .gitignore', 'restore f']);
    assert.deepEqual([read('data/old.csv'), read('runs/r1.csv')], ['kept', 'kept']);
  });

  it('stays small beside a huge file, and says that it doesn’t cover it', async () => {
    const { turn, rewind, home, root } = await project(
      { small: '0123456789' },
      'truncate -s 1G huge',
    );
    await turn(
      ...Array.from({ length: 20 }, (_, n) => bash(`echo ${n} > small`)),
      bash('echo >> huge'),
    );
    assert.ok(sizeOf(join(home, '.oxagen')) < 300_000);
    assert.deepEqual(await rewind('--yes'), ['restore small', `${root}/huge: over 10 MB`]);
  });

  it('gets ready while the model thinks, and misses nothing that changed since', async () => {
    const { turn, rewind, sh, home } = await project({ f: 'a', 'odd\n  size: 99999999': 'b' });
    const isReady = () =>
      fs.readdirSync(home, { recursive: true }).some((name) => name.endsWith('.git/ready'));
    await turn(async () => {
      while (!isReady()) await delay(20);
      sh('echo mine > f');
      return bash('rm f odd*');
    });
    await rewind('--yes');
    assert.equal(sh('cat f odd*'), 'mine\nb');
  });

  it('prunes its oldest copies past the cap', async () => {
    await atHome(scratchFolder(), async () => {
      const store = new BlobStore('/project', 250);
      const ids = ['a', 'b', 'c'].map((letter) => store.put(Buffer.alloc(100, letter)));
      await store.pruneIfDue();
      assert.equal((await Promise.all(ids.map((id) => store.get(id)))).filter(Boolean).length, 2);
    });
  });
});
