import { describeCall, describeSwitch } from '../../server/protocol/events.ts';
import { TASK_TOOL } from '../../server/protocol/fleet.ts';
import { type Transcript, unfinishedCalls } from './transcript.ts';

export interface Activity {
  kind: 'working' | 'approval' | 'retry';
  text: string;
}

/** What a running turn is doing at the time `now`, on the server's clock. */
export function describeActivity(transcript: Transcript, now: number): Activity {
  const calls = unfinishedCalls(transcript);
  if (calls.some((row) => row.approval)) return { kind: 'approval', text: 'Waiting for you' };
  const crew = calls.filter((row) => row.call.tool === TASK_TOOL).length;
  if (crew > 0)
    return {
      kind: 'working',
      text: crew === 1 ? 'An agent is working' : `${crew} agents are working`,
    };
  const subagents = calls.filter((row) => row.preview?.kind === 'task').length;
  if (subagents > 0) {
    const text = subagents === 1 ? 'A subagent is working' : `${subagents} subagents are working`;
    return { kind: 'working', text };
  }
  const running = calls.find((row) => row.preview);
  if (running) {
    const isCommand = running.preview?.kind === 'command';
    return { kind: 'working', text: isCommand ? 'Running a command' : 'Working' };
  }

  const progress = transcript.turn?.progress;
  switch (progress?.type) {
    case 'retry': {
      const seconds = Math.ceil((progress.at - now) / 1000);
      const when = seconds > 0 ? `in ${formatDuration(seconds)}` : 'now';
      const text = `Retrying ${when} (${progress.attempt} of ${progress.of}): ${progress.cause}`;
      return { kind: 'retry', text };
    }
    case 'preparing': {
      const { verb } = describeCall({ type: 'call', callId: '', tool: progress.tool, input: {} });
      return { kind: 'working', text: `Preparing: ${verb}` };
    }
    case 'switch':
      return { kind: 'retry', text: describeSwitch(progress) };
    case 'stage':
      return { kind: 'working', text: progress.stage === 'plan' ? 'Planning' : 'Judging' };
    case 'compacting':
      return { kind: 'working', text: 'Compacting' };
    case 'delta':
      return { kind: 'working', text: progress.kind === 'text' ? 'Writing' : 'Thinking' };
    case undefined:
      return { kind: 'working', text: 'Working' };
  }
}

export function formatDuration(seconds: number): string {
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}
