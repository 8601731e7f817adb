import { problemOf } from '../core/failure.ts';
import { Secrets } from '../core/secrets.ts';
import { builtInRoute } from '../models/route.ts';
import { connectModel } from '../models/sdk-model.ts';
import type { Entry } from '../protocol/log.ts';
import { defaultSlug } from '../protocol/model-names.ts';
import type { Problem } from '../protocol/problem.ts';
import type { ProviderId } from '../protocol/providers.ts';
import type { Setup } from './setup.ts';

const PATIENCE_MS = 30_000;

/** Makes the smallest request that proves a key works. */
export async function testKey(
  setup: Setup,
  provider: ProviderId,
  key: string,
): Promise<Problem | undefined> {
  try {
    const slug = defaultSlug(provider === 'gateway' ? 'anthropic' : provider);
    const route = builtInRoute(provider, slug, key, setup.access.env);
    const model = await connectModel(route, { ...setup.network, stallMs: PATIENCE_MS }, {});
    const history: Entry[] = [{ type: 'user', text: 'Say ok.', id: 1, time: Date.now() }];
    const request = { system: 'Answer in one word.', tools: [], history, maxOutputTokens: 16 };
    await model.reply(request, () => {}, new AbortController().signal);
    return undefined;
  } catch (error) {
    const problem = problemOf(error);
    // A provider limits only a key that it has accepted.
    if (problem.code === 'rate-limit') return undefined;
    return { ...problem, message: new Secrets([key]).mask(problem.message) };
  }
}
