// Shows another turn's work as one row of this conversation.
import { oneLine } from '../../core/text.ts';
import { describeCall, type TurnEvent } from '../../protocol/events.ts';
import { TASK_TOOL } from '../../protocol/fleet.ts';
import type { ToolResult } from '../../protocol/log.ts';
import type { Conduct } from '../../runtime/conduct.ts';
import { addCostOf } from './crew.ts';

const MOST_LINES = 6;
const DECISION = { verdict: 'allow', cause: 'mode', reason: 'The person started it.' } as const;

export interface Row {
  onEvent(event: TurnEvent): void;
  end(result: Pick<ToolResult, 'status' | 'summary' | 'text'>): void;
}

export function openRow(
  { gate }: Conduct,
  input: { agent: string; prompt: string; conversationId: string },
): Row {
  const { agent, prompt } = input;
  const callId = `own_${gate.log.entries.at(-1)?.id}`;
  const lines: string[] = [];
  let spentUsd: number | null = 0;
  gate.log.append({ type: 'call', callId, tool: TASK_TOOL, input });
  gate.log.append({
    type: 'tool-start',
    callId,
    decision: DECISION,
    preview: { kind: 'task', agent, prompt },
  });
  return {
    onEvent(event) {
      spentUsd = addCostOf(spentUsd, event);
      if (event.type !== 'reply') return;
      for (const call of event.parts.filter((part) => part.type === 'call')) {
        const { verb, subject } = describeCall(call);
        lines.push(oneLine(`${verb} ${subject}`, 120));
      }
      lines.splice(0, lines.length - MOST_LINES);
      gate.emit({ type: 'output', callId, tail: lines.join('\n'), spentUsd });
    },
    end: (result) => gate.log.append({ type: 'tool-result', callId, spentUsd, ...result }),
  };
}
