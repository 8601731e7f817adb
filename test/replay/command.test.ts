import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startServer } from '../support/language-client.ts';
import { jsonLines } from '../support/oxagen.ts';
import { call, FAILING_PROJECT, FIX_REQUEST, FIX_STEPS, task } from '../support/project.ts';
import { DONE, replayWorld } from '../support/replay.ts';
import { write } from '../support/replies.ts';

const SONNET = 'anthropic/claude-sonnet-5.5';

describe('oxagen replay', () => {
  it('lists turns from the newest, and finds one by number or id', async () => {
    const place = await replayWorld();
    assert.deepEqual(await place.json('replay', '--list'), []);
    assert.match((await place.run(['replay'])).stderr, /No turn has been recorded/);
    await place.turn(['one'], [DONE]);
    await place.turn(['two'], [{ status: 400 }], 1);
    await place.turn(['--continue'], [DONE]);
    const turns = await place.json('replay', '--list');
    assert.deepEqual(
      turns.map(({ prompt, model, status }) => [prompt, model, status]),
      [
        ['', SONNET, 'complete'],
        ['two', SONNET, 'failed'],
        ['one', SONNET, 'complete'],
      ],
    );
    const shown = /^3 +(\S+)/m.exec((await place.run(['replay', '--list'])).stdout)[1];
    for (const name of ['3', turns[2].id, shown])
      assert.equal((await place.json('replay', name)).prompt, 'one');
    for (const args of [['4'], ['0'], ['nowhere'], ['1', '--rerun', '--list'], ['-m', 'haiku']])
      assert.equal((await place.run(['replay', ...args])).code, 2, `${args}`);
  });

  it('shows each call with the rule that decided it, the diff, time and cost', async () => {
    const files = {
      ...FAILING_PROJECT,
      '.oxagen/settings.json': { permissions: { deny: ['Bash(git push *)'] } },
    };
    const place = await replayWorld({ files });
    await place.turn([FIX_REQUEST], [call('bash', { command: 'git push' }), ...FIX_STEPS]);
    const { decision } = (await place.json('replay')).items[0].calls[0];
    assert.deepEqual(
      [decision.verdict, decision.rule, decision.file, decision.line],
      ['deny', 'Bash(git push *)', '.oxagen/settings.json', 4],
    );
    const { stdout } = await place.run(['replay']);
    for (const line of [
      /^ {2}make the failing test pass$/m,
      /^Step 1: anthropic\S+ · 1,000 in, 20 out · \$0\.\d{4} · \d+ ms$/m,
      /^ {4}Denied: The rule Bash\(git push \*\)/m,
      /^ {4}Allowed: The unattended mode/m,
      /^src\/total\.js \+1 -1$/m,
      /^Result: complete/m,
    ])
      assert.match(stdout, line);
  });

  it('shows a failed request where it was made, not where it was logged', async () => {
    const place = await replayWorld();
    const tooLong = { status: 400, message: 'prompt is too long' };
    await place.turn(['go'], [write('a', 'a\n'), tooLong, DONE]);
    const { items } = await place.json('replay');
    assert.deepEqual(
      items.map(({ name, type }) => name ?? type),
      ['1', 'failed', 'summariser', 'cut', '2'],
    );
  });

  it('forks from a step, and keeps the original and the person’s files', async () => {
    const place = await replayWorld();
    await place.turn(
      ['make three'],
      [write('a', 'a\n'), write('b', 'b\n'), write('c', 'c\n'), DONE],
    );
    const [{ id }] = await place.json('replay', '--list');
    const [original] = place.logFiles();
    const before = readFileSync(original, 'utf8');
    const last = () => place.model.requests.at(-1);

    await place.turn(['replay', id, '--fork', '2', '-m', 'haiku'], [DONE]);
    assert.deepEqual([last().results, /haiku/.test(last().model)], [['Created a.'], true]);
    assert.match(last().raw, /changed since this point.*: b, c\./);
    await place.turn(['replay', '1', '--fork', '1', 'stay small'], [DONE]);
    assert.match(last().model, /haiku/);
    await place.turn(['replay', id, '--fork', '1', 'make none'], [DONE]);
    assert.ok(last().raw.includes('make none') && !last().raw.includes('make three'));
    assert.equal(readFileSync(original, 'utf8'), before);

    place.write({ c: 'mine\n' });
    await place.turn(['replay', id, '--fork', '2', '--restore', '-m', 'openai/gpt-5'], [], 2);
    await place.turn(['replay', id, '--fork', '9', '--restore'], [], 2);
    assert.equal(place.read('b'), 'b\n');
    await place.turn(['replay', id, '--fork', '2', '--restore', 'now d'], [DONE]);
    assert.match(last().raw, /make three.*rely on them: c\..*now d/);
    assert.deepEqual(
      [place.read('a'), existsSync(join(place.root, 'b')), place.read('c')],
      ['a\n', false, 'mine\n'],
    );
    await place.run(['rewind', '--undo', '--yes', '--resume', id.split(':')[0]]);
    assert.equal(place.read('b'), 'b\n');
    assert.equal((await place.json('replay', '--list')).length, 5);
  });
});

