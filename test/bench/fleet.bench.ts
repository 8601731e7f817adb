import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { DONE, fleetWorld, write } from '../support/fleet.ts';
import { call } from '../support/project.ts';
import { editToDiagnostics, settings } from './language.bench.ts';
import { median, ms, range } from './measure.ts';

const FILES = Object.fromEntries(
  range(200).map((n) => [`src/m${n}.js`, `export const v = ${n};\n`]),
);
const slowly = (step) => () => delay(1000, step);
const fiveSteps = (n) =>
  [
    call('grep', { pattern: `v = ${n};` }),
    call('read_file', { path: `src/m${n}.js` }),
    write(`out/${n}.js`, '1;\n'),
    call('bash', { command: `echo ${n} > out/${n}.txt` }),
    DONE,
  ].map(slowly);
const fleetOf = (count, stepsOf) =>
  fleetWorld(FILES, Object.fromEntries(range(count).map((n) => [`t${n}`, stepsOf(n)])));

async function timed(count) {
  const runs = [];
  for (const _round of range(3)) {
    const place = await fleetOf(count, fiveSteps);
    const start = performance.now();
    const { child, done, printed } = place.start([...place.agents, '--concurrency', '8']);
    await printed('stderr', /: done/);
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1] / 1024;
    assert.equal((await done).code, 0);
    runs.push({ time: performance.now() - start, peak });
  }
  return { time: median(runs.map(({ time }) => time)), peak: median(runs.map(({ peak }) => peak)) };
}

export async function* measure() {
  const [one, eight] = [await timed(1), await timed(8)];
  yield [
    'Five steps of 1 s: one task, eight at once',
    `${ms(one.time)}, ${ms(eight.time)} (${(eight.time / one.time).toFixed(2)} times)`,
  ];
  yield ['Peak memory for each further agent', `${((eight.peak - one.peak) / 7).toFixed(1)} MB`];

  let begun = 0;
  const all = Promise.withResolvers();
  const streaming = () =>
    (++begun === 8 && all.resolve()) || { text: 'word '.repeat(20_000), everyMs: 10 };
  const place = await fleetOf(8, () => [streaming]);
  async function startFleet({ ask, next }) {
    await ask('send', { text: `/fleet --concurrency 8 --tasks ${place.agents[2]}` });
    await ask('answer', { callId: (await next('approval')).callId, allow: true });
    await all.promise;
  }
  for (const [title, meanwhile] of [['at rest'], ['with 8 agents streaming', startFleet]])
    yield [
      `Edit to diagnostics, p95, ${title}`,
      await editToDiagnostics(place, '.oxagen/settings.json', settings(50), meanwhile),
    ];
}
