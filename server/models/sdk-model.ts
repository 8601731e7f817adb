import type { LanguageModelV4CallOptions, LanguageModelV4StreamResult } from '@ai-sdk/provider';
import type { Model } from '../core/model.ts';
import type { Amendment } from '../protocol/amendment.ts';
import type { Entry, Reply, Sheddable } from '../protocol/log.ts';
import type { Extra, Sending } from '../protocol/sending.ts';
import { type Amender, adding, amended, singly, toPlain } from './amend.ts';
import { abridged } from './amendment-log.ts';
import { CONCESSIONS, complaintIn, refusedExtra, refusedPart } from './concessions.ts';
import { modelFailure } from './errors.ts';
import { createFetch, type Network } from './http.ts';
import { loadedContext, requireRoom } from './ollama.ts';
import { Prompt } from './prompt.ts';
import { callOptions, type Tuning } from './request.ts';
import type { Route } from './route.ts';
import { readReply } from './stream.ts';
import { noteUnanswered, takeUnanswered } from './unanswered.ts';
import type { Connect } from './vendors/connection.ts';

const APIS: Record<Route['api'], () => Promise<{ connect: Connect }>> = {
  gateway: () => import('./vendors/gateway.ts'),
  // The model's process speaks the gateway's format, which is the AI SDK's own.
  device: () => import('./vendors/gateway.ts'),
  anthropic: () => import('./vendors/anthropic.ts'),
  openai: () => import('./vendors/openai.ts'),
  google: () => import('./vendors/google.ts'),
  compatible: () => import('./vendors/compatible.ts'),
};

/** Chat Completions has no place for an image in a tool's result. */
export const promptFor = (
  { slug, api }: Pick<Route, 'slug' | 'api'>,
  history: readonly Entry[],
): Prompt => new Prompt(slug, history, api !== 'compatible');

/** Sends requests to one model, as the plugins amended them. */
export async function senderFor(
  route: Route,
  send: typeof fetch,
): Promise<
  (
    options: LanguageModelV4CallOptions,
    amendment?: Amendment,
  ) => PromiseLike<LanguageModelV4StreamResult>
> {
  const { connect } = await APIS[route.api]();
  const sdk = connect(route, send);
  return (options, amendment) => {
    if (!amendment) return sdk.doStream(options);
    const { request, body } = amended(options, amendment);
    return connect(route, adding(body, send)).doStream(request);
  };
}

/** How the model's last request in this history was sent. */
export const lastSending = (history: readonly Entry[], slug: string): Sending | undefined =>
  history.findLast(
    (entry): entry is Entry & Reply =>
      entry.type === 'reply' && entry.model === slug && entry.sending !== undefined,
  )?.sending;

/** A provider's model from the AI SDK, called directly: the loop is our own. */
export async function connectModel(
  route: Route,
  network: Network,
  tuning: Tuning,
  amend?: Amender,
  signal = new AbortController().signal,
): Promise<Model> {
  const { slug, api, id } = route;
  const { effort, temperature, topP, verbosity, cacheKey } = tuning;
  const { fetch, window } = route.onDevice
    ? await (await import('./device/process.ts')).connectDevice(route.onDevice, network, signal)
    : { fetch: await createFetch(route.baseUrl, network), window: route.window };
  const send = await senderFor(route, fetch);
  /** `shed` is what the prompt has dropped and no reply has put on record yet. */
  const runs = new WeakMap<readonly Entry[], { prompt: Prompt; shed?: Sheddable[] }>();
  let without: Extra[] | undefined;
  let context: number | undefined;

  return {
    slug,
    window,
    async reply(request, onProgress, signal) {
      const { history, maxOutputTokens } = request;
      const schema = api === 'device' ? request.schema : undefined;
      const run = runs.get(history) ?? { prompt: promptFor(route, history) };
      runs.set(history, run);
      const { prompt } = run;
      const last = lastSending(history, slug);
      // Another effort may be one that it takes.
      if (last?.api === api && last.effort === effort) without ??= last.without;
      for (;;) {
        const sending = {
          api,
          id,
          effort,
          temperature,
          topP,
          verbosity,
          cacheKey,
          maxOutputTokens,
          schema,
          without,
        };
        const isOnRecord = JSON.stringify(sending) === JSON.stringify(last);
        const { shed } = run;
        for (const kind of shed ?? []) prompt.shed(kind);
        prompt.catchUp();
        const after = history.at(-1)?.id ?? 0;
        const options = callOptions(route, sending, request, prompt.messages);
        const { amendment: changes, headers } =
          (await amend?.(
            { messages: () => singly(options.prompt).map(toPlain), tools: request.tools },
            signal,
          )) ?? {};
        const amendment = changes && abridged(changes, history);
        try {
          const { stream } = await send({ ...options, headers, abortSignal: signal }, changes);
          const { isFromOllama, ...reply } = await readReply(
            api,
            stream,
            prompt.callIds,
            onProgress,
          );
          if (isFromOllama) context ??= await loadedContext(route, network);
          if (context) requireRoom(route, context, options, reply);
          run.shed = undefined;
          const unanswered = takeUnanswered(history);
          return {
            model: slug,
            ...reply,
            ...(context && { window: Math.min(context, window ?? context) }),
            amendment,
            shed,
            unanswered,
            ...(!isOnRecord && { sending }),
          };
        } catch (error) {
          const failure = signal.aborted ? undefined : modelFailure(error, route);
          const cause = failure?.message ?? 'It was stopped.';
          noteUnanswered(history, { model: slug, after, sending, shed, amendment, cause });
          if (!failure) throw signal.reason;
          if (failure.isTransient) throw failure;
          const complaint = complaintIn(failure, route);
          const extra = refusedExtra(complaint, sending);
          const part = extra ? undefined : refusedPart(complaint, prompt.sheddable);
          const given = extra ?? part;
          if (!given) throw failure;
          if (extra) without = [...(sending.without ?? []), extra];
          if (part) run.shed = [...(shed ?? []), part];
          const concession = `${cause} ${CONCESSIONS[given]}`;
          onProgress({ type: 'retry', attempt: 1, of: 1, at: Date.now(), cause: concession });
        }
      }
    },
  };
}
