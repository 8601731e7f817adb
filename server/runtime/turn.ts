// One turn, from the user's message to its end entry. The panel and the command both come here.
import { setMaxListeners } from 'node:events';
import type { Approver } from '../agent/executor.ts';
import { runAgent } from '../agent/loop.ts';
import { Failure, problemOf } from '../core/failure.ts';
import type { Log } from '../core/log.ts';
import { count, formatBytes, shorten } from '../core/text.ts';
import type { LogFile, LogWriter } from '../history/log-file.ts';
import type { TurnEvent } from '../protocol/events.ts';
import { type Entry, type EntryBody, LOG_FORMAT, type TurnEnd } from '../protocol/log.ts';
import type { Mode } from '../protocol/modes.ts';
import { assembleRun, type RunParts } from './assemble.ts';
import { Ledger } from './ledger.ts';
import { limitReached } from './limits.ts';
import type { Setup } from './setup.ts';

export const LONGEST_MESSAGE = 4 * 1024 * 1024;

export interface TurnRequest {
  root: string;
  conversationId: string;
  file: LogFile;
  setup: Setup;
  /** Left out to go on from where the conversation stopped. */
  text?: string;
  currentMode(): Mode;
  /** Absent when nobody is there to ask. */
  approve?: Approver;
  onEvent(event: TurnEvent): void;
  signal: AbortSignal;
}

function checkMessage({ text, file }: TurnRequest): void {
  if (text === undefined ? file.entries.length === 0 : text.trim() === '') {
    throw new Failure({ code: 'usage', message: 'The message is empty.', hint: 'Say what to do.' });
  }
  if ((text?.length ?? 0) <= LONGEST_MESSAGE) return;
  throw new Failure({
    code: 'usage',
    message: `The message is over the limit of ${formatBytes(LONGEST_MESSAGE)}.`,
    hint: 'Save it to a file and name the file instead.',
  });
}

async function lockLog(request: TurnRequest): Promise<LogWriter> {
  const { file, root, conversationId: id, text = '', setup } = request;
  const title = shorten(setup.secrets.mask(text).trim().split('\n', 1)[0] ?? '', 100);
  const header = { format: LOG_FORMAT, id, workspace: root, title, time: Date.now() };
  const writer = await file.lock({ type: 'header', ...header }, setup.secrets);
  if (writer) return writer;
  throw new Failure({
    code: 'busy',
    message: 'This conversation is running in another window or terminal.',
    hint: 'Wait for it to finish, or start a new conversation.',
    remedy: { kind: 'new-conversation' },
  });
}

function openingEntries(request: TurnRequest, parts: RunParts, ledger: Ledger): EntryBody[] {
  const { text, setup, file } = request;
  const tools = parts.tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  const damage = `${count(file.damagedLines, 'line')} of ${file.path} could not be read.`;
  const notices = new Set([...parts.notices, ...(file.damagedLines > 0 ? [damage] : [])]);
  return [
    ...(text === undefined ? [] : [{ type: 'user' as const, text }]),
    {
      type: 'turn',
      model: parts.model.slug,
      mode: request.currentMode(),
      effort: setup.settings.effort,
      system: parts.system === ledger.system ? undefined : parts.system,
      tools: JSON.stringify(tools) === JSON.stringify(ledger.tools) ? undefined : tools,
    },
    ...[...notices]
      .filter((notice) => !ledger.notices.has(notice))
      .map((notice) => ({ type: 'notice' as const, text: notice })),
  ];
}

/**
 * Resolves once the turn has begun; `ended` never rejects. When this rejects instead, the
 * message was not stored.
 */
export async function startTurn(request: TurnRequest): Promise<{ ended: Promise<TurnEnd> }> {
  const { root, conversationId, file, setup, currentMode, approve, onEvent, signal } = request;
  checkMessage(request);
  // Every call that runs at once listens to it.
  setMaxListeners(0, signal);
  const ledger = new Ledger(file.entries);
  const context = { root, conversationId, seen: ledger.seen, isAttended: !!approve, currentMode };
  const parts = await assembleRun(setup, context);

  const known = file.entries.length;
  const writer = await lockLog(request);
  for (const entry of file.entries.slice(known)) onEvent(entry);
  const log: Log = {
    entries: file.entries,
    append(body) {
      const entry = writer.append(body);
      ledger.catchUp();
      onEvent(entry);
    },
  };
  try {
    ledger.catchUp();
    for (const body of openingEntries(request, parts, ledger)) log.append(body);
  } catch (error) {
    await writer.close();
    throw error;
  }

  async function run(): Promise<TurnEnd> {
    const limit = (steps: number) => limitReached(setup.settings, steps, ledger.spentUsd);
    const spec = { ...parts, secrets: setup.secrets, log, approve, emit: onEvent, limit };
    const outcome = await runAgent(spec, signal);
    let end: Entry & TurnEnd;
    try {
      end = writer.append({ type: 'end', ...outcome }) as Entry & TurnEnd;
    } catch (error) {
      end = { type: 'end', id: 0, time: Date.now(), status: 'failed', problem: problemOf(error) };
    }
    // Whoever hears of the end may start the next turn at once, so the lock goes first.
    await writer.close().catch(() => {});
    onEvent(end);
    return end;
  }
  return { ended: run() };
}
