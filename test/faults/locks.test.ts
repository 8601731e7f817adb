// A container or a machine that shares the home folder numbers its processes on its own.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { draftBeside, removeStaleDrafts } from '../../server/workspace/drafts.ts';
import { isLocked, tryLock } from '../../server/workspace/lock.ts';
import { markNow } from '../../server/workspace/processes/process-mark.ts';
import { COMMAND, world } from '../support/oxagen.ts';
import { scratchFolder } from '../support/project.ts';
import { hasBubblewrap } from '../support/sandbox.ts';

const DONE = { text: 'Done.' };
const CONTAINER = 'bwrap --dev-bind / / --unshare-pid --proc /proc --die-with-parent'.split(' ');
const IN_CONTAINER = { command: [...CONTAINER, process.execPath, COMMAND] };

/** A turn that runs in a container, and waits for the model until `reply` is called. */
async function waitingTurn() {
  const { promise, resolve } = Promise.withResolvers();
  const place = await world({ steps: [() => promise, DONE] });
  const first = place.start(['--no-pipeline', 'apple'], IN_CONTAINER);
  await place.model.received(1);
  const [log] = place.logFiles();
  const entry = join(`${log}.lock`, fs.readdirSync(`${log}.lock`)[0]);
  const goOn = (options) => place.run(['--no-pipeline', '--continue', 'pear'], options);
  return { first, log, entry, goOn, reply: () => resolve(DONE) };
}

(hasBubblewrap ? describe : describe.skip)('a lock in a shared home folder', () => {
  it('holds against another container, whose process has the same number, and is renewed', async () => {
    const { first, entry, goOn, reply } = await waitingTurn();
    const watcher = fs.watch(entry);
    const [refused] = await Promise.all([goOn(IN_CONTAINER), once(watcher, 'change')]);
    watcher.close();
    assert.match(refused.stderr, /another window or terminal/);
    reply();
    assert.equal((await first.done).code, 0);
  });

  it('is taken once its lease is over, and the earlier owner writes no more', async () => {
    const { first, log, entry, reply } = await waitingTurn();
    let unlock = tryLock(`${log}.lock`);
    assert.equal(unlock, undefined);
    // The owner may renew it in between.
    while (!unlock) {
      fs.utimesSync(entry, 0, Date.now() / 1000 - 11);
      unlock = tryLock(`${log}.lock`);
    }
    const before = fs.readFileSync(log, 'utf8');
    reply();
    const { code, stderr } = await first.done;
    assert.match(stderr, /taken over by another window/);
    assert.notEqual(code, 0);
    assert.equal(fs.readFileSync(log, 'utf8'), before);
    assert.equal(fs.readdirSync(`${log}.lock`).length, 1);
    unlock();
  });

  it('is free when its owner’s number has gone to another process', () => {
    const [, time, start, realm] = markNow().split('-');
    const owner = [process.ppid, time, Number(start) + 1, realm].join('-');
    const lock = join(scratchFolder({ [`lock/${owner}`]: '' }), 'lock');
    assert.equal(isLocked(lock), false);
    tryLock(lock)();
  });

  it('has drafts beside it that only their age or their process’s end makes stale', async () => {
    const [, time, , realm] = markNow().split('-');
    const [fresh, old] = [0, 1].map((count) => `.oxagen-999999999-${time}-1-1-${count}.tmp`);
    const ended = `.oxagen-999999999-${time}-1-${realm}-0.tmp`;
    const folder = scratchFolder({ [fresh]: '', [old]: '', [ended]: '' });
    const own = draftBeside(join(folder, 'a'));
    fs.writeFileSync(own, '');
    for (const path of [own, join(folder, old)]) fs.utimesSync(path, 0, 0);
    await removeStaleDrafts(folder);
    const left = fs.readdirSync(folder).map((name) => join(folder, name));
    assert.deepEqual(left.sort(), [own, join(folder, fresh)].sort());
  });
});
