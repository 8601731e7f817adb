// Hands a fleet to the daemon, where it outlives the window or terminal.
import { Failure, messageOf } from '../../core/failure.ts';
import type { Mode } from '../../protocol/modes.ts';
import type { Problem } from '../../protocol/problem.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import type { Origin } from '../../runtime/setup.ts';
import { callDaemon } from '../../workspace/daemon/client.ts';
import { startDaemon } from '../../workspace/daemon/control.ts';
import { readRecord } from '../../workspace/daemon/record.ts';
import type { FleetRequest } from './fleet.ts';

/** It holds keys, so it is only ever in memory. */
export interface DetachedJob extends Origin {
  id: string;
  root: string;
  conversationId: string;
  mode: Mode;
  agent?: string;
  skipsUnapproved: boolean;
  request: FleetRequest;
}

/** Resolves once the fleet is running there. */
export async function detach(turn: Conduct, id: string, request: FleetRequest): Promise<void> {
  const { setup, context, parts, agent } = turn;
  if (setup.origin.host.committedText) {
    const message = 'A detached fleet can’t take --trust-ref with it.';
    throw new Failure({
      code: 'usage',
      message,
      hint: 'Use oxagen agents, --trust or oxagen trust.',
    });
  }
  const job: DetachedJob = {
    ...setup.origin,
    id,
    root: context.root,
    conversationId: crypto.randomUUID(),
    mode: parts.mode(),
    agent: agent?.name,
    skipsUnapproved: context.skipsUnapproved,
    request,
  };
  await startDaemon();
  const record = readRecord();
  const { problem } = await (record
    ? callDaemon<{ problem?: Problem }>(record, 'fleet/run', job)
    : Promise.reject('it has ended')
  ).catch((error) => ({
    problem: {
      code: 'daemon',
      message: `The daemon failed: ${messageOf(error)}`,
      hint: 'oxagen fleet ls shows whether the fleet began.',
    },
  }));
  if (problem) throw new Failure(problem);
}
