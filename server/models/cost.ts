import type { Model } from '../core/model.ts';
import type { Reply, Usage } from '../protocol/log.ts';
import { splitSlug, vendorId } from '../protocol/model-names.ts';
import PRICED_IDS from './generated/priced-ids.json' with { type: 'json' };
import type { Price, Route } from './route.ts';

type Priced = Pick<Reply, 'costUsd' | 'window'>;

const loadPrices = (): Promise<typeof import('@pydantic/genai-prices')> =>
  import('@pydantic/genai-prices');
/** By then the first request is out, and a model is still thinking. */
const LOAD_PRICES_AFTER_MS = 150;
const ONE_TOKEN: Usage = {
  inputTokens: 1,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  outputTokens: 0,
};

function atPrice(
  { input, output, cacheRead = input, cacheWrite = input }: Price,
  usage: Usage,
): number {
  const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = usage;
  const fresh = inputTokens - cacheReadTokens - cacheWriteTokens;
  const cached = cacheReadTokens * cacheRead + cacheWriteTokens * cacheWrite;
  return (fresh * input + cached + outputTokens * output) / 1_000_000;
}

async function listed(route: Route, usage: Usage): Promise<Priced> {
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
    return { costUsd: price?.total_price ?? null, window: price?.model.context_window };
  } catch {
    // It throws on usage that doesn't add up, which some servers report.
    return { costUsd: null };
  }
}

/** The person's own price wins over the list's. */
export async function costOf(route: Route, usage: Usage): Promise<Priced> {
  const { costUsd, window } = await listed(route, usage);
  return {
    costUsd: route.price ? atPrice(route.price, usage) : costUsd,
    window: route.window ?? window,
  };
}

/** For the usual models this doesn't load the list, which would hold up the first request. */
export async function hasPrice(route: Route): Promise<boolean> {
  const { api, slug } = route;
  if (api !== 'compatible' && PRICED_IDS.includes(`${splitSlug(slug).vendor}/${vendorId(slug)}`))
    return true;
  return (await costOf(route, ONE_TOKEN)).costUsd !== null;
}

export function withCost(model: Model, route: Route): Model {
  if (route.onDevice)
    return {
      ...model,
      reply: async (...args) => ({
        ...(await model.reply(...args)),
        costUsd: 0,
        window: model.window,
      }),
    };
  setTimeout(loadPrices, LOAD_PRICES_AFTER_MS).unref();
  return {
    ...model,
    async reply(request, onProgress, signal) {
      const reply = await model.reply(request, onProgress, signal);
      const priced = reply.usage && (await costOf(route, reply.usage));
      return { costUsd: null, ...priced, ...reply };
    },
  };
}
