import { demand, demandToolName, isBlank, isObject, pieces, signatureOf } from './common.ts';

/** Google documents this value for calls that another model made. */
const UNSIGNED = 'skip_thought_signature_validator';

const partsOf = (content, kind) => (content?.parts ?? []).filter((part) => part[kind]);
const namesOf = (content, kind) => partsOf(content, kind).map((part) => part[kind].name);
const declarations = (body) => (body.tools ?? []).flatMap((tool) => tool.functionDeclarations);
const chunk = (parts, rest = {}) => ({
  candidates: [{ content: { role: 'model', parts }, ...rest }],
});

export const google = {
  owns: (path) => /^\/v1beta\/models\/[^/]+:streamGenerateContent$/.test(path),
  key: ({ headers }) => headers['x-goog-api-key'],
  model: ({ path }) => path.match(/models\/(.+):/)[1],
  tools: (body) => declarations(body).map((tool) => tool.name),
  error: (message, code) => ({ error: { code, message, status: 'ERROR' } }),
  results: (body) =>
    body.contents
      .flatMap((content) => partsOf(content, 'functionResponse'))
      .map(({ functionResponse: { response } }) => response.content ?? response.error ?? response),

  check(body, model) {
    const thinks = !/^(gemini-2\.0|gemma-3)/.test(model);
    demand(
      thinks || !body.generationConfig?.thinkingConfig,
      'Thinking is not enabled for this model.',
    );
    for (const { parameters } of declarations(body)) {
      const unknown = JSON.stringify(parameters ?? {}).match(/"(\$schema|additionalProperties)"/);
      demand(!unknown, `Unknown name ${unknown?.[0]} at tools.function_declarations.parameters`);
    }
    demand(body.contents.at(-1).role === 'user', 'the last turn must be the user’s');
    body.contents.forEach((content, index) => {
      demand(content.parts.length > 0, 'contents.parts must not be empty');
      for (const part of content.parts) {
        const isSigned = part.thoughtSignature !== undefined;
        demand(!('text' in part) || isSigned || !isBlank(part.text), 'text must not be empty');
        const isValid = [undefined, UNSIGNED, signatureOf(model)].includes(part.thoughtSignature);
        demand(isValid, 'Corrupted thought signature.');
      }
      const calls = partsOf(content, 'functionCall');
      demand(!calls[0] || calls[0].thoughtSignature, 'Function call lacks a thought_signature.');
      for (const { functionCall } of calls) {
        demandToolName(functionCall.name);
        demand(isObject(functionCall.args), 'args must be an object');
      }
      demand(
        String(namesOf(body.contents[index - 1], 'functionCall')) ===
          String(namesOf(content, 'functionResponse')),
        'function responses must match the calls of the turn before, in order',
      );
    });
  },

  stream({ reasoning = '', text = '', calls, finish, ending, usage }, model) {
    const callParts = calls.map((call, index) => ({
      functionCall: { name: call.tool, args: call.input },
      ...(index === 0 && { thoughtSignature: signatureOf(model) }),
    }));
    const usageMetadata = {
      promptTokenCount: usage.input,
      cachedContentTokenCount: usage.cached,
      candidatesTokenCount: usage.output,
    };
    const finishReason = ending ?? (finish === 'length' ? 'MAX_TOKENS' : 'STOP');
    return {
      body: [
        ...pieces(reasoning).map((piece) => chunk([{ text: piece, thought: true }])),
        ...pieces(text).map((piece) => chunk([{ text: piece }])),
        ...(calls.length > 0 ? [chunk(callParts)] : []),
      ],
      end: [{ ...chunk([{ text: '' }], { finishReason }), usageMetadata }],
    };
  },
};
