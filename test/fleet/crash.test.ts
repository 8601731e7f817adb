import assert from 'node:assert/strict';
import { mkdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { DONE, fleetWorld, write } from '../support/fleet.ts';

const POINTS = await fc.sample(fc.noBias(fc.integer({ min: 1, max: 36 })), {
  seed: 11,
  numRuns: 5,
});
const IDS = ['a', 'b', 'c', 'd', 'e'];
/** As a model would, it makes again a call that the crash interrupted. */
const writing = (id) => {
  const step = write(`${id}.txt`, id);
  return [step, ({ results }) => (/Oxagen stopped/.test(results.at(-1)) ? step : DONE)];
};
const TASKS = Object.fromEntries(
  IDS.map((id) => [id, { steps: writing(id), dependsOn: id === 'e' ? ['a', 'b'] : undefined }]),
);

/** Kills it at that change to the repository or the project. False if it ended first. */
async function killAt(place, args, changes) {
  const { child, done } = place.start(args);
  let seen = 0;
  const watchers = ['', '.git/objects', '.git/worktrees'].map((folder) => {
    mkdirSync(join(place.root, folder), { recursive: true });
    return watch(join(place.root, folder), () => ++seen === changes && child.kill('SIGKILL'));
  });
  const { code } = await done;
  for (const watcher of watchers) watcher.close();
  return code === null;
}

describe('a fleet that is killed', function () {
  this.timeout(120_000);

  for (const changes of POINTS) {
    it(`at change ${changes} resumes, and repeats no finished task`, async () => {
      const place = await fleetWorld({ 'README.md': '' }, TASKS);
      await killAt(place, [...place.agents, '--concurrency', '3'], changes);
      const crashed = await place.latest();
      const finished = crashed?.tasks.filter(({ status }) => /finished|done/.test(status)) ?? [];
      const asked = place.model.requests.length;

      const { code, stderr } = await place.run(crashed ? ['fleet', 'resume'] : place.agents);
      assert.equal(code, 0, stderr);
      assert.deepEqual(
        IDS.map((id) => place.read(`${id}.txt`)),
        IDS,
      );
      const again = place.model.requests
        .slice(asked)
        .map(({ body }) => body.messages[0].content[0].text[5]);
      assert.deepEqual(
        finished.filter(({ id }) => again.includes(id)),
        [],
      );
      await place.json('fleet', 'clean');
      assert.deepEqual([place.worktrees(), place.branches()], [[], []]);
    });
  }

  it('is cleaned up with its unfinished work kept', async () => {
    const kill = () => run.child.kill('SIGKILL') && { text: '', stall: true };
    const place = await fleetWorld({}, { a: [write('half.txt', 'half'), kill] });
    const run = place.start(place.agents);
    await run.done;
    assert.equal((await place.latest()).status, 'interrupted');
    const { kept } = await place.json('fleet', 'clean');
    assert.equal(place.git('show', `${kept[0]}:half.txt`), 'half');
    assert.deepEqual(place.worktrees(), []);
  });
});
