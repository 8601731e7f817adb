import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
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

describe('a git command that prints patches', () => {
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
      git show HEAD~1 -- . ':!vault'`);
    assert.deepEqual(await exceptions(gate, 'allow', commands, 'ask'), []);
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
