// Feeds the parser that is named on the command line. It is a process of its own, so that its memory
// can be capped and a stall ended. Each long input is named first, so a failure says which it was.
import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { PARSERS } from './parsers.ts';

/** Of processor time, which a busy machine hardly changes. */
const MOST_SECONDS = 10;

const { pieces, longest, troublesome, read } = PARSERS[process.argv[2]];
const piece = fc.constantFrom(...pieces);
const joined = (part, maxLength) =>
  fc.array(part, { minLength: 1, maxLength, size: 'max' }).map((parts) => parts.join(''));

const jumble = joined(fc.oneof({ arbitrary: piece, weight: 9 }, fc.string({ unit: 'binary' })), 30);
await fc.assert(
  fc.property(jumble, (text) => void read(text)),
  { seed: 1, numRuns: 400 },
);

const repeats = fc.tuple(piece, joined(piece, 2), piece);
for (const [start, unit, end, times = longest / unit.length] of [
  ...troublesome,
  ...(await fc.sample(repeats, { seed: 2, numRuns: 2 })),
]) {
  console.log(JSON.stringify([start, unit, end]));
  const before = process.threadCpuUsage();
  read(start + unit.repeat(times) + end);
  assert.ok(process.threadCpuUsage(before).user < MOST_SECONDS * 1e6, 'It took too long.');
}
