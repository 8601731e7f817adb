// What real services answer, in their own words and shapes.
import assert from 'node:assert/strict';
import { complaintIn, refusedExtra, refusedPart } from '../../server/models/concessions.ts';
import { ModelFailure } from '../../server/models/errors.ts';
import { Throttle } from '../../server/models/throttle.ts';
import { modelInProcess } from '../support/in-process-model.ts';
import { ROUTES, world } from '../support/oxagen.ts';
import { call } from '../support/project.ts';

const DONE = { text: 'Done.' };
const http = (status, body) => ({ status, body });
const saying = (status, message, more) => http(status, { error: { message, ...more } });
/** The event comes after some of the reply, so the status was 200. */
const midway = (event) => ({
  text: 'Some words come first, and then it fails.',
  damage: (bytes) => ({
    bytes: `${String(bytes).split('\n\n').slice(0, 3).join('\n\n')}\n\ndata: ${JSON.stringify(event)}\n\n`,
    next: 'end',
  }),
});
const openAiFailed = (code, message) =>
  midway({ type: 'response.failed', sequence_number: 9, response: { error: { code, message } } });
const googleQuota = (quotaId) =>
  saying(429, 'You exceeded your current quota.', {
    code: 429,
    status: 'RESOURCE_EXHAUSTED',
    details: [{ violations: [{ quotaId }] }, { retryDelay: '34s' }],
  });
const anthropicError = (status, error) => http(status, { type: 'error', error });

/** The format, what it answers, the code that this means, and words that must reach the person. */
const ANSWERS = [
  [
    'anthropic',
    anthropicError(429, {
      type: 'rate_limit_error',
      message: 'Monthly threshold crossed.',
      details: { error_code: 'enforced_spend_limit_reached' },
    }),
    'no-quota',
    'Monthly threshold',
  ],
  [
    'anthropic',
    { status: 400, message: 'You have reached your specified API usage limits.' },
    'no-quota',
    'usage limits',
  ],
  [
    'anthropic',
    { status: 400, message: 'input length and `max_tokens` exceed context limit: 9 + 9 > 9' },
    'too-long',
    '9 + 9',
  ],
  [
    'anthropic',
    midway({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }),
    'provider-error',
    '529: Overloaded',
  ],
  ['anthropic', saying(400, 'LiteLLM: prompt is too long'), 'too-long', 'LiteLLM'],
  [
    'openai',
    saying(429, 'Request too large for gpt-6-luna on tokens per min (TPM): Limit 9, Requested 10.'),
    'too-long',
    'Limit 9',
  ],
  [
    'openai',
    openAiFailed('insufficient_quota', 'You exceeded your current quota.'),
    'no-credit',
    'current quota',
  ],
  [
    'openai',
    openAiFailed('context_length_exceeded', 'Your input exceeds the context window.'),
    'too-long',
    'Your input',
  ],
  [
    'google',
    googleQuota('GenerateRequestsPerDayPerProjectPerModel-FreeTier'),
    'no-quota',
    'current quota',
  ],
  [
    'google',
    googleQuota('GenerateRequestsPerMinutePerProjectPerModel'),
    'rate-limit',
    'current quota',
  ],
  ['gateway', http(502, 'upstream connect error'), 'provider-error', 'upstream connect error'],
  ['gateway', midway({ type: 'error', error: 'prompt is too long' }), 'too-long', 'prompt is'],
  [
    'compatible',
    http(400, { error: 'The number of tokens to keep is greater than the context length' }),
    'too-long',
    'tokens to keep',
  ],
  [
    'compatible',
    midway({ error: 'The model is loaded with a context length of only 4096' }),
    'too-long',
    'only 4096',
  ],
  [
    'compatible',
    saying(500, 'the request exceeds the available context size'),
    'too-long',
    'available',
  ],
  [
    'compatible',
    http(400, { code: 'invalid-argument', error: "This model's maximum prompt length is 9" }),
    'too-long',
    'length is 9',
  ],
  [
    'compatible',
    http(400, { object: 'error', message: 'Tool choice needs a parser' }),
    'rejected',
    'needs a parser',
  ],
  ['compatible', http(422, { detail: [{ msg: 'Field required' }] }), 'rejected', 'Field required'],
  ['compatible', http(400, [{ error: { message: 'API key not valid.' } }]), 'bad-key', 'not valid'],
  [
    'compatible',
    saying(400, 'Provider returned error', {
      metadata: { raw: '{"error":{"message":"prompt is too long"}}' },
    }),
    'too-long',
    'prompt is too long',
  ],
  ['compatible', saying(500, 'image input is not supported'), 'rejected', 'image input'],
  [
    'compatible',
    saying(429, 'Too many tokens for this context window of time'),
    'rate-limit',
    'Too many',
  ],
  ['openai', saying(504, 'The upstream took too long to respond'), 'provider-error', 'upstream'],
  ['openai', saying(408, 'Reading the prompt took too long'), 'provider-error', 'Reading'],
  ['compatible', saying(503, 'The request queue is too long'), 'provider-error', 'queue'],
  ['openai', saying(400, "Invalid 'tools[3].name': string too long."), 'rejected', 'tools[3]'],
  ['compatible', saying(400, 'max_tokens is too large: 32000'), 'rejected', 'max_tokens'],
  ['openai', saying(400, "Invalid 'input[3].output': string too long."), 'too-long', 'input[3]'],
  ['compatible', saying(400, 'Request body is too large'), 'too-long', 'Request body'],
];

