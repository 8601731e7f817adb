// Reads a provider's stream into one reply.
import type {
  LanguageModelV4FinishReason,
  LanguageModelV4StreamPart,
  LanguageModelV4Usage,
  SharedV4ProviderMetadata,
} from '@ai-sdk/provider';
import { isRecord } from '../core/text.ts';
import type { ReplyProgress } from '../protocol/events.ts';
import type { Reply, ReplyPart, ToolCall, Usage } from '../protocol/log.ts';
import { CutError } from './errors.ts';
import type { Route } from './route.ts';

type Prose = Exclude<ReplyPart, ToolCall>;

function keepMetadata(part: ReplyPart, metadata: SharedV4ProviderMetadata | undefined): void {
  for (const [provider, values] of Object.entries(metadata ?? {})) {
    part.provider = { ...part.provider, [provider]: { ...part.provider?.[provider], ...values } };
  }
}

/** No repair is tried: arguments that were cut short would otherwise write half a file. */
function parseArguments(json: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(json.trim() || '{}');
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Endings that the SDK doesn't know, as Mistral, OpenRouter, DeepSeek, vLLM and Z.ai word them. */
const OTHER_ENDINGS: [RegExp, Reply['finish'] | 'broken'][] = [
  [/^stop$/i, 'done'],
  [/length|max_tokens|context_window/i, 'length'],
  [/sensitive|safety|refusal/i, 'filtered'],
  [/error|abort|cancel|timeout|insufficient/i, 'broken'],
  // Google's abnormal endings are in capitals.
  [/^[A-Z_]+$/, 'broken'],
];

function finishOf(
  api: Route['api'],
  { unified, raw }: LanguageModelV4FinishReason,
): Reply['finish'] {
  if (unified === 'length') return 'length';
  if (unified === 'content-filter') return 'filtered';
  if (unified === 'stop' || unified === 'tool-calls') return 'done';
  if (raw === undefined || unified === 'interrupted') throw new CutError();
  // OpenAI gives a reason only for an incomplete reply. Other servers have words for a normal end too.
  const usual = unified === 'error' || api === 'openai' ? 'broken' : 'done';
  const finish = OTHER_ENDINGS.find(([words]) => words.test(raw))?.[1] ?? usual;
  if (finish === 'broken') throw new Error(`it ended with ${raw}`);
  return finish;
}

/** Some servers leave cached tokens out of the input, or reasoning out of the output. */
function usageOf({ inputTokens, outputTokens, raw }: LanguageModelV4Usage): Usage | undefined {
  if (inputTokens?.total == null) return undefined;
  const { total: read, noCache, cacheRead, cacheWrite } = inputTokens;
  const cached = (cacheRead ?? 0) + (cacheWrite ?? 0);
  const written = outputTokens?.total ?? 0;
  const reasoning = outputTokens?.reasoning ?? 0;
  const isReasoningApart = reasoning > written || raw?.total_tokens === read + written + reasoning;
  return {
    inputTokens: read < cached || read === noCache ? read + cached : read,
    cacheReadTokens: cacheRead ?? 0,
    cacheWriteTokens: cacheWrite ?? 0,
    outputTokens: isReasoningApart ? written + reasoning : written,
  };
}

/** Some servers number each reply's calls from zero, or give them no id at all. */
function makeIdsUnique(calls: ToolCall[], usedIds: ReadonlySet<string>): void {
  const taken = new Set<string>();
  for (const call of calls) {
    for (let n = 0; !call.callId || usedIds.has(call.callId) || taken.has(call.callId); n++) {
      call.callId = `call_${usedIds.size + taken.size}_${n}`;
    }
    taken.add(call.callId);
  }
}

export async function readReply(
  api: Route['api'],
  stream: ReadableStream<LanguageModelV4StreamPart>,
  usedCallIds: ReadonlySet<string>,
  onProgress: (progress: ReplyProgress) => void,
): Promise<Omit<Reply, 'model'> & { isFromOllama: boolean }> {
  const parts: ReplyPart[] = [];
  const blocks = new Map<string, Prose>();
  const unfinishedCalls = new Map<string, ToolCall>();
  let ending: Extract<LanguageModelV4StreamPart, { type: 'finish' }> | undefined;

  function startCall(callId: string, tool: string): ToolCall {
    const call: ToolCall = { type: 'call', callId, tool, input: {}, defect: 'malformed' };
    parts.push(call);
    return call;
  }

  for await (const event of stream) {
    switch (event.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end': {
        const kind = event.type.startsWith('text') ? 'text' : 'reasoning';
        let block = blocks.get(kind + event.id);
        if (!block || event.type.endsWith('start')) {
          block = { type: kind, text: '' };
          blocks.set(kind + event.id, block);
          parts.push(block);
        }
        keepMetadata(block, event.providerMetadata);
        if ('delta' in event && event.delta) {
          block.text += event.delta;
          onProgress({ type: 'delta', kind, text: event.delta });
        }
        break;
      }
      case 'tool-input-start':
        unfinishedCalls.set(event.id, startCall(event.id, event.toolName));
        onProgress({ type: 'preparing', tool: event.toolName });
        break;
      case 'tool-call': {
        const { toolCallId, toolName } = event;
        const call = unfinishedCalls.get(toolCallId) ?? startCall(toolCallId, toolName);
        unfinishedCalls.delete(toolCallId);
        const input = parseArguments(event.input);
        if (input) Object.assign(call, { input, defect: undefined });
        keepMetadata(call, event.providerMetadata);
        break;
      }
      case 'finish':
        ending = event;
        break;
      case 'error':
        throw event.error;
    }
  }

  if (!ending) throw new CutError();
  const finish = finishOf(api, ending.finishReason);
  const calls = parts.filter((part) => part.type === 'call');
  makeIdsUnique(calls, usedCallIds);
  if (finish === 'length') {
    // A call that was cut before its first argument looks like a whole one that has none.
    const isBare = (call: ToolCall): boolean =>
      call === calls.at(-1) && Object.keys(call.input).length === 0;
    for (const call of calls) if (call.defect || isBare(call)) call.defect = 'cut-off';
  }
  // A call in a reply that a filter ended may not be whole.
  const kept = finish === 'filtered' ? parts.filter((part) => part.type !== 'call') : parts;
  const isFromOllama = ending.providerMetadata?.server?.isOllama === true;
  return { parts: kept, finish, usage: usageOf(ending.usage), isFromOllama };
}
