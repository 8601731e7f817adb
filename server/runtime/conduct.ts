// The middle of a turn: what happens around the agent once the message is stored.
import { existsSync } from 'node:fs';
import type { Approver } from '../agent/executor.ts';
import { problemOf } from '../core/failure.ts';
import type { Overseer } from '../core/overseer.ts';
import type { Attachment } from '../protocol/attachments.ts';
import type { TurnEnd } from '../protocol/log.ts';
import { memoriesFileOf } from '../workspace/memory-places.ts';
import type { RunContext } from './assemble.ts';
import type { Selection } from './definitions/selection.ts';
import { triggeredContext } from './definitions/skills.ts';
import { type AgentRun, compactorOf, drive } from './drive.ts';
import { SafeguardReached } from './safeguards/safeguards.ts';

export interface Conduct extends Selection, AgentRun {
  /** Absent when the turn goes on from where another stopped. */
  text?: string;
  attachments: Attachment[];
  /** What `parts` was built from. */
  context: RunContext;
  workflow?: Workflow;
  overseer?: Overseer;
  /** Asks whether the request is to run. Absent when nobody is there. */
  confirm?: Approver;
}

/** Does the work that was asked for, as `drive` does. */
export type Execute = (turn: Conduct) => Promise<TurnEnd>;

/** Takes over once the message and what goes with it are stored, and executes it as it sees fit. */
export type Workflow = (turn: Conduct, execute: Execute) => Promise<TurnEnd>;

const alone: Workflow = (turn, execute) => execute(turn);

async function recallFor(turn: Conduct, prompt: string): Promise<void> {
  const folder = turn.setup.copyOf ?? turn.context.root;
  if (!existsSync(memoriesFileOf(folder)) && !existsSync(memoriesFileOf())) return;
  (await import('./memory/recall.ts')).recall(turn, folder, prompt);
}

async function work(turn: Conduct): Promise<TurnEnd> {
  const { setup, parts, gate, command, subagent, workflow = alone, signal } = turn;
  const { log } = gate;
  if (command?.scope === 'built-in' && command.name === 'compact') {
    await compactorOf(turn).summarise('manual', turn.typed);
    return { status: 'complete' };
  }
  const ownGate = { ...gate, tools: parts.allTools };
  let prompt = turn.text;
  // A built-in command with no text of its own is a workflow.
  if (command?.scope === 'built-in' && !command.body) return workflow(turn, drive);
  if (command) {
    const { expandCommand } = await import('./definitions/slash-command.ts');
    const text = await expandCommand(command, turn.typed, {
      ...turn.context,
      gate: ownGate,
      signal,
    });
    log.append({ type: 'context', source: `/${command.name}`, text });
    prompt = `${turn.typed}\n${text}`;
    if (subagent) {
      const { runSubtask } = await import('./definitions/subtask.ts');
      return workflow(turn, () => runSubtask(turn, subagent, text));
    }
  }

  for (const attachment of turn.attachments) {
    const { attachmentEntry } = await import('./attachments.ts');
    log.append(await attachmentEntry(attachment, ownGate, turn));
  }
  for (const entry of triggeredContext(setup, parts.skills, turn.text ?? ''))
    if (!turn.ledger.contexts.has(entry.text)) log.append(entry);
  if (prompt) await recallFor(turn, prompt);
  return workflow(turn, drive);
}

async function wrapUp({ parts, setup, context, gate, inbox, notify }: Conduct): Promise<void> {
  await parts.workspace.settled();
  for (const text of inbox ?? []) notify(`The turn ended before this message was read: ${text}`);
  if (setup.settings.share !== 'auto') return;
  const conversation = { ...context, id: context.conversationId, entries: gate.log.entries };
  const path = await (await import('./share.ts')).storePage(setup, conversation);
  notify(`This conversation is kept as a web page in ${path}`);
}

function endOfError(error: unknown, signal: AbortSignal): TurnEnd {
  if (signal.aborted) return { status: 'stopped' };
  return {
    status: error instanceof SafeguardReached ? 'stopped' : 'failed',
    problem: problemOf(error),
  };
}

/** Never rejects. */
export async function conduct(turn: Conduct): Promise<TurnEnd> {
  const { plugins } = turn.setup;
  await plugins?.publish('session.status', { status: { type: 'busy' } });
  turn.safeguards.runClock();
  const outcome = await work(turn)
    .finally(() => {
      turn.safeguards.holdClock();
      return wrapUp(turn);
    })
    .catch((error) => endOfError(error, turn.signal));
  // Running out of time looks like being stopped by a person, to those that it interrupts.
  const end =
    outcome.status === 'stopped'
      ? { ...outcome, problem: outcome.problem ?? turn.safeguards.tripped }
      : outcome;
  if (end.status === 'failed')
    await plugins?.publish('session.error', { error: end.problem?.code });
  await plugins?.publish('session.status', { status: { type: 'idle' } });
  await plugins?.publish('session.idle');
  return end;
}