describe('a provider’s error', () => {
  for (const [format, step, code, words] of ANSWERS) {
    it(`from ${format} with “${words}” is ${code}`, async () => {
      const { failure } = await (await modelInProcess(format)).ask([step]);
      assert.equal(failure.problem.code, code, failure.message);
      assert.ok(failure.message.includes(words), failure.message);
    });
  }

  it('gives its wait in a header, a field or a sentence', async () => {
    const limited = (wait) => openAiFailed('rate_limit_exceeded', `Please try again in ${wait}.`);
    for (const [format, step, wait] of [
      ['openai', { status: 429, headers: { 'retry-after-ms': '250', 'retry-after': '1' } }, 250],
      ['openai', { status: 429, headers: { 'retry-after': 'Thu, 01 Jan 2015 00:00:00 GMT' } }, 0],
      ['openai', limited('799ms'), 799],
      ['openai', limited('1m2.5s'), 62_500],
      ['openai', limited('a moment'), undefined],
      ['google', googleQuota('PerMinute'), 34_000],
    ]) {
      const { failure } = await (await modelInProcess(format)).ask([step]);
      assert.deepEqual([failure.problem.code, failure.retryAfterMs], ['rate-limit', wait]);
    }
  });
});

describe('a fleet’s shared rate limit', () => {
  it('pauses even when told to wait no time', async () => {
    const limited = new ModelFailure({ code: 'rate-limit', message: 'Limited.', hint: '' }, 0);
    const stop = new AbortController();
    let requests = 0;
    async function reply() {
      // Only a pause lets this run before the hundredth request.
      setImmediate(() => stop.abort());
      if (++requests < 100) throw limited;
    }
    await assert.rejects(
      new Throttle().around({ reply }).reply({}, () => {}, stop.signal),
      /abort/i,
    );
    assert.equal(requests, 1);
  });
});

describe('the end of a reply', () => {
  for (const [format, ending, meaning] of [
    ['anthropic', 'refusal', 'filtered'],
    ['anthropic', 'model_context_window_exceeded', 'length'],
    ['openai', 'content_filter', 'filtered'],
    ['openai', 'a_new_reason', 'provider-error'],
    ['google', 'RECITATION', 'filtered'],
    ['google', 'MALFORMED_FUNCTION_CALL', 'provider-error'],
    ['compatible', 'error', 'provider-error'],
    ['compatible', 'abort', 'provider-error'],
    ['compatible', 'insufficient_system_resource', 'provider-error'],
    ['compatible', 'model_length', 'length'],
    ['compatible', 'sensitive', 'filtered'],
    ['compatible', 'eos', 'done'],
    ['compatible', 'STOP', 'done'],
  ]) {
    it(`as ${ending} from ${format} is ${meaning}`, async () => {
      const { reply, failure } = await (await modelInProcess(format)).ask([{ ...DONE, ending }]);
      assert.equal(reply?.finish ?? failure.problem.code, meaning);
    });
  }

  for (const format of Object.keys(ROUTES).filter((name) => name !== 'google')) {
    it(`from ${format}, before a call’s first argument, leaves that call cut off`, async () => {
      const calls = [
        { tool: 'bash', input: { command: 'ls' } },
        { tool: 'bash', raw: '' },
      ];
      const { reply } = await (await modelInProcess(format)).ask([{ calls, finish: 'length' }]);
      assert.deepEqual(
        reply.parts.map(({ defect }) => defect),
        [undefined, 'cut-off'],
      );
    });
  }
});

