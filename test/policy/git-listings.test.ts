import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { codeRepository, commit, gitIn } from '../support/importing.ts';
import { writeFiles } from '../support/project.ts';
import { exceptions, gateOf, lines, permissions } from '../support/rules.ts';

/** The denied file came in the first commit, and the second leaves it alone. */
async function repository() {
  const gate = await gateOf(permissions({ deny: ['Read(vault/**)'] }));
  codeRepository({ 'vault/a': 'plum', 'src/b': 'one' }, {}, gate.root);
  commit(gate.root, { 'src/b': 'two' });
  writeFiles(gate.root, { 'src/b': 'three' });
  return gate;
}

const hashOf = (gate, name) => gitIn(gate.root, 'rev-parse', name).trim();

describe('a git command that prints patches or stored files', () => {
  it('runs while they hold no file that a rule denies', async () => {
    const gate = await repository();
    writeFiles(gate.root, { 'vault/untracked': '' });
    const commands = lines(`
      git diff
      git diff HEAD~1
      git show
      git log -p -1
      git log -p -- src
      git log --stat
      git show --stat HEAD~1
      git show HEAD~1:src/b
      git show HEAD~1 -- . ':!vault'
      git show ${hashOf(gate, 'HEAD')}
      git -C src show HEAD:src/b HEAD:./b :src/b
      git cat-file -p HEAD
      git cat-file blob ${hashOf(gate, 'HEAD')}:src/b
      git cat-file -s ${hashOf(gate, 'HEAD:vault/a')}
      git grep -n one HEAD~1 -- src
      git grep --cached two src
      git grep three src ':!vault'`);
    assert.deepEqual(await exceptions(gate, 'allow', commands, 'ask'), []);
  });

  it('is refused however a denied file in the history is named, even once it is gone', async () => {
    const gate = await repository();
    const [blob, tree] = ['HEAD:vault/a', 'HEAD:vault'].map((name) => hashOf(gate, name));
    rmSync(join(gate.root, 'vault'), { recursive: true });
    const commands = lines(`
      git cat-file -p ${blob}
      git cat-file blob ${blob.slice(0, 7)}
      git show ${blob}
      git show --stat ${blob}
      git show ${tree}:a
      git diff ${hashOf(gate, 'HEAD:src/b')} ${blob}
      git diff ${hashOf(gate, 'HEAD:src')} ${tree}
      git cat-file -p $(cat src/b)
      git cat-file --batch < src/b
      git cat-file --batch-all-objects --batch
      git unpack-file ${blob}
      git -C src show HEAD:vault/a
      cd src && git cat-file -p :vault/a
      git grep plum HEAD
      git grep -e plum HEAD~1 HEAD
      git grep plum ${tree}
      git grep --cached plum
      git archive HEAD | tar -xO
      git fast-export --all`);
    assert.deepEqual(await exceptions(gate, 'deny', commands, 'bypass'), []);
  });

  it('counts what its script stages, and nothing else that is untracked', async () => {
    const gate = await repository();
    writeFiles(gate.root, { 'vault/new': 'fig', 'src/c': '' });
    const harmless = lines(`
      git add src && git diff --staged
      cd src && git add . && git commit -m c && git show
      git add -A && git commit -m all`);
    assert.deepEqual(await exceptions(gate, 'allow', harmless, 'bypass'), []);
    const printing = lines(`
      git add . && git diff --staged
      cd src && git add -A && git commit -m all && git show
      git stash -u && git stash show -p -u`);
    assert.deepEqual(await exceptions(gate, 'deny', printing, 'bypass'), []);

    writeFiles(gate.root, { '.gitignore': 'new' });
    assert.equal((await gate.run('git add . && git diff --staged', 'bypass')).verdict, 'allow');
    assert.equal((await gate.run('git add -f . && git diff --staged', 'bypass')).verdict, 'deny');
  });

  it('is refused when it would print the text of files that the sandbox makes look deleted', async () => {
    const commands = ['git diff HEAD --binary', 'git diff -a HEAD', 'git diff --text HEAD'];
    assert.deepEqual(await exceptions(await repository(), 'deny', commands, 'unattended'), []);
  });

  it('is refused when they would hold one', async () => {
    const gate = await repository();
    writeFiles(gate.root, { 'vault/a': 'pear' });
    const commands = lines(`
      git diff
      cd src && git diff HEAD
      git -C src diff --stat -p
      git show HEAD~1
      git log -p
      git log -p -1 --skip 1
      git log -p --full-diff -- src
      git diff-tree -p --root HEAD~1
      git show $(cat src/b)
      git add -A && git diff --cached`);
    assert.deepEqual(await exceptions(gate, 'deny', commands, 'bypass'), []);
  });

  it('is judged without running any program that the repository names', async () => {
    const gate = await repository();
    gitIn(gate.root, 'config', 'filter.a=b.clean', 'touch ran; cat');
    gitIn(gate.root, 'config', 'filter.a=b.required', 'true');
    writeFiles(gate.root, { '.gitattributes': '* filter=a=b', 'vault/a': 'pear' });
    assert.match((await gate.run('git diff')).reason, /forbids reading vault\/a/);
    assert.ok(!existsSync(join(gate.root, 'ran')));
    gitIn(gate.root, 'diff');
    assert.ok(existsSync(join(gate.root, 'ran')));
  });
});
