// The process of one detached fleet. If the daemon dies, it still finishes its work.
import { problemOf } from '../core/failure.ts';
import { readConversation } from '../history/store.ts';
import { closeServers } from '../mcp/pool.ts';
import { loadSetup } from '../runtime/setup.ts';
import { startTurn } from '../runtime/turn.ts';
import type { DetachedJob } from '../workflows/fleet/detach.ts';
import { runFleet } from '../workflows/fleet/fleet.ts';
import type { Start } from './fleet.ts';

const stop = new AbortController();

const tell = (start: Start): Promise<unknown> =>
  new Promise((resolve) => process.send?.(start, resolve));

async function run(job: DetachedJob): Promise<void> {
  const { id, root, conversationId, host, choices, mode, request } = job;
  const { ended, endSession } = await startTurn({
    root,
    conversationId,
    agent: job.agent,
    skipsUnapproved: job.skipsUnapproved,
    file: await readConversation(root, conversationId),
    setup: await loadSetup(host, choices),
    text: `/fleet ${'resume' in request ? `resume ${id}` : request.goal}`,
    workflow: (turn) => runFleet(turn, request, () => tell({})),
    startsSession: true,
    currentMode: () => mode,
    onEvent() {},
    signal: stop.signal,
  });
  const { problem } = await ended;
  await tell({ problem });
  await endSession();
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort());
process.on('message', async (message: DetachedJob | 'stop') => {
  if (message === 'stop') return stop.abort();
  await run(message).catch((error) => tell({ problem: problemOf(error) }));
  await closeServers();
  process.exit();
});
