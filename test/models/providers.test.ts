import assert from 'node:assert/strict';
import { jsonLines, ROUTES, world } from '../support/oxagen.ts';
import { call, FAILING_PROJECT, FIX_REQUEST, FIX_STEPS } from '../support/project.ts';

const LIST = call('list_dir', { path: '.' });

const EFFORT = {
  anthropic: (body) => body.output_config.effort,
  openai: (body) => body.reasoning.effort,
  google: (body) => body.generationConfig.thinkingConfig.thinkingLevel,
  gateway: (body) => body.reasoning,
  compatible: (body) => body.reasoning_effort,
};

/** The request as a cache sees it, with the messages last. */
function prefixOf({ body }) {
  const { messages, input, contents, prompt, ...rest } = body;
  const withoutMarks = (key, value) => (key === 'cache_control' ? undefined : value);
  return JSON.stringify([rest, ...(messages ?? input ?? contents ?? prompt)], withoutMarks).slice(
    0,
    -1,
  );
}

for (const format of Object.keys(ROUTES)) {
  describe(`through ${format}`, () => {
    it('makes a failing test pass, only ever appending to its prompt', async () => {
      const { run, model, read } = await world({
        format,
        files: FAILING_PROJECT,
        steps: FIX_STEPS,
      });
      const { code, stdout, stderr } = await run([FIX_REQUEST]);
      assert.equal(code, 0, stderr);
      assert.match(stdout, /^The test passes now/);
      assert.match(read('src/total.js'), /item.price \* item.quantity/);

      model.play([{ text: 'You are welcome.' }]);
      await run(['--continue', 'thanks']);
      const prefixes = model.requests.map(prefixOf);
      assert.equal(prefixes.length, 5);
      prefixes.slice(1).forEach((prefix, index) => {
        assert.ok(prefix.startsWith(prefixes[index]), `request ${index + 2} changed the prefix`);
      });
      assert.equal(model.requests[0].format, format);
      assert.ok(Buffer.byteLength(model.requests[0].raw) < 11_000);
      assert.deepEqual(model.rejections, []);
    });

    it('streams reasoning and text, and sets the vendor’s own effort', async () => {
      const step = { reasoning: 'Let me think about this.', text: 'Here is a long enough answer.' };
      const { run, model } = await world({ format, steps: [step] });
      const events = jsonLines((await run(['--json', '--effort', 'high', 'hi'])).stdout);
      for (const kind of ['reasoning', 'text']) {
        const deltas = events.filter((event) => event.type === 'delta' && event.kind === kind);
        assert.ok(deltas.length > 1);
        assert.equal(deltas.map(({ text }) => text).join(''), step[kind]);
      }
      assert.equal(EFFORT[format](model.requests[0].body), 'high');
    });

    it('never sends back a blank block, an empty message, a bad name or half a character', async () => {
      const { run, model } = await world({
        format,
        steps: [
          { text: '', ...LIST },
          { text: ' \n', ...call('no such.tool!', {}) },
          { text: 'Half \ud83c', ...call('bash', { command: 'true' }) },
          { text: '' },
          { reasoning: 'Only thoughts.' },
          { text: 'Fine.' },
        ],
      });
      assert.match((await run(['one'])).stderr, /without an answer/);
      await run(['--continue', 'two']);
      assert.equal((await run(['--continue', 'three'])).stdout, 'Fine.\n');
      assert.deepEqual(model.rejections, []);
      assert.match(model.requests.at(-1).results[1], /no tool named .*no such.tool!/);
    });

    for (const cut of [true, 'cleanly']) {
      it(`retries a stream that is cut ${cut === true ? 'off' : cut}, and runs nothing twice`, async () => {
        const append = call('bash', { command: 'echo x >> count' });
        const { run, read } = await world({
          format,
          steps: [{ text: 'Lost words', ...append, cut }, append, { text: 'Done.' }],
        });
        const { stdout, stderr } = await run(['go']);
        assert.match(stderr, /cut off before its end. Retry 1 of 5/);
        assert.deepEqual([stdout, read('count')], ['Done.\n', 'x\n']);
      });
    }

    it('honours Retry-After', async () => {
      const limited = { status: 429, headers: { 'retry-after': '1' } };
      const { run, model } = await world({ format, steps: [limited, { text: 'Done.' }] });
      assert.match((await run(['go'])).stderr, /limiting requests \(429.*Retry 1 of 5 in 1 s/);
      assert.ok(model.requests[1].time - model.requests[0].time >= 990);
    });

    it('names the cause of each failure, and the next step', async () => {
      const settings = { maxRetries: 0, stallTimeout: 1 };
      const { run, model } = await world({ format, settings });
      for (const [step, code] of [
        [{ status: 404, message: 'model: nope' }, 'unknown-model'],
        [{ status: 503, message: 'Overloaded' }, 'provider-error'],
        [{ status: 429 }, 'rate-limit'],
        [{ status: 200, message: 'Unexpected endpoint' }, 'not-a-model'],
        [{ status: 308 }, 'redirect'],
        [{ status: 400, message: 'prompt is too long: 9 tokens' }, 'too-long'],
        [{ status: 400, message: 'Your credit balance is too low' }, 'no-credit'],
        [{ text: 'Some words', stall: true }, 'stalled'],
        [() => new Promise(() => {}), 'stalled'],
      ]) {
        model.play([step]);
        const outcome = await run(['--json', 'go']);
        const { status, problem } = jsonLines(outcome.stdout).at(-1);
        assert.deepEqual(
          [outcome.code, status, problem.code],
          [1, 'failed', code],
          problem.message,
        );
        assert.ok(outcome.stderr.includes(problem.hint));
      }
      model.close();
      assert.match((await run(['go'])).stderr, /Could not reach .* at 127.0.0.1.*ECONNREFUSED/);
    });

    it('says that a key is wrong, without repeating it or retrying', async () => {
      const { run, environment } = await world({ format });
      const variable = Object.keys(environment).find((name) => name.endsWith('_KEY'));
      const { code, stderr } = await run(['go'], { env: { [variable]: 'wrong-key-12345' } });
      assert.equal(code, 1);
      assert.match(stderr, /did not accept the key \(401/);
      assert.doesNotMatch(stderr, /wrong-key-12345|Retry/);
    });

    // Google sends arguments as an object, so they can't be half there.
    if (format === 'google') return;

    it('writes nothing for a call cut off by the output limit, and gives up in the end', async () => {
      const raw = '{"path":"k.txt","content":"half';
      const cutOff = { calls: [{ tool: 'write_file', raw }], finish: 'length' };
      const { run, model, read } = await world({ format, steps: Array(20).fill(cutOff) });
      const { code, stderr } = await run(['go']);
      assert.equal(code, 1);
      assert.match(stderr, /unusable tool calls 4 times/);
      assert.match(model.requests[1].results[0], /hit the output limit/);
      assert.throws(() => read('k.txt'), /ENOENT/);
    });

    it('tells the model about malformed and wrong arguments, and goes on', async () => {
      const calls = [
        { tool: 'read_file', raw: "{path: 'a'}" },
        { tool: 'read_file', raw: '["a"]' },
        { tool: 'read_file', input: { file: 'a' } },
      ];
      const { run, model } = await world({ format, steps: [{ calls }, { text: 'Sorry.' }] });
      assert.equal((await run(['go'])).code, 0);
      const { results } = model.requests[1];
      assert.match(results[0], /not a valid JSON object/);
      assert.match(results[1], /not a valid JSON object/);
      assert.match(
        results[2],
        /Invalid arguments.*Unrecognized key.*file.*takes path, offset, limit/,
      );
    });
  });
}
