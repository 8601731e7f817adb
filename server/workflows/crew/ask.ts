// How a workflow asks an agent that only reads, or the person.
import { Failure, messageOf } from '../../core/failure.ts';
import { crewConversationId } from '../../history/store.ts';
import { SCOPE_TOOL } from '../../protocol/engine.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { SafeguardReached } from '../../runtime/safeguards/safeguards.ts';
import { objectIn } from '../pipeline/answer.ts';
import { estimate } from '../pipeline/scope.ts';
import type { Crew } from './crew.ts';
import { openRow } from './row.ts';

const TRIES = 2;
const QUESTION_TOOL = 'ask_user';

export interface Inquiry<Value> {
  agent: string;
  /** What its row shows. */
  subject: string;
  prompt: string;
  /** Throws what is wrong with the answer, which the agent hears once. */
  read(fields: Record<string, unknown>, answer: string): Value | Promise<Value>;
  describe(value: Value): { summary: string; text: string };
}

export async function askAgent<Value>(
  turn: Conduct,
  crew: Crew,
  { agent, subject, prompt, read, describe }: Inquiry<Value>,
): Promise<Value> {
  let fault = '';
  for (let attempt = 1; attempt <= TRIES; attempt++) {
    const conversationId = crewConversationId();
    const row = openRow(turn, { agent, prompt: subject, conversationId });
    const { status, problem, answer } = await crew.run({
      conversationId,
      prompt: `${prompt}${fault && `\n\nAn earlier answer was refused: ${fault}`}`,
      title: `${agent}: ${subject}`,
      isReadonly: true,
      settings: { pipeline: false },
      onEvent: row.onEvent,
    });
    if (problem || status === 'stopped') {
      row.end({ status: 'error', summary: status, text: problem?.message ?? '' });
      turn.signal.throwIfAborted();
      if (problem && status !== 'stopped') throw new Failure(problem);
      const message = `You stopped the ${agent}.`;
      throw new SafeguardReached(
        problem ?? { code: 'stopped', message, hint: 'Send it again to start over.' },
      );
    }
    try {
      const value = await read(objectIn(answer) ?? {}, answer);
      row.end({ status: 'ok', ...describe(value) });
      return value;
    } catch (error) {
      fault = messageOf(error);
      row.end({ status: 'error', summary: 'no usable answer', text: fault });
    }
  }
  throw new Failure({
    code: 'no-plan',
    message: `The ${agent} gave no usable answer. ${fault}`,
    hint: 'Say more exactly what you want, or try another model.',
  });
}

/** The option that the person picks, or types in full. Undefined for any other answer. */
export async function askPerson(
  { confirm, gate, signal }: Conduct,
  question: string,
  options: string[],
): Promise<string | undefined> {
  if (!confirm) return undefined;
  const callId = `own_${gate.log.entries.at(-1)?.id}`;
  const input = { question, options };
  gate.log.append({ type: 'call', callId, tool: QUESTION_TOOL, input });
  const { allow, note = '' } = await confirm(
    { callId, tool: QUESTION_TOOL, reason: '', preview: { kind: 'question', question, options } },
    signal,
  );
  const said = note.trim().toLowerCase();
  const choice = allow ? options.find((option) => option.toLowerCase() === said) : undefined;
  const summary = choice ?? 'no option was chosen';
  gate.log.append({ type: 'tool-result', callId, status: 'ok', summary, text: '' });
  return choice;
}

/** Shows work that would take `turns` turns. Gives its text as the person leaves it, or undefined if they cancel. */
export async function askToRun(
  turn: Conduct,
  { prompt, reason, turns }: { prompt: string; reason: string; turns: number },
): Promise<string | undefined> {
  const { confirm, gate, parts, signal } = turn;
  if (!confirm) return prompt;
  const each = await estimate(turn);
  const estimateUsd = each && each * turns;
  const preview = { kind: 'scope', prompt, model: parts.model.slug, estimateUsd } as const;
  const callId = `own_${gate.log.entries.at(-1)?.id}`;
  gate.log.append({ type: 'call', callId, tool: SCOPE_TOOL, input: { question: 'the plan' } });
  const { allow, note = prompt } = await confirm(
    { callId, tool: SCOPE_TOOL, reason, preview },
    signal,
  );
  const summary = allow ? (note === prompt ? 'confirmed' : 'edited') : 'cancelled';
  gate.log.append({
    type: 'tool-result',
    callId,
    status: allow ? 'ok' : 'interrupted',
    summary,
    text: '',
  });
  return allow ? note : undefined;
}
