import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DONE, edit, fleetWorld, write } from '../support/fleet.ts';
import { codeRepository, commit } from '../support/importing.ts';
import { bash } from '../support/replies.ts';

const FAILURE = { status: 400, message: 'Scripted failure' };
const COMMIT = 'git -c user.name=T -c user.email=t@example.test commit -qm work';

/** Its one task has failed once, and left `half.txt` on a branch. */
async function failedFleet() {
  let tries = 0;
  const steps = [write('half.txt', 'half\n'), () => (tries++ ? DONE : FAILURE)];
  const place = await fleetWorld({ 'a.txt': 'a\n' }, { t: steps });
  await place.fleet();
  return { ...place, branch: place.branches()[0] };
}

describe('a fleet and git', function () {
  this.timeout(120_000);

  it('goes on from what the person committed to a kept branch, and leaves one that is checked out', async () => {
    const place = await failedFleet();
    place.git('switch', place.branch);
    commit(place.root, { 'mine.txt': 'mine\n' });
    const refused = await place.run(['fleet', 'resume']);
    assert.match(refused.stderr, /task-t is checked out/);
    assert.deepEqual((await place.json('fleet', 'clean', '--force')).kept, [place.branch]);
    place.git('switch', 'main');
    assert.equal((await place.run(['fleet', 'resume'])).code, 0);
    assert.deepEqual([place.read('half.txt'), place.read('mine.txt')], ['half\n', 'mine\n']);
  });

  it('brings the files of a repository that a task made', async () => {
    const scaffold = `git init -q app && cd app && echo x > x.txt && git add . && ${COMMIT}`;
    const place = await fleetWorld(
      {},
      { t: [bash(`${scaffold} && git init -q inner && echo y > inner/y.txt`)] },
    );
    const { code, result } = await place.fleet('--mode', 'bypass');
    assert.equal(code, 0, result.text);
    assert.deepEqual([place.read('app/x.txt'), place.read('app/inner/y.txt')], ['x\n', 'y\n']);
  });

  it('deletes no file that a task only stopped tracking', async () => {
    const place = await fleetWorld(
      { 'local.json': '{}' },
      { t: [bash('echo local.json > .gitignore; git rm --cached local.json')] },
    );
    assert.equal((await place.fleet('--mode', 'bypass')).code, 0);
    assert.equal(place.read('local.json'), '{}');
  });

  it('commits nothing that it lent to a task which rewrites .gitignore', async () => {
    const place = await fleetWorld(
      { '.gitignore': 'node_modules/\n*.local.json\n' },
      { t: [bash('echo dist > .gitignore'), FAILURE] },
    );
    place.write({ '.oxagen/settings.local.json': {}, 'node_modules/dep/index.js': '' });
    await place.fleet();
    assert.equal(place.git('ls-tree', '-r', '--name-only', place.branches()[0]), '.gitignore');
  });

  it('keeps the line ends of a file that git converts', async () => {
    const meanwhile = () => {
      place.write({ 'b.txt': 'one\r\n\r\n\r\nmine\r\n' });
      return DONE;
    };
    const text = 'one\r\n\r\n\r\ntwo\r\n';
    const place = await fleetWorld(
      { '.gitattributes': '* text=auto\n', 'a.txt': text, 'b.txt': text },
      { t: [edit('a.txt', 'one', 'ONE'), edit('b.txt', 'one', 'ONE'), meanwhile] },
    );
    await place.fleet();
    assert.deepEqual(
      [place.read('a.txt'), place.read('b.txt')],
      ['ONE\r\n\r\n\r\ntwo\r\n', 'ONE\r\n\r\n\r\nmine\r\n'],
    );
  });

  it('brings no file twice, and puts a file in the place of nested folders', async () => {
    const meanwhile = () => {
      place.write({ 'b.txt': 'mine\n' });
      return DONE;
    };
    const place = await fleetWorld(
      { 'a.txt': 'a\n', 'b.txt': 'b\n', 'd/e/f.txt': 'f', g: 'g' },
      { t: [bash('rm -r d g; mkdir g; echo new | tee a.txt b.txt d g/h'), meanwhile] },
    );
    assert.equal((await place.fleet()).code, 1);
    assert.deepEqual([place.read('d'), place.read('g/h')], ['new\n', 'new\n']);
    place.git('restore', 'a.txt', 'b.txt');
    assert.equal((await place.run(['fleet', 'resume'])).code, 0);
    assert.deepEqual([place.read('a.txt'), place.read('b.txt')], ['a\n', 'new\n']);
  });

  it('keeps the worktree of a task that wrote into a submodule', async () => {
    const place = await fleetWorld({}, { t: [bash('echo new > lib/new.txt')] });
    const library = codeRepository({ 'x.txt': 'x' });
    place.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'lib');
    assert.match((await place.fleet()).result.text, /failed.*inside a submodule/s);
    await place.run(['fleet', 'clean']);
    assert.notDeepEqual(place.worktrees(), []);
    await place.json('fleet', 'clean', '--force');
    assert.deepEqual(place.worktrees(), []);
  });

  it('starts from an uncommitted .env template, and from no staged key', async () => {
    const place = await fleetWorld({}, { t: [write('a.txt', 'a'), FAILURE] });
    place.write({ '.env': 'KEY=1', '.env.example': 'KEY=' });
    place.write({ id_rsa: 'k', 'certs/*.pem': 'k', 'prod.env': 'k', '.envrc': 'k' });
    place.git('add', '.env');
    await place.fleet();
    assert.equal(place.git('ls-tree', '--name-only', place.branches()[0]), '.env.example\na.txt');
    assert.equal(place.git('ls-files'), '.env');
  });

  it('keeps the subfolder that it runs in, and refuses one that git ignores', async () => {
    const files = { 'pkg/a/a.txt': 'a', '.gitignore': 'out/' };
    const place = await fleetWorld(files, { t: [bash('rm -r a')] });
    place.write({ 'out/b.txt': 'b' });
    const runIn = (folder) => place.run(place.agents, { cwd: join(place.root, folder) });
    assert.match((await runIn('out')).stderr, /ignores .*out, so/);
    assert.equal((await runIn('pkg')).code, 0);
    assert.deepEqual(
      ['pkg', 'pkg/a'].map((path) => existsSync(join(place.root, path))),
      [true, false],
    );
  });

  it('does not replace the branch of a task that has run already', async () => {
    const place = await fleetWorld({}, { t: [write('a.txt', 'a')] });
    await place.fleet('--task', 't');
    const { code, result } = await place.fleet('--task', 't');
    assert.equal(code, 1);
    assert.match(result.problem.message, /has run already.*task-t/);
  });

  for (const mode of [[], ['--mode', 'bypass']]) {
    it(`lets no task change the person’s branches or remotes ${mode.join(' ')}`, async () => {
      const commands = [
        `git switch feature && echo x > x.txt && git add . && ${COMMIT}`,
        `git checkout feature && echo y > y.txt && git add . && ${COMMIT}`,
        'git branch -D spare',
        'git update-ref -d refs/heads/main',
        'git remote add other ../other',
        `echo z > z.txt && git add . && ${COMMIT}`,
      ];
      const place = await fleetWorld({ 'a.txt': 'a\n' }, { t: commands.map(bash) });
      for (const name of ['feature', 'spare']) place.git('branch', name);
      const theirs = () => [place.git('for-each-ref'), place.read('.git/config')];
      const before = theirs();
      await place.fleet(...mode);
      assert.deepEqual(theirs(), before);
      assert.equal(place.read('z.txt'), 'z\n');
    });
  }
});
