// What each dialect's exit codes and output mean.
import { isRecord, shorten } from '../core/text.ts';
import type { ProgramResult } from '../workspace/processes/program.ts';
import type { Hook } from './hook.ts';

export interface HookAnswer {
  /** Why the call or message may not go ahead, or why the agent may not stop yet. */
  block?: string;
  /** Why the whole turn must end. */
  halt?: string;
  permission?: 'allow' | 'ask';
  input?: Record<string, unknown>;
  output?: string;
  /** For the model. */
  context?: string;
  /** For the person. */
  notice?: string;
}

const LONGEST_TEXT = 10_000;
const GUARDING_EVENTS = new Set(['PreToolUse', 'UserPromptSubmit']);
const CONTEXT_EVENTS = new Set(['SessionStart', 'UserPromptSubmit']);

const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' && value.trim() ? shorten(value.trim(), LONGEST_TEXT) : undefined;

const recordOf = (value: unknown): Record<string, unknown> | undefined =>
  isRecord(value) ? value : undefined;

function jsonOf(stdout: string): Record<string, unknown> | undefined {
  try {
    return stdout.trimStart().startsWith('{') ? JSON.parse(stdout) : undefined;
  } catch {
    return undefined;
  }
}

/** A hook that didn't give its answer has not consented. */
export function unanswered({ event, origin }: Hook, what: string): HookAnswer {
  const message = `The ${event} hook at ${origin} ${what}.`;
  return GUARDING_EVENTS.has(event) ? { block: message, notice: message } : { notice: message };
}

function failure({ event, origin }: Hook, { end, stderr }: ProgramResult): string {
  const how = typeof end === 'number' ? `exited with ${end}` : end;
  return `The ${event} hook at ${origin} ${how}${stderr.trim() ? `: ${shorten(stderr.trim(), 500)}` : '.'}`;
}

function oxagenAnswer(hook: Hook, result: ProgramResult): HookAnswer {
  const { end, stdout, stderr } = result;
  if (end === 0) return CONTEXT_EVENTS.has(hook.event) ? { context: textOf(stdout) } : {};
  const canBlock =
    GUARDING_EVENTS.has(hook.event) || (hook.event === 'Stop' && typeof end === 'number');
  return canBlock
    ? { block: textOf(stderr) ?? textOf(stdout) ?? failure(hook, result) }
    : { notice: failure(hook, result) };
}

function oculusAnswer(hook: Hook, result: ProgramResult): HookAnswer {
  const json = jsonOf(result.stdout);
  const refuses = json?.decision === 'deny' || json?.decision === 'block';
  if (refuses) return { block: textOf(json.reason) ?? `The hook at ${hook.origin} said no.` };
  // Oculus itself ignores a failed hook, and so lets a broken guard pass everything.
  if (result.end !== 0)
    return GUARDING_EVENTS.has(hook.event)
      ? { block: failure(hook, result) }
      : { notice: failure(hook, result) };
  return {
    permission: json?.decision === 'approve' ? 'allow' : undefined,
    input: recordOf(json?.updated_input),
    context: textOf(json ? json.additional_context : result.stdout),
  };
}

function claudeAnswer(hook: Hook, result: ProgramResult): HookAnswer {
  const { end, stdout, stderr } = result;
  const json = jsonOf(stdout);
  const specific = recordOf(json?.hookSpecificOutput) ?? {};
  const decision = specific.permissionDecision ?? json?.decision;
  const reason =
    textOf(specific.permissionDecisionReason) ?? textOf(json?.reason) ?? textOf(stderr);
  const blocks = end === 2 || decision === 'deny' || decision === 'block';
  const plain = end === 0 && !json && CONTEXT_EVENTS.has(hook.event) ? stdout : undefined;
  const asks = decision === 'ask' || decision === 'defer';
  return {
    block: blocks ? (reason ?? `The hook at ${hook.origin} said no.`) : undefined,
    halt:
      json?.continue === false
        ? (textOf(json.stopReason) ?? `The hook at ${hook.origin} ended the turn.`)
        : undefined,
    permission: asks ? 'ask' : decision === 'allow' || decision === 'approve' ? 'allow' : undefined,
    input: recordOf(specific.updatedInput),
    output: textOf(specific.updatedToolOutput),
    context: textOf(specific.additionalContext) ?? textOf(plain),
    notice: end === 0 || end === 2 || json ? textOf(json?.systemMessage) : failure(hook, result),
  };
}

export function answerOf(hook: Hook, result: ProgramResult): HookAnswer {
  // A shell reports a child that was killed as 128 and the signal's number.
  const wasKilled = result.end === 'killed' || result.end === 137 || result.end === 143;
  if (wasKilled || result.end === 'timed out')
    return unanswered(hook, wasKilled ? 'was killed' : 'timed out');
  if (hook.dialect === 'claude') return claudeAnswer(hook, result);
  return hook.dialect === 'oculus' ? oculusAnswer(hook, result) : oxagenAnswer(hook, result);
}
