// A slash command that runs in a subagent, so that its steps stay out of the conversation.
import type { Definition } from '../../config/definitions/definition.ts';
import { Failure } from '../../core/failure.ts';
import { EDIT_SOURCE } from '../../protocol/engine.ts';
import type { EntryBody, TurnEnd } from '../../protocol/log.ts';
import { taskTool } from '../../tools/task.ts';
import { attachmentEntry } from '../attachments.ts';
import type { Conduct } from '../conduct.ts';
import { ownCall } from '../own-call.ts';
import { runSubagent } from './subagent.ts';

export async function runSubtask(
  turn: Conduct,
  agent: Definition,
  prompt: string,
): Promise<TurnEnd> {
  const { gate, parts, command, signal } = turn;
  const ownGate = { ...gate, tools: parts.allTools };
  const { entries } = gate.log;
  const attached: EntryBody[] = entries
    .slice(entries.findLastIndex(({ type }) => type === 'user'))
    .flatMap((entry) =>
      entry.type === 'context' && entry.source === EDIT_SOURCE
        ? { type: 'context', source: EDIT_SOURCE, text: entry.text }
        : [],
    );
  for (const attachment of turn.attachments)
    attached.push(await attachmentEntry(attachment, ownGate, turn));

  let outcome: Awaited<ReturnType<typeof runSubagent>> | undefined;
  const tool = taskTool([agent], async (_agent, text, context) => {
    outcome = await runSubagent(turn, { agent, command, prompt: text, attached }, context);
    return outcome.result;
  });
  const input = { agent: agent.name, prompt };
  const { text } = await ownCall({ ...gate, tools: [tool] }, 'task', input, signal);
  if (!outcome) {
    const message = `/${command?.name} could not start the agent "${agent.name}". ${text}`;
    throw new Failure({ code: 'command', message, hint: 'Nothing was sent to the model.' });
  }
  // Its report is the turn's answer. Having another model repeat it would only cost a request.
  const { model, end } = outcome;
  gate.log.append({ type: 'reply', model, parts: [{ type: 'text', text }], finish: 'relayed' });
  return end;
}