describe('oxagen cost', () => {
  it('adds up every request once, by model', async () => {
    const place = await replayWorld({
      files: { '.oxagen/agents/cheap.md': '---\ndescription: Cheap.\nmodel: haiku\n---\nHelp.' },
    });
    let paid = 0;
    async function turn(args, steps) {
      const { costUsd } = jsonLines((await place.turn(['--json', ...args], steps)).stdout).at(-1);
      paid += costUsd;
      return costUsd;
    }
    const cached = { ...DONE, usage: { input: 5000, cached: 4000, output: 100 } };
    await turn(['one'], [{ calls: [task('cheap', 'help')] }, DONE, cached]);
    await turn(['--continue', 'rewound'], [DONE]);
    await place.run(['rewind', '--yes']);
    await turn(['--continue', '/compact'], []);
    const forked = await turn(['replay', '3', '--fork', '2'], [DONE]);

    const { totalUsd, models } = await place.json('cost');
    assert.ok(paid > 0 && Math.abs(totalUsd - paid) < 1e-9);
    assert.deepEqual(
      models.map(({ requests, inputTokens, cacheReadTokens, outputTokens }) => [
        requests,
        inputTokens,
        cacheReadTokens,
        outputTokens,
      ]),
      [
        [5, 9000, 4000, 180],
        [1, 1000, 0, 20],
      ],
    );
    const session = await place.json('cost', '--session');
    assert.deepEqual([session.totalUsd, session.models[0].requests], [forked, 1]);
  });

  it('never calls an unknown price nothing', async () => {
    const place = await replayWorld({ format: 'compatible' });
    await place.turn(['go'], [DONE]);
    const { totalUsd, models } = await place.json('cost');
    assert.deepEqual([totalUsd, models[0].costUsd, models[0].inputTokens], [null, null, 1000]);
    assert.match(
      (await place.run(['cost'])).stdout,
      /^local\/coder:7b .* unknown\nTotal .*: unknown\n$/m,
    );
  });

  it('follows the logs, whatever state its index is in', async () => {
    const place = await replayWorld();
    const requests = async () => (await place.json('cost')).models[0]?.requests;
    place.model.play([{ text: 'Done.', usage: { input: 100 } }]);
    await place.run(['--no-pipeline', 'private'], { stdin: 'word '.repeat(60_000) });
    const [log] = place.logFiles();
    const index = join(dirname(log), '../turns.json');
    assert.deepEqual([await requests(), existsSync(index)], [1, true]);
    appendFileSync(log, 'damaged\n{"id":9,"type":"reply","torn');
    assert.equal(await requests(), 1);
    await place.turn(['--continue', 'more'], [DONE]);
    assert.equal(await requests(), 2);
    writeFileSync(index, '{"format":1,"tallies":[[');
    assert.equal(await requests(), 2);

    const [conversationId] = (await place.json('replay', '--list'))[0].id.split(':');
    await (await startServer(place)).ask('deleteConversation', { conversationId });
    assert.deepEqual([existsSync(index), await requests()], [false, undefined]);
  });
});

describe('debugging', () => {
  const steps = ({ key }) => [
    {
      status: 503,
      message: `Busy for ${key}`,
      headers: { 'retry-after': '0', 'set-cookie': 'crumb=1' },
    },
    call('bash', { command: 'echo printed' }),
    DONE,
  ];

  it('shows traffic, dispatch and routing with keys masked, however it is switched on', async () => {
    const place = await replayWorld();
    const quiet = await place.turn(['go'], steps(place.model));
    assert.doesNotMatch(quiet.stderr, /\[(provider|tool|route)\]|^ +printed/m);
    const { stdout, stderr } = await place.turn(['--debug', 'go'], steps(place.model));
    assert.equal(stdout, 'Done.\n');
    for (const line of [
      /\[route\] anthropic\/\S+ · unattended/,
      /\[provider\] #1 > POST http:\S+\/v1\/messages .*"x-api-key":"\[masked/,
      /\[provider\] #1 < .*Busy for \[masked/,
      /\[provider\] #2 < data: .*message_stop/,
      /\[tool\] \S+ \S+ calls bash \{"command":"echo printed"\}/,
      /\[tool\] \S+ allow: /,
      /\[tool\] \S+ ok · exit 0/,
    ])
      assert.match(stderr, line);
    assert.ok(stderr.includes(place.model.requests.at(-1).raw));
    assert.ok(!stderr.includes(place.model.key) && !stderr.includes('crumb'));

    place.model.play([DONE]);
    assert.match(
      (await place.run(['--no-pipeline', 'go'], { env: { CLAUDE_DEBUG: '1' } })).stderr,
      /\[provider\]/,
    );
    place.model.play([DONE]);
    const huge = await place.run(['--no-pipeline', '--debug'], { stdin: 'A'.repeat(4_000_000) });
    assert.deepEqual([huge.code, /\[4000000 characters of base64\]/.test(huge.stderr)], [0, true]);
    place.write({ '.oxagen/settings.json': { debug: true, verbose: true } });
    const both = await place.turn(['go'], steps(place.model));
    assert.match(both.stderr, /\[provider\].*^ {4}printed$/ms);
    assert.doesNotMatch(both.stderr, /no effect/);
  });
});
