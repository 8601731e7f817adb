// Streams that are cut, stalled or corrupted at random points. The seed is fixed.
import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { modelInProcess } from '../support/in-process-model.ts';
import { jsonLines, ROUTES, world } from '../support/oxagen.ts';
import { call } from '../support/project.ts';

const SEED = 7;

/** Where the event that holds this byte starts. */
const eventAt = (bytes, at) => Math.max(0, bytes.lastIndexOf('data: ', at));
const spliced = (bytes, from, to, text) =>
  Buffer.concat([bytes.subarray(0, from), Buffer.from(text), bytes.subarray(to)]);
const inserted = (text) => (bytes, at) => {
  const start = eventAt(bytes, at);
  return { bytes: spliced(bytes, start, start, `data: ${text}\n\n`), next: 'end' };
};
const cutAnd = (next) => (bytes, at) => ({ bytes: bytes.subarray(0, at), next });

const FAULTS = {
  drop: cutAnd('drop'),
  end: cutAnd('end'),
  stall: cutAnd('stall'),
  // JSON allows this byte nowhere, so no client can take the event for a good one.
  garble(bytes, at) {
    const start = eventAt(bytes, at) + 'data: '.length;
    const within = Math.max(start, Math.min(at, bytes.indexOf('\n', start) - 1));
    return { bytes: spliced(bytes, within, within + 1, '\x01'), next: 'end' };
  },
  page: inserted('<html>502 Bad Gateway</html>'),
  error: inserted(
    JSON.stringify({
      type: 'error',
      error: { type: 'overloaded_error', code: 503, status: 'UNAVAILABLE', message: 'Overloaded' },
    }),
  ),
};

/** `permille` says how far into the stream it strikes. */
const anyFault = (most) =>
  fc.record({
    kind: fc.constantFrom(...Object.keys(FAULTS)),
    permille: fc.noBias(fc.integer({ min: 0, max: most })),
  });

const struck = (step, { kind, permille }) => ({
  ...step,
  damage: (bytes) => FAULTS[kind](bytes, Math.floor((bytes.length * permille) / 1000)),
});

const contentOf = ({ parts, finish }) => [
  finish,
  ...parts
    .filter(({ text }) => text !== '')
    .map(({ type, text, tool, input, defect }) => ({ type, text, tool, input, defect })),
];

const RICH = {
  reasoning: 'The prompt is too long to repeat: größer, 大きい 🌍.',
  text: 'I will look at the image, with some effort.',
  calls: [
    { tool: 'bash', input: { command: 'rm -r build/cache && echo "fertig ✓"' } },
    { tool: 'bash', input: { command: 'ls' } },
  ],
};

describe('a stream that only keeps itself alive', () => {
  for (const [format, heartbeat] of [
    ['anthropic', 'event: ping\ndata: {"type": "ping"}\n\n'],
    ['openai', 'event: keepalive\ndata: {"type":"keepalive","sequence_number":3}\n\n'],
    ['compatible', ': OPENROUTER PROCESSING\r\n\r\n'],
  ]) {
    it(`from ${format} is given up in the end`, async () => {
      const { ask } = await modelInProcess(format);
      const damage = (bytes) => ({ ...cutAnd('stall')(bytes, eventAt(bytes, 400)), heartbeat });
      const { failure } = await ask([{ ...RICH, damage }], 100);
      assert.equal(failure.problem.code, 'stalled');
    });
  }
});

for (const format of Object.keys(ROUTES)) {
  describe(`a broken stream from ${format}`, () => {
    it('gives the whole reply, or a failure that is worth a retry', async () => {
      const { ask } = await modelInProcess(format);
      const { reply: whole } = await ask([RICH]);
      assert.equal(whole.parts.filter(({ type }) => type === 'call').length, 2);
      const codes = new Set();
      const holds = fc.asyncProperty(anyFault(1000), async (fault) => {
        const stallMs = fault.kind === 'stall' ? 40 : undefined;
        // A request that timed out before it arrived must not leave the next one without a step.
        const { reply, failure } = await ask(Array(3).fill(struck(RICH, fault)), stallMs);
        if (failure) {
          assert.ok(failure.isTransient, failure.message);
          assert.doesNotMatch(failure.message, /undefined|\[object|\(\)/);
          codes.add(failure.problem.code);
          return;
        }
        assert.deepEqual(contentOf(reply), contentOf(whole));
        // Usage comes last, so it may be lost. Then it is unknown, never too low.
        if (reply.usage) assert.deepEqual(reply.usage, whole.usage);
      });
      const nearTheEnd = [900, 950, 975, 990, 999, 1000].flatMap((permille) =>
        ['end', 'drop', 'garble'].map((kind) => [{ kind, permille }]),
      );
      await fc.assert(holds, { seed: SEED, numRuns: 100, examples: nearTheEnd });
      assert.deepEqual([...codes].sort(), ['cut-stream', 'provider-error', 'stalled']);
    });

    it('costs a turn nothing but retries, and lets the conversation go on when it fails', async () => {
      const seed = SEED + Object.keys(ROUTES).indexOf(format);
      const faults = await fc.sample(anyFault(600), { seed, numRuns: 4 });
      const append = {
        reasoning: 'I should add a line.',
        text: 'Adding a line.',
        ...call('bash', { command: 'echo x >> count' }),
      };
      const answer = { text: 'There is now one line in the file named count, and no more.' };
      const prices = { 'coder:7b': { input: 1, output: 1 } };
      const { run, model, read } = await world({ format, settings: { prices } });
      async function turn(steps, args, env) {
        model.play(steps);
        const stalls = faults.some(({ kind }) => kind === 'stall');
        const { stdout } = await run(['--json', ...args], {
          env: { ...(stalls && { OXAGEN_STALL_TIMEOUT: '1' }), ...env },
        });
        return jsonLines(stdout).at(-1);
      }

      const steps = [struck(append, faults[0]), append, struck(answer, faults[1]), answer];
      const retried = await turn(steps, ['go']);
      assert.deepEqual([retried.status, retried.text], ['complete', answer.text]);
      assert.equal(model.requests.length, 4);
      assert.equal(read('count'), 'x\n');

      const broken = [struck(append, faults[2]), struck(append, faults[3])];
      const failed = await turn(broken, ['--continue', 'again'], { OXAGEN_MAX_RETRIES: '1' });
      assert.equal(failed.status, 'failed');
      assert.match(failed.problem.message, /Tried 2 times/);
      assert.equal(read('count'), 'x\n');

      const resumed = await turn([answer], ['--continue', 'go on']);
      assert.equal(resumed.status, 'complete');
      assert.deepEqual(model.rejections, []);
      const { raw, results } = model.requests.at(-1);
      assert.equal(results.length, 1);
      assert.equal(raw.split(answer.text).length, 2);
      // Each reply has the same usage, and the first turn had two.
      assert.ok(resumed.costUsd > 0);
      assert.equal(retried.costUsd.toFixed(8), (2 * resumed.costUsd).toFixed(8));
    });
  });
}
