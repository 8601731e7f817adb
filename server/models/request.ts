// What differs between vendors in a request. The SDK maps `reasoning` to each one's own control.

import type {
  LanguageModelV4CallOptions,
  LanguageModelV4Message,
  SharedV4ProviderOptions,
} from '@ai-sdk/provider';
import type { ModelRequest } from '../core/model.ts';
import type { Effort } from '../protocol/effort.ts';
import { splitSlug } from '../protocol/model-names.ts';
import type { Extra } from '../protocol/sending.ts';
import { isTopEffort } from './concessions.ts';
import type { Route } from './route.ts';

export interface Tuning {
  effort?: Effort;
  temperature?: number;
  topP?: number;
  verbosity?: string;
  /** Requests that share this go to the same cache, where the vendor takes such a hint. */
  cacheKey?: string;
  /** What the provider has refused. */
  without?: Extra[];
  /** Only plugins are told of it. */
  agent?: string;
}

/** For another maker's model behind Anthropic's API. The SDK's 4,096 would cut off most files. */
const OUTPUT_OF_UNKNOWN_MODEL = 32_000;
const CACHE_HERE = { anthropic: { cacheControl: { type: 'ephemeral' } } };

/**
 * Anthropic caches only up to a mark. One goes on the system prompt and one on the end. It looks
 * only 20 blocks back from a mark, so a third goes where the previous request ended.
 */
function markForCaching(prompt: LanguageModelV4Message[]): void {
  const previousEnd = prompt.findLastIndex(({ role }) => role === 'assistant') - 1;
  for (const index of [0, previousEnd, prompt.length - 1]) {
    const message = prompt[index];
    if (message) prompt[index] = { ...message, providerOptions: CACHE_HERE };
  }
}

function withoutReasoning(message: LanguageModelV4Message): LanguageModelV4Message {
  if (message.role !== 'assistant') return message;
  return { ...message, content: message.content.filter(({ type }) => type !== 'reasoning') };
}

function effortOf({ effort, without = [] }: Tuning): Effort | undefined {
  if (without.includes('effort')) return undefined;
  return without.includes('top-effort') && isTopEffort(effort) ? 'high' : effort;
}

function providerOptionsFor(
  { api, slug, id, label }: Route,
  tuning: Tuning,
): SharedV4ProviderOptions {
  const vendor = api === 'gateway' ? splitSlug(slug).vendor : api;
  const thinks = /gemini-(?!1\.|2\.0)/.test(id);
  const { without = [] } = tuning;
  const hasVerbosity = /gpt-[5-9](?!.*(codex|chat))/.test(id) && !without.includes('verbosity');
  // OpenRouter and LiteLLM cache a Claude's prompt only when asked to.
  const asksForCache =
    api === 'compatible' && id.includes('claude-') && !without.includes('caching');
  return {
    ...(asksForCache && { [label.replace(/\..*/, '')]: { cache_control: { type: 'ephemeral' } } }),
    ...(api === 'gateway' && { gateway: { caching: 'auto' } }),
    // The log is the only state, so nothing is left on OpenAI's side.
    ...(vendor === 'openai' && {
      openai: {
        store: false,
        promptCacheKey: tuning.cacheKey,
        textVerbosity: hasVerbosity ? (tuning.verbosity ?? 'low') : undefined,
        reasoningSummary: without.includes('summary') ? null : undefined,
      },
    }),
    ...(vendor === 'google' && thinks && { google: { thinkingConfig: { includeThoughts: true } } }),
  };
}

export function callOptions(
  route: Route,
  tuning: Tuning,
  { system, tools, maxOutputTokens, schema }: ModelRequest,
  messages: LanguageModelV4Message[],
): LanguageModelV4CallOptions {
  const sent = tuning.without?.includes('past-reasoning')
    ? messages.map(withoutReasoning)
    : messages;
  const prompt: LanguageModelV4Message[] = [{ role: 'system', content: system }, ...sent];
  const isUnknown = route.api === 'anthropic' && !route.id.includes('claude-');
  if (route.api === 'anthropic') markForCaching(prompt);
  // OpenAI's strict mode, its default, would make the model fill in every optional parameter.
  const strict = route.api !== 'compatible' && route.slug.startsWith('openai/') ? false : undefined;
  return {
    prompt,
    tools: tools.map(({ name, description, inputSchema }) => ({
      type: 'function',
      name,
      description,
      inputSchema,
      strict,
    })),
    maxOutputTokens: maxOutputTokens ?? (isUnknown ? OUTPUT_OF_UNKNOWN_MODEL : undefined),
    responseFormat: schema && route.api === 'device' ? { type: 'json', schema } : undefined,
    temperature: tuning.temperature,
    topP: tuning.topP,
    reasoning: effortOf(tuning),
    providerOptions: providerOptionsFor(route, tuning),
  };
}
