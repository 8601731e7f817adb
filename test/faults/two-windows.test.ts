import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { world } from '../support/oxagen.ts';
import { byPrompt, call } from '../support/project.ts';
import { commitAll } from '../support/sandbox.ts';
import { openWindow } from './support/window.ts';

const DONE = { text: 'Done.' };
const range = (count) => Array.from({ length: count }, (_, index) => index);

async function twoWindows(options) {
  const place = await world(options);
  return { ...place, windows: await Promise.all([openWindow(place), openWindow(place)]) };
}

describe('two windows on one workspace', () => {
  it('lose none of each other’s settings or memories', async () => {
    const { windows, read, run } = await twoWindows();
    await Promise.all(
      windows.map(async (window, side) => {
        for (const number of range(10)) {
          const rule = { key: 'permissions.deny', text: `Read(f${side}-${number})` };
          await window.succeed('setSetting', { ...rule, scope: 'project' });
        }
      }),
    );
    await Promise.all(range(6).map((number) => run(['memory', 'add', `Fact ${number}`])));
    assert.equal(parse(read('.oxagen/settings.json')).permissions.deny.length, 20);
    assert.equal((await run(['memory', 'list'])).stdout.match(/Fact \d/g).length, 6);
  });

  it('lose none of each other’s approvals', async () => {
    const place = await world({ files: { 'a.txt': '' } });
    commitAll(place.root);
    const windows = await Promise.all(
      range(4).map((side) => {
        place.write({ [`p${side}/.oxagen/settings.json`]: { env: { SIDE: `${side}` } } });
        return openWindow({ ...place, root: join(place.root, `p${side}`) });
      }),
    );
    const waiting = () => Promise.all(windows.map((window) => window.ask('status')));
    const digests = (await waiting()).map(({ problem }) => problem.remedy.digest);
    await Promise.all(
      windows.map((window, side) => window.succeed('trust', { digest: digests[side] })),
    );
    for (const { problem } of await waiting()) assert.equal(problem, undefined);
  });

  it('keep the changes of both for review, and each turn can be rewound', async () => {
    const steps = (side) => [
      call('write_file', { path: `edited${side}.txt`, content: 'new\n' }),
      DONE,
    ];
    const place = await twoWindows({ steps: byPrompt({ 0: steps(0), 1: steps(1) }) });
    const { windows, root } = place;
    for (const window of windows) await window.succeed('review', { folders: [root] });
    await Promise.all(
      windows.map(async (window, side) => {
        await window.turn(`${side}`, { conversationId: `c${side}` });
        await window.succeed('original', { path: join(root, `edited${side}.txt`) });
      }),
    );
    assert.equal(JSON.parse((await place.run(['replay', '--list', '--json'])).stdout).length, 2);

    const reopened = await openWindow(place);
    await reopened.succeed('review', { folders: [root] });
    await reopened.succeed('decide', { verdict: 'undo' });
    assert.deepEqual(readdirSync(root), []);
  });

  it('never undo in one what was kept in the other', async () => {
    const steps = [call('write_file', { path: 'a.txt', content: 'new\n' }), DONE];
    const { windows, root, read } = await twoWindows({ steps });
    await windows[0].turn('write');
    await windows[0].succeed('original', { path: join(root, 'a.txt') });
    await windows[1].succeed('review', { folders: [root] });
    await windows[1].succeed('decide', { verdict: 'keep' });
    await windows[0].succeed('decide', { verdict: 'undo' });
    assert.equal(read('a.txt'), 'new\n');
  });

  it('both checkpoint commands that run at the same time', async () => {
    const steps = (side) => [call('bash', { command: `echo new > f${side}.txt` }), DONE];
    const { windows, read } = await twoWindows({
      files: { 'f0.txt': 'old\n', 'f1.txt': 'old\n' },
      steps: byPrompt({ 0: steps(0), 1: steps(1) }),
    });
    await Promise.all(
      windows.map((window, side) => window.turn(`${side}`, { conversationId: `c${side}` })),
    );
    for (const [side, window] of windows.entries()) {
      const goal = { messageId: (await window.next('user')).id, scope: 'code' };
      await window.succeed('rewind', { conversationId: `c${side}`, goal, overwrite: [] });
      assert.equal(read(`f${side}.txt`), 'old\n');
    }
  });

  it('take turns in one conversation, and each sees what the other said', async () => {
    const held = Promise.withResolvers();
    const { windows, model, logFiles } = await twoWindows({ steps: [() => held.promise, DONE] });
    const first = windows[0].turn('apple');
    await model.received(1);
    assert.equal((await windows[1].turn('pear')).problem.code, 'busy');
    held.resolve(DONE);
    await first;
    assert.equal((await windows[1].turn('plum')).status, 'complete');
    assert.match(model.requests[1].raw, /apple.*plum/);
    await windows[0].next('end', 2);
    const ids = readFileSync(logFiles()[0], 'utf8').match(/(?<=^{"id":)\d+/gm);
    assert.deepEqual(
      ids.map(Number),
      ids.map((_id, index) => index + 1),
    );
  });

  it('store a whole conversation when the other has deleted it', async () => {
    const { windows, logFiles } = await twoWindows({ steps: [DONE, DONE] });
    await windows[0].turn('apple');
    await windows[1].succeed('deleteConversation');
    await windows[0].succeed('send', { text: 'pear' });
    await windows[0].until(() => windows[0].events().at(-1)?.type === 'end' && logFiles()[0]);
    const log = readFileSync(logFiles()[0], 'utf8');
    assert.match(log, /^{"type":"header".*pear/s);
    assert.doesNotMatch(log, /apple/);
  });
});
