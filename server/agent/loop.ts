// Streams a reply, runs its calls, and repeats. It knows no feature: those wrap the model, the
// tools or the loop itself.
import { endAfter } from '../core/failure.ts';
import type { Model } from '../core/model.ts';
import type { ReplyProgress } from '../protocol/events.ts';
import type { Reply, TurnEnd } from '../protocol/log.ts';
import type { Problem } from '../protocol/problem.ts';
import { executeCalls, type Gate } from './executor.ts';

const MOST_INVALID_STEPS = 4;

export interface AgentSpec extends Gate {
  model: Model;
  system: string;
  /** May add to the log. A problem stops the run. */
  beforeRequest(): Promise<Problem | undefined>;
}

const CUT_SHORT: Partial<Record<Reply['finish'], Problem>> = {
  length: {
    code: 'output-limit',
    message: 'The reply reached the model’s output limit.',
    hint: 'Ask it to go on, or for a shorter answer.',
    remedy: { kind: 'retry' },
  },
  filtered: {
    code: 'filtered',
    message: 'The provider’s content filter ended the reply.',
    hint: 'Reword the request, or choose another model.',
    remedy: { kind: 'pick-model' },
  },
};

/** Text that was already shown stays in the conversation when its reply never ends. */
async function nextReply(spec: AgentSpec, signal: AbortSignal): Promise<Reply> {
  const { model, system, tools, log } = spec;
  let shown = '';
  let speaker = model.slug;
  const onProgress = (progress: ReplyProgress): void => {
    if (progress.type === 'retry' || progress.type === 'switch') {
      shown = '';
      speaker = progress.type === 'switch' ? progress.to : model.slug;
    }
    if (progress.type === 'delta' && progress.kind === 'text') shown += progress.text;
    // A provider's error may quote the key.
    spec.emit(
      'cause' in progress ? { ...progress, cause: spec.secrets.mask(progress.cause) } : progress,
    );
  };
  try {
    return await model.reply({ system, tools, history: log.entries }, onProgress, signal);
  } catch (error) {
    if (shown.trim()) {
      const parts = [{ type: 'text' as const, text: shown }];
      log.append({ type: 'reply', model: speaker, parts, finish: 'interrupted' });
    }
    throw error;
  }
}

async function takeSteps(spec: AgentSpec, signal: AbortSignal): Promise<TurnEnd> {
  let invalidSteps = 0;
  for (;;) {
    signal.throwIfAborted();
    const reached = await spec.beforeRequest();
    if (reached) return { status: 'stopped', problem: reached };

    const reply = await nextReply(spec, signal);
    spec.log.append({ type: 'reply', ...reply });
    const calls = reply.parts.filter((part) => part.type === 'call');
    if (calls.length === 0) {
      const problem = CUT_SHORT[reply.finish];
      if (problem) return { status: 'incomplete', problem };
      if (!reply.parts.some((part) => part.type === 'text' && part.text.trim())) {
        spec.log.append({ type: 'notice', text: 'The model ended its turn without an answer.' });
      }
      return { status: 'complete' };
    }

    const results = await executeCalls(calls, spec, signal);
    invalidSteps = results.every(({ status }) => status === 'invalid') ? invalidSteps + 1 : 0;
    if (invalidSteps === MOST_INVALID_STEPS) {
      const problem: Problem = {
        code: 'invalid-calls',
        message:
          `The model made unusable tool calls ${invalidSteps} times in a row. ` +
          `It was last told: ${results[0]?.text}`,
        hint: 'Ask for a smaller change, or choose a stronger model.',
        remedy: { kind: 'pick-model' },
      };
      return { status: 'failed', problem };
    }
  }
}

/** Goes on from the end of the log until the model has no more calls. Never rejects. */
export async function runAgent(spec: AgentSpec, signal: AbortSignal): Promise<TurnEnd> {
  try {
    return await takeSteps(spec, signal);
  } catch (error) {
    return endAfter(error, signal);
  }
}
