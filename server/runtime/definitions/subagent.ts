// Runs an agent for another. It has its own prompt, model and log, and can only narrow.
import { setMaxListeners } from 'node:events';
import type { Definition } from '../../config/definitions/definition.ts';
import { problemOf } from '../../core/failure.ts';
import type { Model } from '../../core/model.ts';
import { count } from '../../core/text.ts';
import type { CallContext } from '../../core/tool.ts';
import { Turnstile } from '../../core/turnstile.ts';
import { nestedLog } from '../../history/nested.ts';
import { takeUnanswered } from '../../models/unanswered.ts';
import { describeSwitch, type LiveEvent } from '../../protocol/events.ts';
import type { EntryBody, ToolResult, TurnEnd } from '../../protocol/log.ts';
import { assembleRun } from '../assemble.ts';
import type { Conduct } from '../conduct.ts';
import { drive } from '../drive.ts';
import { Ledger } from '../ledger.ts';
import { takeTurns } from '../taking-turns.ts';
import { turnEntry } from '../turn-entry.ts';

const STOPPED: ToolResult = {
  status: 'interrupted',
  summary: 'stopped',
  text: 'The user stopped this subagent, which may have changed files. Do not start it again.',
};

/** What the subagents of one turn share. */
const turnstiles = new WeakMap<Conduct, Turnstile>();

/** Approvals and output find their call by its id, and some servers number calls from zero. */
function withUniqueCalls(model: Model, taken: Set<string>): Model {
  return {
    ...model,
    async reply(...args) {
      const reply = await model.reply(...args);
      for (const part of reply.parts) {
        if (part.type !== 'call') continue;
        while (taken.has(part.callId))
          part.callId = `call_${taken.size}_${crypto.randomUUID().slice(0, 8)}`;
        taken.add(part.callId);
      }
      return reply;
    },
  };
}

function reportOf({ status, problem }: TurnEnd, { lastAnswer, steps }: Ledger): ToolResult {
  const summary = count(steps, 'step');
  if (status === 'complete')
    return { status: 'ok', text: lastAnswer.trim() || 'The subagent gave no report.', summary };
  const said = lastAnswer.trim() && `\nIts last words were: ${lastAnswer}`;
  const text = `The subagent did not finish, and may have changed files. ${problem?.message}${said}`;
  return { status: 'error', text, summary: `not finished, ${summary}` };
}

export interface Assignment {
  agent: Definition;
  /** The slash command that it runs, if it does. */
  command?: Definition;
  prompt: string;
  attached?: EntryBody[];
}

export async function runSubagent(
  turn: Conduct,
  { agent, command, prompt, attached = [] }: Assignment,
  { callId, signal: parentSignal, onOutput }: CallContext,
): Promise<{ result: ToolResult; end: TurnEnd; model: string }> {
  const log = nestedLog(turn.gate.log, { run: callId }, () => ledger.catchUp());
  const ledger = new Ledger({ entries: log.entries, all: log.entries });
  await turn.parts.workspace.settled();
  const own = await assembleRun(turn.setup, {
    ...turn.context,
    parent: turn.parts,
    agent,
    command,
    seen: ledger.seen,
    editor: turn.context.editor?.forSubagent(),
    currentMode: turn.parts.mode,
    // The turn has already stopped for what awaits approval, or gone on without it.
    skipsUnapproved: true,
  });
  const parts = { ...own, model: withUniqueCalls(own.model, turn.ledger.callIds) };
  const emit = (event: LiveEvent): void => {
    if ('callId' in event) turn.gate.emit(event);
    else if (event.type === 'retry')
      onOutput(`Retry ${event.attempt} of ${event.of}: ${event.cause}`);
    else if (event.type === 'switch') onOutput(describeSwitch(event));
  };
  const turnstile = turn.context.turnstile ?? turnstiles.get(turn) ?? new Turnstile();
  turnstiles.set(turn, turnstile);
  takeTurns(parts, turnstile);
  const gate = { ...turn.gate, ...parts, moreTools: parts.moreTools, log, emit };
  const inbox: string[] = [];
  const alone = new AbortController();
  const signal = AbortSignal.any([parentSignal, alone.signal]);
  // Every call that runs at once listens to it.
  setMaxListeners(0, signal);
  turn.overseer?.subagents.set(callId, { inbox, stop: () => alone.abort() });

  try {
    log.append({ type: 'user', text: prompt });
    log.append(turnEntry(parts, ledger, agent.name));
    attached.forEach(log.append);
    parts.notices.forEach(turn.notify);
    const end = await drive({
      ...turn,
      parts,
      gate,
      ledger,
      inbox,
      subagentName: agent.name,
      signal,
    }).catch((error): TurnEnd => ({ status: 'failed', problem: problemOf(error) }));
    const unanswered = takeUnanswered(log.entries);
    if (unanswered) log.append({ type: 'end', ...end, unanswered });
    parentSignal.throwIfAborted();
    const isStopped = alone.signal.aborted && end.status !== 'complete';
    return { result: isStopped ? STOPPED : reportOf(end, ledger), end, model: parts.model.slug };
  } finally {
    turn.overseer?.subagents.delete(callId);
    parts.close();
  }
}
