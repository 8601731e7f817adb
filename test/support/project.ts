import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), 'oxagen-test-')));
export const removeScratch = () =>
  rmSync(scratchRoot, { recursive: true, force: true, maxRetries: 5 });
process.on('exit', removeScratch);

/** Writes text or bytes as they are, and anything else as JSON. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content, null, 2));
  }
}

/** A new folder that holds `files` and is removed when the tests end. */
export function scratchFolder(files = {}) {
  const folder = mkdtempSync(join(scratchRoot, 'scratch-'));
  writeFiles(folder, files);
  return folder;
}

/** It hangs up on everyone. A port that was merely closed could be taken by another program. */
const deadEnd = createServer((socket) => socket.destroy()).unref();
await once(deadEnd.listen(0, '127.0.0.1'), 'listening');
const NOWHERE = `127.0.0.1:${deadEnd.address().port}`;

/** Nothing of this machine's environment but the way to its programs, and none of its model servers. */
export function cleanEnvironment(home, extra = {}) {
  return {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: scratchFolder(),
    LANG: 'C.UTF-8',
    // Most tests are about the worker alone.
    OXAGEN_PIPELINE: 'false',
    OXAGEN_CODE_GRAPH: 'false',
    OLLAMA_HOST: NOWHERE,
    LM_STUDIO_HOST: NOWHERE,
    ...extra,
  };
}

export const call = (tool, input) => ({ calls: [{ tool, input }] });

export const FAILING_PROJECT = {
  'package.json': { name: 'cart', type: 'module', scripts: { test: 'node --test' } },
  'src/total.js': [
    'export function total(items) {',
    '  return items.reduce((sum, item) => sum + item.price, 0);',
    '}',
    '',
  ].join('\n'),
  'test/total.test.js': [
    "import assert from 'node:assert';",
    "import { test } from 'node:test';",
    "import { total } from '../src/total.js';",
    '',
    "test('counts each unit', () => {",
    '  assert.equal(total([{ price: 3, quantity: 2 }]), 6);',
    '});',
    '',
  ].join('\n'),
};

export const FIX_REQUEST = 'make the failing test pass';

/** The last step reports success only if the tests really passed. */
export const FIX_STEPS = [
  {
    reasoning: 'I should find the test, then the code that it covers.',
    text: "I'll look at the test and the code it covers.",
    calls: [
      { tool: 'grep', input: { pattern: 'total\\(' } },
      { tool: 'read_file', input: { path: 'test/total.test.js' } },
      { tool: 'read_file', input: { path: 'src/total.js' } },
    ],
  },
  {
    text: '`total` ignores each item’s **quantity**.',
    ...call('edit_file', {
      path: 'src/total.js',
      old_string: 'sum + item.price',
      new_string: 'sum + item.price * item.quantity',
    }),
  },
  call('bash', { command: 'node --test' }),
  ({ results }) => ({
    text: /pass 1\b.*fail 0\b/s.test(results.at(-1))
      ? 'The test passes now. `total` in `src/total.js` multiplies each price by its quantity.'
      : 'The test still fails.',
  }),
];

export const task = (agent, prompt) => ({ tool: 'task', input: { agent, prompt } });

/** For agents that run side by side: each plays the steps listed under its first message. */
export function byPrompt(scripts) {
  const left = new Map(Object.entries(scripts).map(([prompt, steps]) => [prompt, [...steps]]));
  const next = (request) => {
    const step = left.get(request.body.messages[0].content[0].text)?.shift();
    return typeof step === 'function' ? step(request) : step;
  };
  return Object.values(scripts).flatMap((steps) => steps.map(() => next));
}
