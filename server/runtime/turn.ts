// One turn, from the user's message to its end entry. The panel and the command both come here.
import { setMaxListeners } from 'node:events';
import type { Approver, Gate } from '../agent/executor.ts';
import { Failure, problemOf } from '../core/failure.ts';
import type { Log } from '../core/log.ts';
import type { Overseer } from '../core/overseer.ts';
import { count, formatBytes, shorten } from '../core/text.ts';
import type { Turnstile } from '../core/turnstile.ts';
import type { LogFile, LogWriter } from '../history/log-file.ts';
import { takeUnanswered } from '../models/unanswered.ts';
import { type Attachment, LARGEST_IMAGE } from '../protocol/attachments.ts';
import type { TurnEvent } from '../protocol/events.ts';
import {
  type Behalf,
  type Entry,
  type EntryBody,
  LOG_FORMAT,
  type TurnEnd,
} from '../protocol/log.ts';
import type { Mode } from '../protocol/modes.ts';
import type { Problem } from '../protocol/problem.ts';
import { remembering } from './access/approvals.ts';
import { assembleRun, type RunContext } from './assemble.ts';
import { type Conduct, conduct, type Workflow } from './conduct.ts';
import { select } from './definitions/selection.ts';
import type { TurnHooks } from './hooks.ts';
import { Ledger } from './ledger.ts';
import { classifyRequest } from './models/routing.ts';
import { openingContext } from './opening-context.ts';
import type { TurnEditor } from './run-workspace.ts';
import { Safeguards } from './safeguards/safeguards.ts';
import { hasMcpServers, type Setup } from './setup.ts';
import { takeTurns } from './taking-turns.ts';
import { turnEntry } from './turn-entry.ts';

export const LONGEST_MESSAGE = 4 * 1024 * 1024;

export interface TurnRequest {
  root: string;
  conversationId: string;
  file: LogFile;
  setup: Setup;
  /** Left out to go on from where the conversation stopped. */
  text?: string;
  attachments?: Attachment[];
  agent?: string;
  workflow?: Workflow;
  /** What the person says while it runs. The agent takes it from here before each request. */
  inbox?: string[];
  overseer?: Overseer;
  behalf?: Behalf;
  /** For a turn that runs on behalf of another: why that one may spend no more, if it may not. */
  outerLimit?(): Problem | undefined;
  turnstile?: Turnstile;
  /** The person lets the conversation spend its cost ceiling once more. */
  allowsMore?: boolean;
  editor?: TurnEditor;
  running?: Gate['running'];
  /** The files that the person has saved since then. */
  savedSince?(time: number): string[];
  /** This process hasn't run a turn of the conversation before. */
  startsSession: boolean;
  /** Go on without settings that await approval, instead of stopping. */
  skipsUnapproved?: boolean;
  currentMode(): Mode;
  /** Absent when nobody is there to ask. */
  approve?: Approver;
  /** Someone who can confirm the request, though the turn is to run without them. */
  confirm?: Approver;
  onEvent(event: TurnEvent): void;
  signal: AbortSignal;
}

