import {
  argumentsOf,
  demand,
  demandAnswers,
  demandToolName,
  isBlank,
  isObject,
  pieces,
  signatureOf,
} from './common.ts';

const ofType = (body, type) => body.input.filter((item) => item.type === type);

function itemEvents({ item, deltas }, output_index) {
  return [
    { type: 'response.output_item.added', output_index, item },
    ...deltas.map((delta) => ({ ...delta, item_id: item.id, output_index })),
    { type: 'response.output_item.done', output_index, item: { ...item, status: 'completed' } },
  ];
}

/** The Responses API. */
export const openai = {
  owns: (path) => path === '/v1/responses',
  key: ({ headers }) => headers.authorization?.replace('Bearer ', ''),
  model: ({ body }) => body.model,
  tools: (body) => (body.tools ?? []).map((tool) => tool.name),
  error: (message) => ({ error: { message, type: 'error', code: null } }),
  results: (body) => ofType(body, 'function_call_output').map((item) => item.output),

  check(body, model) {
    const hasVerbosity = !/chat|^gpt-4/.test(model);
    demand(hasVerbosity || (body.text?.verbosity ?? 'medium') === 'medium', 'Unsupported value');
    demand((body.prompt_cache_key ?? '').length <= 64, 'prompt_cache_key is too long');
    demand((body.max_output_tokens ?? 16) >= 16, 'max_output_tokens must be at least 16');
    for (const { strict, parameters } of body.tools ?? []) {
      const allRequired = parameters.required?.length === Object.keys(parameters.properties).length;
      demand(strict === false || allRequired, 'a strict schema must require every property');
    }
    for (const item of body.input) {
      demand(item.type !== 'item_reference' || body.store !== false, `item ${item.id} not found`);
      if (item.type === 'reasoning') {
        demand(
          item.encrypted_content === signatureOf(model),
          'The encrypted content could not be verified.',
        );
      }
      if (item.type === 'function_call') {
        demandToolName(item.name);
        demand(isObject(JSON.parse(item.arguments)), 'arguments must be an object');
      }
      if (Array.isArray(item.content)) {
        demand(item.content.length > 0, 'content must not be empty');
        for (const part of item.content) {
          demand(!('text' in part) || !isBlank(part.text), 'text must not be empty');
        }
      }
    }
    body.input.forEach((item, index) => {
      const next = body.input[index + 1];
      const isFollowed = next && next.role !== 'user';
      demand(item.type !== 'reasoning' || isFollowed, 'reasoning lacks its following item');
    });
    const idsOf = (type) => ofType(body, type).map((item) => item.call_id);
    demandAnswers(idsOf('function_call'), idsOf('function_call_output'));
  },

  stream({ reasoning, text, calls, finish, ending, usage, serial }, model) {
    const items = [];
    if (reasoning !== undefined) {
      const summary_index = 0;
      items.push({
        item: { type: 'reasoning', id: `rs_${serial}`, encrypted_content: signatureOf(model) },
        deltas: [
          { type: 'response.reasoning_summary_part.added', summary_index },
          ...pieces(reasoning).map((delta) => ({
            type: 'response.reasoning_summary_text.delta',
            summary_index,
            delta,
          })),
          { type: 'response.reasoning_summary_part.done', summary_index },
        ],
      });
    }
    if (text !== undefined) {
      items.push({
        item: { type: 'message', id: `msg_${serial}` },
        deltas: pieces(text).map((delta) => ({ type: 'response.output_text.delta', delta })),
      });
    }
    for (const call of calls) {
      const names = { id: `fc_${call.id}`, call_id: call.id, name: call.tool };
      items.push({
        item: { type: 'function_call', ...names, arguments: argumentsOf(call) },
        deltas: pieces(argumentsOf(call)).map((delta) => ({
          type: 'response.function_call_arguments.delta',
          delta,
        })),
      });
    }
    const isCut = finish === 'length' || ending !== undefined;
    const response = {
      incomplete_details: isCut ? { reason: ending ?? 'max_output_tokens' } : null,
      usage: {
        input_tokens: usage.input,
        input_tokens_details: { cached_tokens: usage.cached },
        output_tokens: usage.output,
      },
    };
    return {
      body: [
        { type: 'response.created', response: { id: `resp_${serial}`, created_at: 1, model } },
        ...items.flatMap(itemEvents),
      ],
      end: [{ type: isCut ? 'response.incomplete' : 'response.completed', response }],
    };
  },
};
