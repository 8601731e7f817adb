import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../support/project.ts';
import { memoryWorld, ROUNDING } from './support.ts';

describe('the memory commands', () => {
  it('remember, list and forget with no model', async () => {
    const { succeed, memory, model } = await memoryWorld();
    await succeed([`/remember ${ROUNDING}`]);
    await succeed([`/remember ${ROUNDING}`]);
    await succeed([`/remember The key is ${model.key}`, '--scope', 'user']);
    const [user, own, ...rest] = await memory('list');
    assert.deepEqual([user.scope, user.text], ['user', 'The key is [masked by Oxagen]']);
    assert.deepEqual([own.scope, own.status, own.text, rest], ['project', 'active', ROUNDING, []]);
    assert.equal((await succeed(['/memories invoices'])).stdout, `${own.id}: ${ROUNDING}\n`);
    await succeed([`/forget ${user.id}`]);
    assert.deepEqual(await memory('list'), [own]);
    assert.equal(model.requests.length, 0);
  });

  it('name what is wrong with their input', async () => {
    const { run, memory } = await memoryWorld();
    for (const [args, cause] of [
      [['/remember'], /nothing to remember/],
      [['/remember --scope team x'], /doesn’t take/],
      [['/forget 12345678'], /no memory “12345678”/],
      [['memory', 'add', '長'.repeat(700)], /holds up to/],
      [['memory', 'accept'], /Use: oxagen memory/],
    ]) {
      const { code, stderr } = await run(args);
      assert.equal(code, 2);
      assert.match(stderr, cause);
    }
    assert.deepEqual(await memory('list'), []);
  });

  it('share a project’s memories with its subfolders and worktrees, and no further', async () => {
    const { root, git, succeed, recalled } = await memoryWorld({ files: { 'api/a.txt': 'a' } });
    const linked = join(scratchFolder(), 'linked');
    git('init', '-q');
    git('commit', '-q', '--allow-empty', '-m', 'Start');
    git('worktree', 'add', '-q', linked);
    await succeed(['memory', 'add', ROUNDING], { cwd: join(root, 'api') });
    await succeed(['memory', 'add', '--scope', 'user', 'Call an invoice a bill.']);
    assert.equal((await recalled('total the invoice', { cwd: linked })).length, 2);
    assert.deepEqual(await recalled('total the invoice', { cwd: scratchFolder() }), [
      'Call an invoice a bill.',
    ]);
  });

  it('promote to a rule, and keep the memory when the name is taken', async () => {
    const files = { '.oxagen/rules/taken.md': 'Mine.' };
    const { memory, run, read, recalled, model } = await memoryWorld({ files });
    const text = `---\nguard-deny-command: "ls"\n---\n${ROUNDING}`;
    const { id } = await memory('add', '--', text);
    assert.notEqual((await run(['memory', 'promote', id, 'rule', 'taken'])).code, 0);
    assert.equal(read('.oxagen/rules/taken.md'), 'Mine.');
    assert.match((await memory('promote', id)).file, /^\.oxagen\/rules\/[\w-]+\.md$/);
    assert.deepEqual(await recalled('total the invoice'), []);
    assert.ok(model.requests[0].body.system[0].text.includes(text));
    assert.deepEqual(await memory('list'), []);
  });

  it('promote a user’s memory to a rule outside the project', async () => {
    const { memory, home } = await memoryWorld();
    const { id } = await memory('add', '--scope', 'user', ROUNDING);
    await memory('promote', id, 'rule', 'rounding');
    assert.match(readFileSync(join(home, '.config/oxagen/rules/rounding.md'), 'utf8'), /half to/);
  });

  it('promote to a record, which takes the memory’s place once merged', async () => {
    const { memory, succeed, recalled, model } = await memoryWorld();
    const { id } = await memory('add', ROUNDING);
    await memory('promote', id, 'record', 'fact');
    assert.deepEqual(await recalled('total the invoice'), [ROUNDING]);
    await succeed(['steering', 'merge']);
    assert.deepEqual(await recalled('total the invoice'), []);
    assert.ok(model.requests.at(-1).raw.includes(ROUNDING));
  });
});
