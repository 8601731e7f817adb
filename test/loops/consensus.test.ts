import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { engine, verdict } from '../support/engine.ts';
import { DONE, fleetWorld, write } from '../support/fleet.ts';
import { startServer } from '../support/language-client.ts';
import { APPROVED, DRAFT, says } from '../support/loops.ts';

describe('consensus planning', function () {
  this.timeout(60_000);

  it('feeds objections back, names dissent, changes nothing, and gives a file for --tasks', async () => {
    const place = await engine({
      steps: [
        write('early.txt', 'no'),
        DRAFT,
        says('APPROVE'),
        says('ITERATE', 'It has no rollback.'),
        DRAFT,
        says('REJECT', 'A queue is simpler.'),
        says('approve'),
      ],
    });
    const { code, result, events } = await place.turn(['--plan', 'build it']);
    const { converged, rounds, dissenter_reasons, file } = result.plan;
    assert.deepEqual(
      [code, converged, rounds, dissenter_reasons],
      [0, true, 2, ['The architect (reject): A queue is simpler.']],
    );
    assert.match(result.text, /converged in 2 rounds.*A queue is simpler/s);
    assert.match(place.model.requests[4].raw, /It has no rollback/);
    assert.deepEqual(readdirSync(place.root), []);

    place.model.play([write('x.txt', 'x'), DONE]);
    place.model.playAside([verdict(true)]);
    assert.equal((await place.turn(['--ralph', '--tasks', file])).code, 0);
    assert.deepEqual(JSON.parse(place.read('.oxagen/prd.json')).stories[0].acceptanceCriteria, [
      'x.txt exists',
    ]);
    place.model.play([DONE]);
    place.write({ 'output.jsonl': events.map((event) => `${JSON.stringify(event)}\n`).join('') });
    const fleet = ['agents', '--tasks', 'output.jsonl', '--no-isolate', '--no-pipeline'];
    assert.equal((await place.turn(fleet)).code, 0);
    assert.match(place.model.requests.at(-1).raw, /x.txt exists/);
  });

  it('takes nothing but the verdict for approval, and starts nothing after five rounds', async () => {
    const critics = [
      { text: 'Do not approve' },
      says('Do not APPROVE'),
      { text: 'APPROVE' },
      { text: `${says('APPROVE').text} would be wrong, so ${says('REJECT').text}` },
      says('REJECT', 'Wrong layer.'),
    ];
    const place = await engine({
      steps: critics.flatMap((critic) => [DRAFT, says('APPROVE'), critic]),
    });
    const { code, result } = await place.turn(['--plan', '--ralph', 'build it']);
    assert.deepEqual([code, result.status, place.model.requests.length], [1, 'incomplete', 15]);
    assert.match(result.text, /did not converge in 5 rounds.*critic \(reject\): Wrong layer/s);
    assert.ok(!existsSync(join(place.root, '.oxagen')));
  });

  it('starts a fleet from the panel with the one answer', async () => {
    const place = await fleetWorld({}, {});
    place.model.play([...APPROVED, write('x.txt', 'x'), DONE]);
    const { ask, next } = await startServer(place);
    await ask('send', { text: '/plan build it' });
    await ask('answer', { callId: (await next('approval')).callId, allow: true, note: 'Fleet' });
    assert.equal((await next('end')).status, 'complete');
    assert.equal(place.read('x.txt'), 'x');
  });

  it('is one turn to replay, cost and delete, with its agents beneath it', async () => {
    const place = await engine({ steps: [...APPROVED, DONE, ...APPROVED] });
    const json = async (...args) => JSON.parse((await place.run([...args, '--json'])).stdout);
    await place.turn(['--plan', 'one']);
    await place.turn(['--no-pipeline', 'between']);
    const { result } = await place.turn(['--plan', 'two']);

    const turns = await json('replay', '--list');
    const parts = ['planner: Round 1', 'architect: Round 1', 'critic: Round 1'];
    assert.deepEqual(
      turns.map(({ prompt, crew }) => [prompt, crew?.map((each) => each.prompt)]),
      [
        ['--plan two', parts],
        ['between', undefined],
        ['--plan one', parts],
      ],
    );
    const session = await json('cost', '--session');
    assert.equal(session.models[0].requests, 3);
    for (const usd of [turns[0].costUsd, session.totalUsd])
      assert.equal(usd.toFixed(6), result.costUsd.toFixed(6));
    assert.equal((await json('cost')).models[0].requests, 7);

    assert.match((await place.run(['replay'])).stdout, /--plan two/);
    const [shortId] = /crew-\w+:\d+(?= .*critic)/.exec(
      (await place.run(['replay', '--list'])).stdout,
    );
    assert.match((await place.run(['replay', shortId])).stdout, /You are the critic/);

    const [conversationId] = turns[0].id.split(':');
    await (await startServer(place)).ask('deleteConversation', { conversationId });
    assert.deepEqual(await json('replay', '--list'), turns.slice(1));
  });

  for (const args of [['--ralph'], ['agents', '--no-isolate']]) {
    it(`is carried out with ${args[0]}, whatever the person’s own /plan does`, async () => {
      const place = await engine({
        files: { '.claude/commands/plan.md': 'Their own words' },
        steps: [...APPROVED, write('x.txt', 'x'), DONE],
        asides: Array(2).fill(verdict(true)),
      });
      const { code } = await place.turn([...args, '--plan', 'build it']);
      assert.deepEqual([code, place.read('x.txt')], [0, 'x']);
      assert.ok(place.model.requests.every(({ raw }) => !raw.includes('Their own words')));
    });
  }
});
