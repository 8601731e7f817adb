import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mock } from 'node:test';
import { setImmediate as settled } from 'node:timers/promises';
import { Workload } from '../../server/daemon/workload.ts';

const MINUTE = 60_000;

describe('what keeps the daemon alive', () => {
  beforeEach(() => mock.timers.enable({ apis: ['setTimeout'] }));
  afterEach(() => mock.timers.reset());

  it('is idle 30 minutes after its last work has ended, well or badly', async () => {
    const onIdle = mock.fn();
    const workload = new Workload(onIdle);
    mock.timers.tick(29 * MINUTE);
    const long = Promise.withResolvers();
    const held = workload.hold(() => long.promise, 'A long job');
    assert.equal(await workload.hold(async () => 'short'), 'short');
    await settled();
    mock.timers.tick(600 * MINUTE);
    assert.deepEqual(workload.descriptions, ['A long job']);

    long.reject(new Error('It failed.'));
    await assert.rejects(held, /It failed/);
    await settled();
    assert.deepEqual(workload.descriptions, []);
    mock.timers.tick(30 * MINUTE - 1);
    assert.equal(onIdle.mock.callCount(), 0);
    mock.timers.tick(1);
    assert.equal(onIdle.mock.callCount(), 1);
  });

  it('tells its work to end at a stop, and waits for it', async () => {
    const workload = new Workload(() => {});
    const events = [];
    workload.hold(async (signal) => {
      await once(signal, 'abort');
      await settled();
      events.push('saved');
    });
    await settled();
    await workload.stop();
    assert.deepEqual(events, ['saved']);
  });
});
