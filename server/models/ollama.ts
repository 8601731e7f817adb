// Ollama drops the start of a prompt that outgrows its context, and answers as if nothing had
// happened. Chat Completions has no way to forbid that, so its replies are checked here.
import type { LanguageModelV4CallOptions } from '@ai-sdk/provider';
import { Failure } from '../core/failure.ts';
import type { Reply } from '../protocol/log.ts';
import { createFetch, type Network } from './http.ts';
import type { Route } from './route.ts';

const PATIENCE_MS = 3000;
/** About right for prose. Code takes more tokens, so a prompt that fits is seldom refused. */
const BYTES_PER_TOKEN = 4;
/** In tokens: a file or two, and an answer. */
const LEAST_ROOM = 4000;
const RAISE_IT =
  'Raise the context length in Ollama’s settings, or start it with OLLAMA_CONTEXT_LENGTH=64000.';

const withTag = (name: string): string => name.toLowerCase().replace(/^[^:]*$/, '$&:latest');

/** Known only while the model is loaded. Undefined for a cloud model, and behind most proxies. */
export async function loadedContext(route: Route, network: Network): Promise<number | undefined> {
  const { id, baseUrl, key, headers } = route;
  type Loaded = { models: { name: string; context_length?: number }[] };
  try {
    const fetch = await createFetch(baseUrl, {
      env: network.env,
      proxy: network.proxy,
      stallMs: PATIENCE_MS,
      isStream: false,
    });
    const response = await fetch(`${baseUrl.replace(/(\/v1)?\/*$/, '')}/api/ps`, {
      headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
    });
    const { models } = (await response.json()) as Loaded;
    return models.find(({ name }) => withTag(name) === withTag(id))?.context_length || undefined;
  } catch {
    return undefined;
  }
}

/** An image's bytes are not text, and most models' templates leave past reasoning out. */
function estimatedTokens(sent: unknown): number {
  const json = JSON.stringify(sent, (_key, value) =>
    value?.type === 'file' || value?.type === 'reasoning' ? undefined : value,
  );
  return Buffer.byteLength(json) / BYTES_PER_TOKEN;
}

/** Throws unless the model can have read the whole prompt, and has room to go on. */
export function requireRoom(
  { slug }: Route,
  context: number,
  { prompt, tools }: LanguageModelV4CallOptions,
  { parts }: Pick<Reply, 'parts'>,
): void {
  const wasCut = estimatedTokens([prompt, tools]) > context;
  const isCramped = context - estimatedTokens([prompt[0], tools]) < LEAST_ROOM;
  const runs = `Ollama runs ${slug} with a context of ${context.toLocaleString('en')} tokens`;
  // No summary shortens the instructions and the tools, so every step would need another.
  if (isCramped && (wasCut || parts.some(({ type }) => type === 'call'))) {
    const message = `${runs}, which leaves no room to work.`;
    throw new Failure({ code: 'rejected', message, hint: RAISE_IT, remedy: { kind: 'retry' } });
  }
  if (wasCut) {
    const message = `${runs}, and the conversation doesn’t fit.`;
    throw new Failure({ code: 'too-long', message, hint: RAISE_IT, remedy: { kind: 'retry' } });
  }
}
