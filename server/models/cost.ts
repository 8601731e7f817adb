import type { Model } from '../core/model.ts';
import type { Usage } from '../protocol/log.ts';
import { splitSlug, vendorId } from '../protocol/model-names.ts';
import type { Route } from './route.ts';

/** In US dollars, or null when the price is unknown. */
async function costOf(route: Route, usage: Usage): Promise<number | null> {
  const { calcPrice } = await import('@pydantic/genai-prices');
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
    return calcPrice(tokens, vendorId(route.slug), provider)?.total_price ?? null;
  } catch {
    // It throws on usage that doesn't add up, which some servers report.
    return null;
  }
}

export function withCost(model: Model, route: Route): Model {
  return {
    slug: model.slug,
    async reply(request, onProgress, signal) {
      const reply = await model.reply(request, onProgress, signal);
      return { ...reply, costUsd: reply.usage ? await costOf(route, reply.usage) : null };
    },
  };
}
