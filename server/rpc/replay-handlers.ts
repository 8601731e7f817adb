// Each of these loads its code on first use.
import { fork } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { RecordedTurn } from '../history/recorded-turn.ts';
import type { ReplayRequests } from '../protocol/replay.ts';
import { type Host, loadSetup } from '../runtime/setup.ts';
import type { EditorBridge } from './editor/bridge.ts';
import { requireRoot } from './folders.ts';
import type { HandlersOf } from './handlers.ts';
import type { Session } from './session.ts';

async function turnIn(host: Host, name: string): Promise<RecordedTurn> {
  return (await import('../history/recorded-turn.ts')).readTurn(requireRoot(host), name);
}

/** Copying a project blocks, and a sandbox lasts as long as its process does. */
function rerunApart(host: Host, turn: string): Promise<ReplayRequests['oxagen/rerun']['result']> {
  const script = join(realpathSync(process.argv[1] ?? ''), '..', 'rerun.cjs');
  const child = fork(script, { execArgv: [], stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
  child.send({ host, turn });
  return new Promise((resolve, reject) => {
    child.once('message', resolve).once('error', reject);
    child.once('close', (code) => reject(new Error(`the re-run ended with status ${code}`)));
  });
}

export function replayHandlers(
  window: Host,
  sessions: Map<string, Session>,
  bridge: EditorBridge,
): HandlersOf<ReplayRequests> {
  return {
    async 'oxagen/turns'({ limit }, host) {
      const { listTurns } = await import('../history/turn-index.ts');
      return { turns: listTurns(requireRoot(host)).slice(0, limit) };
    },
    async 'oxagen/cost'({ conversationId }, host) {
      const { costReport } = await import('../history/turn-index.ts');
      return { cost: costReport(requireRoot(host), conversationId) };
    },
    async 'oxagen/timeline'({ turn }, host) {
      const { wholeTimeline } = await import('../runtime/replay/timeline.ts');
      const root = requireRoot(host);
      return { timeline: await wholeTimeline({ ...host, root }, await turnIn(host, turn)) };
    },
    async 'oxagen/sentRequest'({ turn, step }, host) {
      const { sentRequest } = await import('../runtime/replay/sent-request.ts');
      return { body: await sentRequest(requireRoot(host), await turnIn(host, turn), step) };
    },
    'oxagen/rerun': ({ turn }, host) => rerunApart({ ...host, root: requireRoot(host) }, turn),
    async 'oxagen/forkFromStep'({ turn: name, forkId, model, ...from }, host) {
      const { checkFork, forkFromStep } = await import('../runtime/replay/fork.ts');
      const turn = await turnIn(host, name);
      await checkFork(await loadSetup(host, [{ workerModel: model }]), host.isRestricted);
      try {
        const workspace = await bridge.workspaceIn(requireRoot(host));
        return { ...(await forkFromStep(turn, from, forkId, workspace)), agent: turn.start?.agent };
      } finally {
        await sessions.get(turn.conversationId)?.load();
      }
    },
    async 'oxagen/setDebug'({ isOn }) {
      window.isDebugging = isOn;
    },
  };
}