describe('what a request can go without', () => {
  it('is OpenAI’s reasoning summary, for an organization that isn’t verified', async () => {
    const { ask, model } = await modelInProcess('openai', { tuning: { effort: 'high' } });
    const refusal = saying(
      400,
      'Your organization must be verified to generate reasoning summaries.',
    );
    assert.ok((await ask([refusal, DONE])).reply);
    assert.deepEqual(
      model.requests.map(({ body }) => body.reasoning),
      [{ effort: 'high', summary: 'detailed' }, { effort: 'high' }],
    );
  });

  it('is the verbosity, which only the error’s `param` names', async () => {
    const { ask, model } = await modelInProcess('openai', { tuning: { effort: 'low' } });
    const refusal = saying(400, "Unsupported value: 'low'.", { param: 'text.verbosity' });
    assert.ok((await ask([refusal, DONE])).reply);
    const { text, reasoning } = model.requests[1].body;
    assert.deepEqual([text?.verbosity, reasoning.effort], [undefined, 'low']);
  });

  it('is the effort, for a model that doesn’t think', async () => {
    const options = { slug: 'gemini-2.0-flash', tuning: { effort: 'low' } };
    const { reply, progress } = await (await modelInProcess('google', options)).ask([DONE]);
    assert.equal(reply.finish, 'done');
    assert.match(progress[0].cause, /The effort is left to the model/);
  });

  it('is the caching that a Claude behind OpenRouter has to be asked for', async () => {
    const claude = await modelInProcess('compatible', { slug: 'local/anthropic/claude-opus-5.5' });
    assert.ok((await claude.ask([saying(400, 'Unknown field: cache_control'), DONE])).reply);
    const other = await modelInProcess('compatible');
    await other.ask([DONE]);
    assert.deepEqual(
      [...claude.model.requests, ...other.model.requests].map(({ body }) => body.cache_control),
      [{ type: 'ephemeral' }, undefined, undefined],
    );
  });

  it('is nothing that a refusal only happens to mention', () => {
    const held = new Set(['reasoning', 'images']);
    for (const [code, said, expected] of [
      ['unknown-model', 'model "seer-vision:11b" not found', undefined],
      ['unknown-model', 'No endpoints found that support image input', 'images'],
      ['too-long', 'Over the context length (9000 of text input, 800 of image input)', undefined],
      ['too-long', 'image exceeds 5 MB maximum', 'images'],
      ['forbidden', 'Invalid signature on the request', undefined],
      ['rejected', 'The arguments do not match the function signature', undefined],
      ['rejected', 'messages.1.content.0.thinking.signature: Field required', 'reasoning'],
      ['rejected', 'Function call is missing a thought_signature', 'reasoning'],
      ['rejected', 'This tier is served on a best-effort basis', undefined],
      ['rejected', 'Unknown parameter: reasoning_effort', 'effort'],
      ['no-credit', 'Add credit, or lower the reasoning effort', undefined],
    ]) {
      const complaint = complaintIn(new ModelFailure({ code }, 0, said), { id: 'seer-vision:11b' });
      const extra = refusedExtra(complaint, { api: 'compatible', effort: 'low' });
      assert.equal(extra ?? refusedPart(complaint, held), expected, said);
    }
  });

  it('is given up once, so a refusal that stays ends the turn', async () => {
    const { ask, model } = await modelInProcess('openai', { tuning: { effort: 'max' } });
    const { failure } = await ask(Array(9).fill(saying(400, 'Unsupported: reasoning.effort')));
    assert.equal(failure.problem.code, 'rejected');
    assert.deepEqual(
      model.requests.map(({ body }) => body.reasoning?.effort),
      ['max', 'high', undefined],
    );
  });

  it('stays out for the conversation, and the person is told', async () => {
    const picky = (step) => (request) =>
      request.raw.includes('reasoning_content')
        ? saying(400, "'messages.2' : property 'reasoning_content' is unsupported")
        : step;
    const think = { reasoning: 'Hm.', ...call('list_dir', { path: '.' }) };
    const steps = [think, think, think, DONE, DONE].map(picky);
    const { run, model } = await world({ format: 'compatible', steps });
    const { code, stderr } = await run(['--effort', 'xhigh', 'go']);
    assert.equal(code, 0, stderr);
    assert.match(stderr, /effort is lowered to high.*reasoning won’t be sent back/s);
    assert.equal((await run(['--effort', 'xhigh', '--continue', 'more'])).stdout, 'Done.\n');
    assert.equal(model.rejections.length, 1);
    assert.deepEqual(
      model.requests.map(({ body }) => body.reasoning_effort),
      Array(5).fill('high'),
    );
  });
});

describe('a model’s own limits', () => {
  it('keep the verbosity from a chat model', async () => {
    const { ask, model } = await modelInProcess('openai', { slug: 'gpt-5-chat-latest' });
    assert.ok((await ask([DONE])).reply);
    assert.deepEqual(model.rejections, []);
  });

  it('leave another maker’s model behind Anthropic’s API its name, and room to write', async () => {
    const { ask, model } = await modelInProcess('anthropic', { slug: 'anthropic/glm-4.6' });
    await ask([DONE]);
    assert.deepEqual(
      [model.requests[0].model, model.requests[0].body.max_tokens],
      ['glm-4.6', 32_000],
    );
  });
});
