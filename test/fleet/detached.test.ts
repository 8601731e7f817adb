import assert from 'node:assert/strict';
import { globSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DONE, fleetWorld, write } from '../support/fleet.ts';
import { startServer } from '../support/language-client.ts';
import { afterTest, jsonLines } from '../support/oxagen.ts';

async function detachedWorld(...args) {
  const place = await fleetWorld(...args);
  afterTest(() => place.run(['daemon', 'stop']));
  return place;
}

describe('a detached fleet', () => {
  it('outlives its terminal, and after a crash goes on without repeating a task', async () => {
    const [reached, killed] = [Promise.withResolvers(), Promise.withResolvers()];
    const waits = () => reached.resolve() ?? killed.promise.then(() => DONE);
    const place = await detachedWorld(
      {},
      { a: [write('a.txt', 'a')], b: { dependsOn: ['a'], steps: [write('b.txt', 'b'), waits] } },
    );
    const { code, stdout } = await place.run([
      'fleet',
      'dispatch',
      ...place.agents.slice(1),
      '--json',
    ]);
    assert.equal(code, 0);
    const { fleetId } = jsonLines(stdout).at(-1);
    await reached.promise;
    assert.match((await place.json('daemon', 'status')).work.join(), new RegExp(fleetId));

    const [lock] = globSync(join(place.home, `.oxagen/workspaces/*/fleets/${fleetId}/lock`));
    const again = Promise.withResolvers();
    reached.resolve = again.resolve;
    const watcher = place.start(['fleet', 'watch', fleetId]);
    await watcher.printed('stderr', /b: running/);
    process.kill(Number.parseInt(readdirSync(lock)[0], 10), 'SIGKILL');
    await again.promise;
    killed.resolve();
    assert.equal((await watcher.done).code, 0);
    assert.deepEqual([place.read('a.txt'), place.read('b.txt')], ['a', 'b']);
    const ofFirst = place.model.requests.filter(
      ({ body }) => body.messages[0].content[0].text === 'Task a',
    );
    assert.equal(ofFirst.length, 2);
  });

  it('doesn’t bear the mark of an Oxagen whose hook or command dispatched it', async function () {
    if (process.platform !== 'linux') this.skip();
    const [reached, seen] = [Promise.withResolvers(), Promise.withResolvers()];
    const waits = () => reached.resolve() ?? seen.promise.then(() => DONE);
    const place = await detachedWorld({}, { a: [waits] });
    const env = { OXAGEN_OWNER: '1-1', PASSED_ON: 'yes' };
    await place.run(['fleet', 'dispatch', ...place.agents.slice(1)], { env });
    await reached.promise;
    const [lock] = globSync(join(place.home, '.oxagen/workspaces/*/fleets/*/lock'));
    const pid = Number.parseInt(readdirSync(lock)[0], 10);
    const variables = readFileSync(`/proc/${pid}/environ`, 'utf8');
    seen.resolve();
    assert.deepEqual(variables.match(/OXAGEN_OWNER|PASSED_ON/g), ['PASSED_ON']);
  });

  it('is what a message becomes with dispatchMode, with the editor’s key, after the window has gone', async () => {
    const closed = Promise.withResolvers();
    const steps = [() => closed.promise.then(() => write('a.txt', 'a'))];
    const place = await detachedWorld({}, { a: steps }, { settings: { dispatchMode: true } });
    const environment = { ...place.environment, ANTHROPIC_API_KEY: undefined };
    const { ask, next, child } = await startServer(
      { ...place, environment },
      { keys: { anthropic: place.model.key } },
    );
    await ask('send', { text: 'Task a' });
    await ask('answer', { callId: (await next('approval')).callId, allow: true });
    assert.equal((await next('end')).status, 'complete');
    child.kill('SIGKILL');
    closed.resolve();
    assert.equal((await place.run(['fleet', 'watch'])).code, 0);
    assert.equal(place.read('a.txt'), 'a');
  });

  for (const args of [['Task a &'], ['--detach', 'Task a']]) {
    it(`is what the command makes of ${args.join(' ')}`, async () => {
      const left = Promise.withResolvers();
      const place = await detachedWorld(
        {},
        { a: [() => left.promise.then(() => write('a.txt', 'a'))] },
      );
      const { code, stdout } = await place.run(args);
      assert.deepEqual([code, /runs detached/.test(stdout)], [0, true]);
      left.resolve();
      assert.equal((await place.run(['fleet', 'watch'])).code, 0);
      assert.equal(place.read('a.txt'), 'a');
    });
  }

  it('is what the panel makes of a message that ends in " &"', async () => {
    const place = await detachedWorld({}, { a: [write('a.txt', 'a')] });
    const { ask, next } = await startServer(place);
    await ask('send', { text: 'Task a &' });
    await ask('answer', { callId: (await next('approval')).callId, allow: true });
    await next('end');
    assert.equal((await place.run(['fleet', 'watch'])).code, 0);
    const { goal, tasks } = await place.latest();
    assert.deepEqual([goal, tasks[0].id, place.read('a.txt')], ['Task a', 'task-a', 'a']);
  });

  it('is not what piped text that ends in " &" becomes', async () => {
    const place = await detachedWorld({}, {});
    const { stdout } = await place.run(['explain'], { stdin: 'sleep 5 &\n' });
    assert.deepEqual([stdout, await place.latest()], ['Done.\n', undefined]);
  });
});
