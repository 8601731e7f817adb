import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { formatCost } from '../../webview/composer/cost.ts';
import { describeActivity } from '../../webview/state/activity.ts';
import {
  applyEvent,
  EMPTY_TRANSCRIPT,
  rowCount,
  rowsFrom,
} from '../../webview/state/transcript.ts';

const fold = (events, start = EMPTY_TRANSCRIPT) => events.reduce(applyEvent, start);
const rows = (transcript) => rowsFrom(transcript, 0);

const START = [
  { type: 'user', text: 'hi' },
  { type: 'turn', model: 'vendor/model', mode: 'ask', time: 0 },
];
const PREVIEW = { kind: 'command', command: 'ls', cwd: '/project' };
const delta = (text, kind = 'text') => ({ type: 'delta', kind, text });
const reply = (parts, extra) => ({ type: 'reply', parts, finish: 'done', costUsd: 0.25, ...extra });
const call = (callId) => ({ type: 'call', callId, tool: 'bash', input: { command: 'ls' } });
const approval = (callId) => ({ type: 'approval', callId, reason: 'Why', preview: PREVIEW });
const started = (callId) => ({ type: 'tool-start', callId, preview: PREVIEW });
const result = (callId) => ({ type: 'tool-result', callId, status: 'ok', text: callId });

function deepFreeze(value) {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  Object.values(value).forEach(deepFreeze);
  return Object.freeze(value);
}

describe('the panel’s transcript', () => {
  it('gives a stored reply the rows that its stream had, however the stream was cut up', () => {
    const piece = fc.record({
      type: fc.constantFrom('text', 'reasoning'),
      text: fc.constantFrom('', ' ', '\n', 'a', 'b c'),
    });
    const visible = (transcript) => rows(transcript).map(({ type, text }) => [type, text.trim()]);
    return fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const deltas = pieces.flatMap(({ type, text }) => [...text].map((one) => delta(one, type)));
        const streamed = fold([...START, ...deltas]);
        assert.deepEqual(visible(fold([reply(pieces)], streamed)), visible(streamed));
      }),
      { seed: 1 },
    );
  });

  it('drops what was streamed before a retry, and counts down to it', () => {
    const retry = { type: 'retry', attempt: 2, of: 5, at: 10_000, cause: 'Too busy.' };
    const waiting = fold([...START, delta('void'), retry]);
    assert.deepEqual(rows(waiting), [START[0]]);
    assert.equal(describeActivity(waiting, 7500).text, 'Retrying in 3s (2 of 5): Too busy.');
    assert.match(describeActivity(waiting, 10_001).text, /^Retrying now/);
    assert.equal(describeActivity(fold([delta('real')], waiting), 10_002).text, 'Writing');
  });

  it('keeps calls in their order when results come in another', () => {
    const calls = fold([...START, reply([call('a'), call('b')]), result('b'), result('a')]);
    assert.deepEqual(
      rows(calls).map((row) => row.result?.text),
      [undefined, 'a', 'b'],
    );
  });

  it('settles an approval by a start, a result or the end of the turn', () => {
    const asking = fold([...START, reply([call('a')]), approval('a')]);
    assert.equal(describeActivity(asking, 0).kind, 'approval');
    for (const event of [started('a'), result('a'), { type: 'end', status: 'stopped' }]) {
      assert.equal(rows(fold([event], asking))[1].approval, undefined);
    }
  });

  it('leaves nothing running after the end, and shows only an unusual end', () => {
    const running = fold([...START, reply([call('a')]), started('a')]);
    const stopped = fold([{ type: 'end', status: 'stopped' }], running);
    assert.equal(stopped.turn, undefined);
    assert.equal(rows(stopped)[1].result.status, 'interrupted');
    assert.equal(rows(stopped)[2].type, 'end');
    assert.equal(rowCount(fold([result('a'), { type: 'end', status: 'complete' }], running)), 2);
  });

  it('says when a reply was cut short', () => {
    const cut = fold([reply([{ type: 'text', text: 'Half' }], { finish: 'length' })]);
    assert.match(rows(cut)[1].text, /length limit/);
  });

  it('adds up costs, and never calls an unknown or tiny one nothing', () => {
    const costOf = (...costs) => fold(costs.map((costUsd) => reply([], { costUsd }))).costUsd;
    assert.equal(formatCost(costOf(0.25, undefined, 1)), '$1.25');
    assert.equal(formatCost(costOf(0.25, null, 1)), 'Cost unknown');
    assert.equal(formatCost(costOf(0.001)), '<$0.01');
  });

  it('returns the rows from any position', () => {
    const transcript = fold([...START, ...START, reply([call('a'), call('b')]), delta('more')]);
    for (let first = 0; first <= rowCount(transcript); first++) {
      assert.deepEqual(rowsFrom(transcript, first), rows(transcript).slice(first));
    }
  });

  it('neither reads nor changes the history to apply an event or draw the end', () => {
    const history = {
      count: 1_000_000,
      get last() {
        return assert.fail('read an old row');
      },
      get before() {
        return assert.fail('walked the history');
      },
    };
    let transcript = { ...EMPTY_TRANSCRIPT, settled: Object.freeze(history) };
    const turn = [...START, delta('a'), reply([call('a')]), approval('a'), started('a')];
    const rest = [{ type: 'output', callId: 'a', tail: 'x' }, result('a')];
    for (const event of [...turn, ...rest, { type: 'end', status: 'complete' }]) {
      transcript = applyEvent(deepFreeze(transcript), event);
    }
    assert.deepEqual(transcript.open, []);
    assert.equal(rowsFrom(transcript, history.count).length, 2);
  });
});

describe('what a turn runs under', () => {
  it('names the sandbox only when it changes', () => {
    const turns = ['on', 'on', 'off'].map((sandbox) => ({ ...START[1], sandbox }));
    assert.deepEqual(rows(fold(turns)), [
      { type: 'sandbox', text: 'on' },
      { type: 'sandbox', text: 'off' },
    ]);
  });

  it('keeps a grant after the call that led to it', () => {
    const grant = { type: 'grant', rules: ['Bash(ls)'] };
    const events = [...START, reply([call('a')]), approval('a'), grant, started('a'), result('a')];
    const types = rows(fold(events)).map(({ type }) => type);
    assert.deepEqual(types, ['user', 'call', 'grant']);
  });
});
