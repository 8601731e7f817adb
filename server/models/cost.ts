import type { Model } from '../core/model.ts';
import type { Reply, Usage } from '../protocol/log.ts';
import { splitSlug, vendorId } from '../protocol/model-names.ts';
import type { Route } from './route.ts';

const loadPrices = (): Promise<typeof import('@pydantic/genai-prices')> =>
  import('@pydantic/genai-prices');
/** By then the first request is out, and a model is still thinking. */
const LOAD_PRICES_AFTER_MS = 150;

async function costOf(route: Route, usage: Usage): Promise<Pick<Reply, 'costUsd' | 'window'>> {
  const { calcPrice } = await loadPrices();
  const tokens = {
    input_tokens: usage.inputTokens,
    cache_read_tokens: usage.cacheReadTokens,
    cache_write_tokens: usage.cacheWriteTokens,
    output_tokens: usage.outputTokens,
  };
  // A custom provider's name says nothing about its prices, but its address may.
  const provider =
    route.api === 'compatible'
      ? { providerApiUrl: route.baseUrl }
      : { providerId: splitSlug(route.slug).vendor };
  try {
    const price = calcPrice(tokens, vendorId(route.slug), provider);
    return {
      costUsd: price?.total_price ?? null,
      window: route.window ?? price?.model.context_window,
    };
  } catch {
    // It throws on usage that doesn't add up, which some servers report.
    return { costUsd: null };
  }
}

export function withCost(model: Model, route: Route): Model {
  setTimeout(loadPrices, LOAD_PRICES_AFTER_MS).unref();
  return {
    slug: model.slug,
    async reply(request, onProgress, signal) {
      const reply = await model.reply(request, onProgress, signal);
      return { ...reply, costUsd: null, ...(reply.usage && (await costOf(route, reply.usage))) };
    },
  };
}
