import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startServer } from '../support/language-client.ts';
import { world } from '../support/oxagen.ts';
import { writeFiles } from '../support/project.ts';
import { write } from '../support/replies.ts';

/** Two turns, each of which creates a file. */
async function twoTurns() {
  const steps = [
    write('a.txt', 'a\n'),
    { text: 'Made "Ä" ```' },
    write('b.txt', 'b\n'),
    { text: 'Made B.' },
  ];
  const place = await world({ steps });
  const server = await startServer(place);
  await server.ask('send', { text: 'first', mode: 'bypass' });
  await server.next('end');
  const attachments = [{ kind: 'text', label: 'a paste', text: 'pasted\nlines' }];
  await server.ask('send', { text: 'second', mode: 'bypass', attachments });
  await server.next('end', 2);
  const messages = () => server.events().filter(({ type }) => type === 'user');
  return {
    ...place,
    server,
    attachments,
    ids: messages().map(({ id }) => id),
    said: () => messages().map(({ text }) => text),
    has: (name) => existsSync(join(place.root, name)),
    titles: async (query) =>
      (await server.ask('conversations', { query })).conversations.map(({ title }) => title),
  };
}

describe('conversations over the wire', () => {
  it('rewinds, keeps the cost, gives the attachments back, and undoes it', async () => {
    const { server, ids, said, has, attachments } = await twoTurns();
    const paid = server.events().filter(({ id, costUsd }) => id > ids[1] && costUsd);
    const goal = { messageId: ids[1], scope: 'both' };
    const { plan } = await server.ask('planRewind', { goal });
    assert.deepEqual(plan.files, [{ path: 'b.txt', action: 'delete' }]);
    assert.ok(has('b.txt'));

    const done = await server.ask('rewind', { goal, overwrite: [] });
    assert.deepEqual(done.attachments, attachments);
    assert.deepEqual([said(), has('a.txt'), has('b.txt')], [['first'], true, false]);
    assert.equal(server.batches.at(-1).rewoundUsd, paid[0].costUsd + paid[1].costUsd);

    await server.ask('rewind', { goal: 'undo', overwrite: [] });
    assert.deepEqual([said(), has('b.txt')], [['first', 'second'], true]);
    assert.equal((await server.next('rewind')).isUndo, true);
  });

  it('follows a rewind from the terminal, and its undoing', async () => {
    const { server, said, run } = await twoTurns();
    await run(['rewind', '--yes']);
    await server.until(() => said().length === 1);
    await run(['rewind', '--undo', '--yes']);
    await server.until(() => said().length === 2);
    assert.deepEqual(said(), ['first', 'second']);
  });

  it('overwrites only the clashes that were named', async () => {
    const { server, ids, root, has } = await twoTurns();
    writeFiles(root, { 'a.txt': 'mine\n', 'b.txt': 'mine\n' });
    await server.ask('rewind', {
      goal: { messageId: ids[0], scope: 'code' },
      overwrite: ['b.txt'],
    });
    assert.equal(readFileSync(join(root, 'a.txt'), 'utf8'), 'mine\n');
    assert.ok(!has('b.txt'));
  });

  it('forks from before a message, leaving the files and the original alone', async () => {
    const { server, ids, said, has, model, titles } = await twoTurns();
    await server.ask('fork', { messageId: ids[1], forkId: 'fork' });
    await server.ask('open', { conversationId: 'fork' });
    assert.ok(server.events().every(({ costUsd }) => costUsd === undefined));
    model.play([{ text: 'Otherwise.' }]);
    await server.ask('send', { conversationId: 'fork', text: 'instead' });
    await server.next('end', 2);
    assert.deepEqual(said(), ['first', 'instead']);
    assert.doesNotMatch(model.requests.at(-1).raw, /Made B/);
    assert.match(model.requests.at(-1).raw, /a\.txt/);
    assert.deepEqual(await titles(), ['Fork of first', 'first']);
    assert.ok(has('b.txt'));
    assert.ok((await server.ask('fork', { messageId: ids[1], forkId: 'fork' })).problem);
  });

  it('searches what was said, renames, exports and deletes', async () => {
    const { server, titles } = await twoTurns();
    const { conversations } = await server.ask('conversations', { query: 'made "ä' });
    assert.equal(conversations[0].excerpt, 'Made "Ä" ```');
    assert.deepEqual(await titles('write_file'), []);

    assert.match((await server.ask('renameConversation', { title: ' ' })).problem.message, /empty/);
    await server.ask('renameConversation', { title: 'Two\nfiles' });
    assert.deepEqual(await titles('two f'), ['Two files']);

    const { markdown } = await server.ask('exportConversation');
    assert.match(markdown, /^# Two files\n\n## You\n\nfirst\n\n## Oxagen/);
    assert.match(markdown, /```diff\nWrite b\.txt\n@@.*\n\+b\n```\n\nMade B\.\n$/);

    await server.ask('deleteConversation');
    assert.deepEqual(await titles(), []);
  });

  it('can answer a turn that was left in the moment it was sent', async () => {
    const place = await world({ steps: [write('a.txt', 'a\n'), { text: 'Done.' }] });
    const server = await startServer(place);
    await Promise.all([
      server.ask('send', { text: 'go', mode: 'ask' }),
      server.ask('open', { conversationId: 'other' }),
    ]);
    await server.ask('answer', { callId: (await server.next('approval')).callId, allow: true });
    assert.equal((await server.next('end')).status, 'complete');
  });

  it('refuses to rewind a running turn, and stops one to delete it', async () => {
    const { server, ids, model, titles, has } = await twoTurns();
    model.play([{ text: 'Half', stall: true }]);
    await server.ask('send', { text: 'third' });
    await model.received(5);
    const goal = { messageId: ids[0], scope: 'both' };
    assert.equal((await server.ask('rewind', { goal, overwrite: [] })).problem.code, 'busy');
    assert.ok(has('a.txt'));
    assert.deepEqual(await server.ask('deleteConversation'), {});
    assert.deepEqual(await titles(), []);
  });
});
