import {
  argumentsOf,
  demand,
  demandAnswers,
  demandToolName,
  isBlank,
  isObject,
  pieces,
} from './common.ts';
import { openai } from './openai.ts';

const chunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });

/** Chat Completions, as Ollama, LM Studio, OpenRouter and LiteLLM serve it. */
export const compatible = {
  owns: (path) => path === '/v1/chat/completions',
  key: openai.key,
  model: openai.model,
  error: openai.error,
  tools: (body) => (body.tools ?? []).map((tool) => tool.function.name),
  results: (body) => body.messages.filter(({ role }) => role === 'tool').map((m) => m.content),

  check({ messages, reasoning_effort: effort }) {
    // Ollama has no xhigh, and LM Studio has no max either.
    demand(!/xhigh|max/.test(effort), `invalid reasoning value: '${effort}'`);
    let calls = [];
    let results = [];
    for (const message of messages) {
      if (message.role === 'tool') {
        demand(typeof message.content === 'string', 'a tool message holds only text');
        results.push(message.tool_call_id);
        continue;
      }
      demandAnswers(calls, results);
      calls = (message.tool_calls ?? []).map(({ id }) => id);
      results = [];
      const hasContent = Array.isArray(message.content) || !isBlank(message.content);
      demand(hasContent || calls.length > 0, 'a message needs content or tool calls');
      for (const call of message.tool_calls ?? []) {
        demandToolName(call.function.name);
        demand(isObject(JSON.parse(call.function.arguments)), 'arguments must be an object');
      }
    }
    demandAnswers(calls, results);
  },

  stream({ reasoning = '', text = '', calls, finish, ending, usage }) {
    const reasons = { done: 'stop', calls: 'tool_calls', length: 'length' };
    const callChunks = calls.flatMap((call, index) =>
      [
        { id: call.id, type: 'function', function: { name: call.tool, arguments: '' } },
        ...pieces(argumentsOf(call)).map((json) => ({ function: { arguments: json } })),
      ].map((part) => chunk({ tool_calls: [{ index, ...part }] })),
    );
    const totals = {
      prompt_tokens: usage.input,
      prompt_tokens_details: { cached_tokens: usage.cached },
      completion_tokens: usage.output,
    };
    return {
      body: [
        ...pieces(reasoning).map((piece) => chunk({ reasoning_content: piece })),
        ...pieces(text).map((piece) => chunk({ content: piece })),
        ...callChunks,
      ],
      end: [chunk({}, ending ?? reasons[finish]), { choices: [], usage: totals }, '[DONE]'],
    };
  },
};
