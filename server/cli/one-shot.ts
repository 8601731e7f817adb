import { randomUUID } from 'node:crypto';
import { Failure } from '../core/failure.ts';
import { LogFile } from '../history/log-file.ts';
import { conversationsByAge, logPath } from '../history/store.ts';
import type { Attachment } from '../protocol/attachments.ts';
import { isFinished, type TurnEnd } from '../protocol/log.ts';
import type { Mode } from '../protocol/modes.ts';
import type { Workflow } from '../runtime/conduct.ts';
import { hasMcpServers, loadSetup, type Setup } from '../runtime/setup.ts';
import { LONGEST_MESSAGE, startTurn } from '../runtime/turn.ts';
import { usualWorkflow } from '../workflows/choose.ts';
import { type Arguments, usageFailure } from './arguments.ts';
import { runBuiltInCommand } from './built-in-commands.ts';
import { detachedPrompt, startsFleet } from './flag-use.ts';
import { choicesOf, commandHost } from './host.ts';
import { INTERRUPTED, interruptions } from './interruptions.ts';
import { readPipedInput } from './piped-input.ts';
import type { Report } from './report.ts';
import { hasTerminal, terminalApprover } from './terminal.ts';

const STOPPED_BY_LIMIT = 3;

/** What a verb brings to its turn. */
export interface Errand {
  attachments?: Attachment[];
  /** In the place of the arguments and piped input. */
  text?: string;
  workflow?: Workflow;
  /** A person at the terminal is asked before it starts. */
  confirms?: boolean;
  /** Its agents edit and run commands without asking. */
  isFleet?: boolean;
}

async function openConversation(
  root: string,
  args: Arguments,
): Promise<{ conversationId: string; file: LogFile }> {
  const isResuming = args.continue || args.resume !== undefined;
  const known = args.continue ? (await conversationsByAge(root))[0]?.id : args.resume;
  const conversationId = known ?? randomUUID();
  const file = new LogFile(logPath(root, conversationId));
  if (isResuming) await file.catchUp();
  if (!isResuming || file.entries.length > 0) return { conversationId, file };
  throw usageFailure(`There is no conversation ${known ?? 'to continue'} in ${root}.`);
}

/** Settings can narrow a one-shot run, but only the flag makes it ask or bypass. */
function modeOf({ mode }: Arguments, { defaultMode }: Setup): Mode {
  const isNarrow = defaultMode === 'readonly' || defaultMode === 'allow-only';
  return mode ?? (isNarrow ? defaultMode : 'unattended');
}

function exitStatus({ status, problem }: TurnEnd): number {
  if (status === 'stopped') return problem ? STOPPED_BY_LIMIT : INTERRUPTED;
  return isFinished(status) ? 0 : 1;
}

/** A mode that asks is kept by asking once, before the fleet starts. */
function checkSomeoneAgrees({ mode, yes }: Arguments): void {
  if ((mode !== 'ask' && mode !== 'auto-edit') || yes || hasTerminal()) return;
  throw new Failure({
    code: 'usage',
    message: `The mode is ${mode}, but a fleet’s agents ask nobody, and there is no terminal to agree at.`,
    hint: 'Add --yes, or use --readonly.',
  });
}

async function errandOfPrompt(args: Arguments): Promise<Errand> {
  const prompt = detachedPrompt(args);
  if (prompt === undefined) return { isFleet: startsFleet(args) };
  const text = `${prompt}\n\n${await readPipedInput(LONGEST_MESSAGE)}`.trim();
  if (!text) throw usageFailure('--detach needs a prompt.');
  const { dispatchMessage } = await import('../workflows/fleet/command.ts');
  return { text, workflow: (turn) => dispatchMessage(turn, text), isFleet: true };
}

export async function runOneShot(
  args: Arguments,
  report: Report,
  errand?: Errand,
): Promise<number> {
  const host = await commandHost(args);
  const setup = await loadSetup(host, await choicesOf(args));
  const answered = errand ? undefined : await runBuiltInCommand(host, setup, args, report);
  if (answered !== undefined) return answered;
  const work = errand ?? (await errandOfPrompt(args));
  if (work.isFleet) checkSomeoneAgrees(args);
  const run = (): Promise<number> => runTurn(args, report, { ...host, ...work }, setup);
  try {
    return await run();
  } catch (error) {
    const remedy = error instanceof Failure ? error.problem.remedy : undefined;
    if (remedy?.kind !== 'get-weights' || !hasTerminal()) throw error;
    const { pullInTerminal } = await import('./verbs/models.ts');
    const status = await pullInTerminal(setup, remedy.name, true);
    if (status === INTERRUPTED) return status;
    if (status !== 0) throw error;
    return await run();
  } finally {
    if (hasMcpServers(setup)) await (await import('../mcp/pool.ts')).closeServers();
  }
}

async function runTurn(
  args: Arguments,
  report: Report,
  { root, attachments, text, workflow = usualWorkflow, confirms }: Errand & { root: string },
  setup: Setup,
): Promise<number> {
  const conversation = await openConversation(root, args);
  const pieces = text ? [text] : [args.words.join(' '), await readPipedInput(LONGEST_MESSAGE)];
  const message = pieces.filter((piece) => piece.trim()).join('\n\n') || undefined;
  const { entries } = conversation.file;
  if (!message && entries.length > 0 && !entries.some(({ type }) => type === 'user'))
    throw usageFailure('That conversation was rewound to its start, so it needs a prompt.');
  const mode = modeOf(args, setup);
  report.isVerbose = args.verbose ?? setup.settings.verbose;
  let hasBegun = false;
  const { ended, endSession } = await startTurn({
    ...conversation,
    root,
    attachments,
    setup,
    text: message,
    agent: args.agent,
    workflow,
    startsSession: true,
    skipsUnapproved: args.untrusted,
    currentMode: () => mode,
    approve: args.mode && args.mode !== 'bypass' ? terminalApprover() : undefined,
    confirm: confirms || setup.settings.confirmScope ? terminalApprover() : undefined,
    onEvent(event) {
      setup.debug?.event(event);
      hasBegun ||= event.type === 'reply' || event.type === 'nested';
      report.add(event);
    },
    signal: interruptions(),
  });
  report.conversationId = conversation.conversationId;
  const end = await ended;
  await endSession();
  // A planner's weights are missed only inside the turn, but can be fetched like the worker's.
  if (end.problem?.remedy?.kind === 'get-weights' && !hasBegun) throw new Failure(end.problem);
  report.finish(end);
  return exitStatus(end);
}