function checkMessage({ text, file, attachments = [] }: TurnRequest): void {
  if (text === undefined ? file.entries.length === 0 : text.trim() === '') {
    throw new Failure({ code: 'usage', message: 'The message is empty.', hint: 'Say what to do.' });
  }
  const image = attachments.find(
    (each) => each.kind === 'image' && each.data.length * 0.75 > LARGEST_IMAGE,
  );
  if (image) {
    throw new Failure({
      code: 'usage',
      message: `${image.label} is too large to send.`,
      hint: 'Scale it down to under 3 MB.',
    });
  }
  const size = attachments.reduce(
    (sum, each) => sum + (each.kind === 'text' ? each.text.length : 0),
    text?.length ?? 0,
  );
  if (size <= LONGEST_MESSAGE) return;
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

export interface StartedTurn {
  /** Never rejects. */
  ended: Promise<TurnEnd>;
  /** Call when this process is done with the conversation. */
  endSession(): Promise<unknown>;
}

/** Resolves once the turn has begun. When this rejects instead, the message was not stored. */
export async function startTurn(request: TurnRequest): Promise<StartedTurn> {
  const { root, conversationId, file, setup, text, onEvent } = request;
  checkMessage(request);
  const ledger = new Ledger(file);
  const safeguards = new Safeguards(setup.settings, ledger, request);
  const { signal } = safeguards;
  // Every call that runs at once listens to it.
  setMaxListeners(0, signal);
  const selection = await select(setup, text ?? '', request.agent);
  const context: RunContext = {
    ...request,
    ...selection,
    agent: selection.agent,
    classification: await classifyRequest(setup, selection, text, file.entries),
    signal,
    append: (entry) => log.append(entry),
    seen: ledger.seen,
    grants: ledger.grants,
    isAttended: request.approve !== undefined,
    skipsUnapproved: request.skipsUnapproved ?? false,
    notify: (text) => log.append({ type: 'notice', text }),
    async delegate(agent, prompt, call) {
      const { runSubagent } = await import('./definitions/subagent.ts');
      return (await runSubagent(turn, { agent, prompt }, call)).result;
    },
  };
  const parts = await assembleRun(setup, context);
  if (request.turnstile) takeTurns(parts, request.turnstile);

  // Notices wait until the log is open, and each is given once in a conversation.
  const waiting = [...parts.notices];
  let notify: (notice: string) => void = (notice) => waiting.push(notice);
  const session = { conversationId, root, logPath: file.path, mode: parts.mode };
  const hooks =
    setup.settings.hooks &&
    (await import('./hooks.ts')).turnHooks(setup, parts.book, session, (notice) => notify(notice));
  const source = file.entries.length > 0 ? 'resume' : 'startup';
  const start = { text, session: request.startsSession ? source : undefined } as const;
  const opening = hooks ? await openingContext(start, hooks, signal) : [];
  const { command, mcpPrompt, typed } = selection;
  if (mcpPrompt) {
    const { promptEntries } = await import('./mcp/prompts.ts');
    opening.push(...(await promptEntries(setup, mcpPrompt, typed, signal)));
  }

  const mentioned =
    hasMcpServers(setup) && text?.includes('@')
      ? (await import('./mcp/resources.ts')).mentionedResources(setup, text, request.attachments)
      : [];

  const known = file.all.length;
  const writer = await lockLog(request);
  for (const entry of file.all.slice(known)) onEvent(entry);
  const log: Log = {
    entries: file.entries,
    append(body) {
      const entry = writer.append(body);
      ledger.catchUp();
      onEvent(entry);
    },
  };
  notify = (notice) => {
    if (!ledger.notices.has(notice)) log.append({ type: 'notice', text: notice });
  };
  try {
    ledger.catchUp();
    if (text !== undefined)
      log.append({ type: 'user', text, isCommand: command || mcpPrompt ? true : undefined });
    const ceilingFromUsd = request.allowsMore ? ledger.spentUsd : undefined;
    const { behalf } = request;
    log.append({ ...turnEntry(parts, ledger, selection.agent?.name), ceilingFromUsd, behalf });
    if (file.damagedLines > 0)
      waiting.push(`${count(file.damagedLines, 'line')} of ${file.path} could not be read.`);
    waiting.forEach(notify);
    opening.forEach(log.append);
  } catch (error) {
    writer.close();
    throw error;
  }

  const approve =
    request.approve &&
    remembering(
      announced(safeguards.offTheClock(request.approve), hooks),
      log,
      parts.book.bounds.project,
    );
  const gate = {
    ...parts,
    interceptor: setup.plugins?.around(hooks) ?? hooks,
    running: request.running,
    secrets: setup.secrets,
    log,
    approve,
    emit: onEvent,
  };
  const turn: Conduct = {
    ...selection,
    text,
    attachments: [...(request.attachments ?? []), ...mentioned],
    setup,
    context,
    parts,
    gate,
    ledger,
    hooks,
    safeguards,
    workflow: request.workflow,
    inbox: request.inbox,
    overseer: request.overseer,
    confirm: approve ?? (request.confirm && safeguards.offTheClock(request.confirm)),
    notify,
    signal,
  };
  const ended = conduct(turn).then((outcome) => {
    notify = () => {};
    parts.close();
    const end = endEntry(writer, { ...outcome, unanswered: takeUnanswered(file.entries) });
    // Whoever hears of the end may start the next turn at once, so the lock goes first.
    writer.close();
    onEvent(end);
    return end;
  });
  return {
    ended,
    endSession: async () => hooks?.run({ event: 'SessionEnd', fields: { reason: 'other' } }),
  };
}

function announced(approve: Approver, hooks?: TurnHooks): Approver {
  return (request, signal) => {
    const subject = 'permission_prompt';
    const fields = {
      notification_type: subject,
      message: `Oxagen needs your approval to use ${request.tool}`,
    };
    hooks?.run({ event: 'Notification', subject, fields }, signal).catch(() => {});
    return approve(request, signal);
  };
}

function endEntry(
  writer: LogWriter,
  outcome: Omit<EntryBody & { type: 'end' }, 'type'>,
): Entry & TurnEnd {
  try {
    return writer.append({ type: 'end', ...outcome }) as Entry & TurnEnd;
  } catch (error) {
    return { type: 'end', id: 0, time: Date.now(), status: 'failed', problem: problemOf(error) };
  }
}
