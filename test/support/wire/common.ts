/** A request that the real service would answer with status 400. */
export class Rejection extends Error {}

export function demand(condition, message) {
  if (!condition) throw new Rejection(message);
}

export const isBlank = (text) => typeof text !== 'string' || text.trim() === '';

export const isObject = (value) =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function demandToolName(name) {
  demand(/^[a-zA-Z0-9_-]{1,64}$/.test(name), `tool name ${JSON.stringify(name)} is not valid`);
}

export function demandAnswers(callIds, resultIds) {
  demand(
    JSON.stringify(callIds.toSorted()) === JSON.stringify(resultIds.toSorted()),
    `calls [${callIds}] must each have one result directly after them, not [${resultIds}]`,
  );
}

/** A signature is good only for the model that made it. */
export const signatureOf = (model) => `signed-by-${model}`;

export function demandSignature(signature, model) {
  demand(signature === signatureOf(model), 'Invalid `signature` in `thinking` block');
}

/** Splits text as a stream would, keeping each character whole. */
export const pieces = (text) => text.match(/.{1,12}/gsu) ?? [];

/** A call's arguments. `raw` stands in for JSON that the model got wrong. */
export const argumentsOf = (call) => call.raw ?? JSON.stringify(call.input);
