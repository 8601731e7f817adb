import { problemOf } from '../../core/failure.ts';
import { Secrets } from '../../core/secrets.ts';
import type { Network } from '../../models/http.ts';
import { builtInRoute, type Route } from '../../models/route.ts';
import { connectModel } from '../../models/sdk-model.ts';
import type { Entry, ToolSpec } from '../../protocol/log.ts';
import { defaultSlug } from '../../protocol/model-names.ts';
import type { Problem } from '../../protocol/problem.ts';
import type { ProviderId } from '../../protocol/providers.ts';
import type { Setup } from '../setup.ts';

const PATIENCE_MS = 30_000;

/** Makes the smallest request that proves a model answers. Throws when it doesn't. */
export async function tryModel(
  route: Route,
  network: Network,
  tools: ToolSpec[] = [],
): Promise<void> {
  const model = await connectModel(route, network, {});
  const history: Entry[] = [{ type: 'user', text: 'Say ok.', id: 1, time: Date.now() }];
  const request = { system: 'Answer in one word.', tools, history, maxOutputTokens: 16 };
  await model.reply(request, () => {}, new AbortController().signal);
}

export async function testKey(
  setup: Setup,
  provider: ProviderId,
  key: string,
): Promise<Problem | undefined> {
  try {
    const slug = defaultSlug(provider === 'gateway' ? 'anthropic' : provider);
    const route = builtInRoute(provider, slug, key, setup.access.env);
    await tryModel(route, { ...setup.network, stallMs: PATIENCE_MS });
    return undefined;
  } catch (error) {
    const problem = problemOf(error);
    // A provider limits only a key that it has accepted.
    if (problem.code === 'rate-limit') return undefined;
    return { ...problem, message: new Secrets([key]).mask(problem.message) };
  }
}
