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

const ofType = (message, type) => (message?.content ?? []).filter((block) => block.type === type);

function checkBlock(block, model) {
  if (block.type === 'text') demand(!isBlank(block.text), 'text content blocks must be non-empty');
  if (block.type === 'thinking') demandSignature(block.signature, model);
  if (block.type === 'tool_result') {
    demand(!block.is_error || block.content.length > 0, 'an error result must have content');
  }
  if (block.type === 'tool_use') {
    demandToolName(block.name);
    demand(/^[a-zA-Z0-9_-]+$/.test(block.id), `tool_use.id ${block.id} is not valid`);
    demand(isObject(block.input), 'tool_use.input must be an object');
  }
}

function blockEvents({ start, deltas }, index) {
  return [
    { type: 'content_block_start', index, content_block: start },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
}

export const anthropic = {
  owns: (path) => path === '/v1/messages',
  key: ({ headers }) => headers['x-api-key'],
  model: ({ body }) => body.model,
  tools: (body) => (body.tools ?? []).map((tool) => tool.name),
  error: (message) => ({ type: 'error', error: { type: 'api_error', message } }),
  results: (body) =>
    body.messages.flatMap((message) => ofType(message, 'tool_result')).map((r) => r.content),

  check(body, model) {
    const { messages } = body;
    demand(!/^claude-.*\./.test(model), `model: ${model}`);
    demand(body.max_tokens > 0, 'max_tokens is required');
    demand(messages[0]?.role === 'user', 'the first message must be from the user');
    demand(messages.at(-1).role === 'user', 'the conversation must end with a user message');
    demand(JSON.stringify(body).split('"cache_control"').length <= 5, 'too many cache_control');
    for (const block of body.system ?? []) checkBlock(block, model);
    messages.forEach((message, index) => {
      demand(message.content.length > 0, `messages.${index} must have content`);
      for (const block of message.content) checkBlock(block, model);
      const calls = ofType(messages[index - 1], 'tool_use').map((block) => block.id);
      const leading = { content: message.content.slice(0, calls.length) };
      for (const where of [message, leading]) {
        demandAnswers(
          calls,
          ofType(where, 'tool_result').map((block) => block.tool_use_id),
        );
      }
    });
    const ids = messages.flatMap((message) => ofType(message, 'tool_use')).map(({ id }) => id);
    demand(new Set(ids).size === ids.length, 'tool_use ids must be unique');
  },

  stream({ reasoning, text, calls, finish, ending, usage }, model) {
    const blocks = [];
    if (reasoning !== undefined) {
      blocks.push({
        start: { type: 'thinking', thinking: '' },
        deltas: [
          ...pieces(reasoning).map((thinking) => ({ type: 'thinking_delta', thinking })),
          { type: 'signature_delta', signature: signatureOf(model) },
        ],
      });
    }
    if (text !== undefined) {
      blocks.push({
        start: { type: 'text', text: '' },
        deltas: pieces(text).map((piece) => ({ type: 'text_delta', text: piece })),
      });
    }
    for (const call of calls) {
      blocks.push({
        start: { type: 'tool_use', id: call.id, name: call.tool, input: {} },
        deltas: pieces(argumentsOf(call)).map((json) => ({
          type: 'input_json_delta',
          partial_json: json,
        })),
      });
    }
    const reasons = { done: 'end_turn', calls: 'tool_use', length: 'max_tokens' };
    const read = {
      input_tokens: usage.input - usage.cached,
      cache_read_input_tokens: usage.cached,
    };
    return {
      body: [
        { type: 'message_start', message: { id: 'msg_1', model, role: 'assistant', usage: read } },
        ...blocks.flatMap(blockEvents),
      ],
      end: [
        {
          type: 'message_delta',
          delta: { stop_reason: ending ?? reasons[finish] },
          usage: { output_tokens: usage.output },
        },
        { type: 'message_stop' },
      ],
    };
  },
};
