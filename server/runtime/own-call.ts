import { executeCalls, type Gate } from '../agent/executor.ts';
import type { ToolCall, ToolResult } from '../protocol/log.ts';

/** A call that Oxagen makes on the person's behalf. It goes through the gate like the model's. */
export async function ownCall(
  gate: Gate,
  tool: string,
  input: ToolCall['input'],
  signal: AbortSignal,
): Promise<ToolResult> {
  const call: ToolCall = {
    type: 'call',
    callId: `own_${gate.log.entries.at(-1)?.id}`,
    tool,
    input,
  };
  gate.log.append(call);
  const [result] = await executeCalls([call], gate, signal);
  signal.throwIfAborted();
  return result as ToolResult;
}
