import assert from 'node:assert/strict';
import { providerOfKey } from '../../webview/keys/provider-of-key.ts';
import {
  applyChange,
  currentProblem,
  INITIAL_STATE,
  isFirstRun,
} from '../../webview/state/panel.ts';
import { rowCount } from '../../webview/state/transcript.ts';

const NOW = 1000;
const OPENED = { type: 'conversation', conversationId: 'one', draft: 'unsent' };
const stateAfter = (...changes) =>
  [OPENED, ...changes].reduce((state, change) => applyChange(state, change, NOW), INITIAL_STATE);

const status = (fields) => ({
  type: 'status',
  status: { keys: [], models: [], defaultMode: 'ask', ...fields },
});
const message = (batch, now = NOW) => ({
  type: 'events',
  batch: { conversationId: 'one', events: [{ type: 'user', text: 'hi' }], ...batch },
  now,
});

describe('the panel’s state', () => {
  it('replaces the conversation on a reset, but not the draft', () => {
    const state = stateAfter(message(), message(), message({ reset: true }));
    assert.equal(rowCount(state.transcript), 1);
    assert.equal(state.draft, 'unsent');
  });

  it('keeps what was just typed when the open conversation is opened again', () => {
    assert.equal(stateAfter({ type: 'draft', text: 'newer' }, OPENED).draft, 'newer');
  });

  it('ignores the events of another conversation', () => {
    assert.equal(stateAfter(message({ conversationId: 'two' })).transcript, undefined);
  });

  it('learns how far the server’s clock is from its own', () => {
    assert.equal(stateAfter(message({}, NOW + 60_000)).clockOffsetMs, 60_000);
  });

  it('asks for a key only when nothing else can answer', () => {
    assert.equal(isFirstRun(stateAfter(status())), true);
    const brokenFile = { remedy: { kind: 'open-file' } };
    for (const changes of [
      [],
      [status({ keys: [{ provider: 'openai' }] })],
      [status({ defaultModel: 'ollama/small' })],
      [status({ problem: brokenFile })],
      [status(), message()],
      [status(), { type: 'skip-key' }],
    ]) {
      assert.equal(isFirstRun(stateAfter(...changes)), false, JSON.stringify(changes));
    }
  });

  it('drops a refusal once the status no longer has its cause, and keeps any other', () => {
    const [broken, unknown] = [{ code: 'settings' }, { code: 'unknown-model' }];
    const refused = (problem) => ({ type: 'problem', problem });
    const fixed = stateAfter(status({ problem: broken }), refused(broken), status());
    assert.equal(currentProblem(fixed), undefined);
    assert.equal(currentProblem(stateAfter(status(), refused(unknown), status())), unknown);
  });

  it('shows no running turn while the server is down', () => {
    const running = message({ events: [{ type: 'turn', time: 0 }] });
    assert.ok(stateAfter(running, { type: 'outage' }).transcript.turn);
    assert.equal(stateAfter(running, { type: 'outage', problem: {} }).transcript.turn, undefined);
  });

  it('tells a key’s provider by its longest prefix', () => {
    const keys = ['sk-ant-x', 'sk-proj-x', 'AIzaX', 'vck_x', 'other'];
    const providers = ['anthropic', 'openai', 'google', 'gateway', undefined];
    assert.deepEqual(keys.map(providerOfKey), providers);
  });
});
