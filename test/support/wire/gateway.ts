import {
  argumentsOf,
  demand,
  demandAnswers,
  demandSignature,
  demandToolName,
  isBlank,
  isObject,
  pieces,
  signatureOf,
} from './common.ts';
import { openai } from './openai.ts';

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'model_not_found',
  429: 'rate_limit_exceeded',
};

const ofType = (message, type) =>
  Array.isArray(message?.content) ? message.content.filter((part) => part.type === type) : [];
const idsOf = (message, type) => ofType(message, type).map((part) => part.toolCallId);

function block(kind, text, providerMetadata) {
  if (text === undefined) return [];
  return [
    { type: `${kind}-start`, id: kind },
    ...pieces(text).map((delta) => ({ type: `${kind}-delta`, id: kind, delta })),
    { type: `${kind}-end`, id: kind, providerMetadata },
  ];
}

/** The Vercel AI Gateway, which speaks the AI SDK's own format and passes on a vendor's refusals. */
export const gateway = {
  owns: (path) => path === '/v4/ai/language-model',
  key: openai.key,
  model: ({ headers }) => headers['ai-language-model-id'],
  tools: (body) => (body.tools ?? []).map((tool) => tool.name),
  error: (message, status) => ({
    error: { message, type: ERROR_TYPES[status] ?? 'internal_server_error' },
  }),
  results: (body) =>
    body.prompt.flatMap((message) => ofType(message, 'tool-result')).map((r) => r.output.value),

  check({ prompt }, model) {
    demand(/^[a-z0-9-]+\/./.test(model), 'a model is vendor/name');
    demand(prompt.at(-1).role !== 'assistant', 'the conversation must end with a user message');
    prompt.forEach((message, index) => {
      demand(message.content.length > 0, 'a message must have content');
      for (const part of ofType(message, 'text')) demand(!isBlank(part.text), 'text is empty');
      for (const part of ofType(message, 'reasoning')) {
        demandSignature(part.providerOptions?.anthropic?.signature, model);
      }
      for (const part of ofType(message, 'tool-call')) {
        demandToolName(part.toolName);
        demand(isObject(part.input), 'input must be an object');
      }
      demandAnswers(idsOf(prompt[index - 1], 'tool-call'), idsOf(message, 'tool-result'));
    });
  },

  stream({ reasoning, text, calls, finish, usage }, model) {
    const unified = { done: 'stop', calls: 'tool-calls', length: 'length' }[finish];
    return {
      body: [
        { type: 'stream-start', warnings: [] },
        ...block('reasoning', reasoning, { anthropic: { signature: signatureOf(model) } }),
        ...block('text', text),
        ...calls.flatMap((call) => [
          { type: 'tool-input-start', id: call.id, toolName: call.tool },
          { type: 'tool-call', toolCallId: call.id, toolName: call.tool, input: argumentsOf(call) },
        ]),
      ],
      end: [
        {
          type: 'finish',
          finishReason: { unified, raw: unified },
          usage: {
            inputTokens: { total: usage.input, cacheRead: usage.cached },
            outputTokens: { total: usage.output },
          },
        },
      ],
    };
  },
};
