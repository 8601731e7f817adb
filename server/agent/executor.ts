// The one gate. Every call of every tool goes through `execute`, and gets exactly one result.
import { messageOf } from '../core/failure.ts';
import type { Log } from '../core/log.ts';
import type { Policy } from '../core/policy.ts';
import type { Secrets } from '../core/secrets.ts';
import { startOf } from '../core/text.ts';
import { type Tool, ToolError } from '../core/tool.ts';
import type { ApprovalAnswer, ApprovalRequest, LiveEvent } from '../protocol/events.ts';
import type { Decision, ToolCall, ToolResult } from '../protocol/log.ts';

/** Tools page their own results well below this. It is the backstop for one that doesn't. */
const LONGEST_RESULT = 60_000;

const DEFECTS: Record<NonNullable<ToolCall['defect']>, string> = {
  'cut-off':
    'Your reply hit the output limit in the middle of this call, so nothing was done. ' +
    'Do it in smaller steps, such as a short write_file followed by edit_file calls.',
  malformed:
    'The arguments were not a valid JSON object, so nothing was done. Send the call again.',
};

/** Must settle when the signal aborts. */
export type Approver = (request: ApprovalRequest, signal: AbortSignal) => Promise<ApprovalAnswer>;

export interface Gate {
  tools: Tool[];
  policy: Policy;
  /** Absent when nobody is there to ask. */
  approve?: Approver;
  secrets: Secrets;
  log: Log;
  emit(event: LiveEvent): void;
}

function findTool(tools: Tool[], name: string): Tool {
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool) return tool;
  const names = tools.map((candidate) => candidate.name).join(', ');
  throw new ToolError(`There is no tool named "${name}" here. Use one of: ${names}.`, 'invalid');
}

function refusal({ verdict, reason }: Decision): ToolError {
  const why = verdict === 'ask' ? `${reason} That needs approval, and nobody can give it.` : reason;
  return new ToolError(
    `Refused: ${why} Do not work around this. Go on without it, or tell the user what you need.`,
    'refused',
  );
}

function declined({ note }: ApprovalAnswer): ToolError {
  const next = note?.trim() ? `They said: ${note}` : 'Do not retry it; ask what they want instead.';
  return new ToolError(`The user declined this call. ${next}`, 'refused');
}

async function gateAndRun(call: ToolCall, gate: Gate, signal: AbortSignal): Promise<ToolResult> {
  const { callId } = call;
  const { policy, approve, secrets } = gate;
  signal.throwIfAborted();
  const tool = findTool(gate.tools, call.tool);
  if (call.defect) throw new ToolError(DEFECTS[call.defect], 'invalid');

  const { actions, prepare } = await tool.plan(call.input);
  const decision = policy.decide(actions);
  const mustAsk = decision.verdict === 'ask';
  if (decision.verdict === 'deny' || (mustAsk && !approve)) throw refusal(decision);

  const { preview, run } = await prepare();
  if (mustAsk && approve) {
    signal.throwIfAborted();
    const request = { callId, tool: tool.name, reason: decision.reason, preview };
    const answer = await approve(request, signal);
    signal.throwIfAborted();
    if (!answer.allow) throw declined(answer);
    // The mode may have narrowed while the question was open.
    const latest = policy.decide(actions);
    if (latest.verdict === 'deny') throw refusal(latest);
  }

  signal.throwIfAborted();
  gate.log.append({ type: 'tool-start', callId, decision, preview });
  return run({
    signal,
    onOutput: (tail) => gate.emit({ type: 'output', callId, tail: secrets.mask(tail) }),
    mayRead(path) {
      if (actions.some((action) => action.kind === 'read' && action.path === path)) return true;
      // Approving a folder covers what is in it, but not a file with a concern of its own.
      const { verdict, cause } = policy.decide([{ kind: 'read', path }]);
      return verdict === 'allow' || (verdict === 'ask' && mustAsk && cause === decision.cause);
    },
  });
}

function resultOfError(error: unknown, signal: AbortSignal): ToolResult {
  if (error instanceof ToolError) return { status: error.status, text: error.message };
  if (signal.aborted) {
    return { status: 'interrupted', text: 'The user stopped the turn before this call finished.' };
  }
  return { status: 'error', text: `The call failed: ${messageOf(error)}` };
}

async function execute(call: ToolCall, gate: Gate, signal: AbortSignal): Promise<ToolResult> {
  const result = await gateAndRun(call, gate, signal).catch((error) =>
    resultOfError(error, signal),
  );
  let text = gate.secrets.mask(result.text);
  if (text.length > LONGEST_RESULT) {
    text = `${startOf(text, LONGEST_RESULT)}\n[Cut here. Ask for a smaller part to see the rest.]`;
  }
  gate.log.append({ type: 'tool-result', callId: call.callId, ...result, text });
  return result;
}

/** Neighbouring read-only calls run together. Any other waits for, and holds up, all the rest. */
export async function executeCalls(
  calls: ToolCall[],
  gate: Gate,
  signal: AbortSignal,
): Promise<ToolResult[]> {
  const isReadOnly = (call?: ToolCall): boolean =>
    gate.tools.some((tool) => tool.name === call?.tool && tool.readOnly);
  const results: ToolResult[] = [];
  let batch: ToolCall[] = [];
  for (const [index, call] of calls.entries()) {
    batch.push(call);
    if (isReadOnly(call) && isReadOnly(calls[index + 1])) continue;
    results.push(...(await Promise.all(batch.map((member) => execute(member, gate, signal)))));
    batch = [];
  }
  return results;
}
