import assert from 'node:assert/strict';
import { startServer } from '../support/language-client.ts';
import { world } from '../support/oxagen.ts';
import { call } from '../support/project.ts';
import { gapsOf, median, ms, range } from './measure.ts';

const DONE = { text: 'Done.' };

export async function* measure() {
  const steps = range(1000).map((n) => call('read_file', { path: 'f', offset: n + 1, limit: 1 }));
  const long = await world({
    files: { f: 'line\n'.repeat(1000) },
    steps: [...steps, DONE],
    settings: { maxSteps: 2000 },
  });
  assert.equal((await long.run(['go'])).code, 0);
  const gaps = gapsOf(long.model.requests);
  yield ['A read step, steps 51-100', ms(median(gaps.slice(50, 100)))];
  yield ['A read step, steps 951-1,000', ms(median(gaps.slice(-50)))];

  const place = await world({ steps: Array(21).fill(DONE) });
  const server = await startServer(place);
  const waits = [];
  for (const turn of range(21)) {
    const start = performance.now();
    await server.ask('send', { text: 'go' });
    await server.next('end', turn + 1);
    waits.push(place.model.requests[turn].time - start);
  }
  yield ['Server: message to first request, first turn', ms(waits[0])];
  yield ['Server: message to first request, later turns', ms(median(waits.slice(1)))];
}
