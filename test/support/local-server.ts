// Ollama and LM Studio on loopback: their lists of models, and a scripted model behind them.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const OLLAMA = {
  'embed:latest': ['embedding'],
  'chatty:1b': ['completion'],
  'coder:7b': ['completion', 'tools'],
  'seer:2.5b': ['completion', 'tools', 'vision'],
  'huge:cloud': ['completion', 'tools'],
};
const LM_STUDIO = { 'acme/seer-4b': 'vlm', 'coder-8b': 'llm', embed: 'embeddings' };

const ANSWERS = {
  'GET /api/ps': (_body, { context }) => ({
    models: Object.keys(OLLAMA).map((name) => ({ name, model: name, context_length: context })),
  }),
  'GET /api/tags': () => ({
    models: Object.keys(OLLAMA).map((name) => ({
      name,
      model: name,
      remote_host: name.endsWith(':cloud') ? 'https://cloud.invalid' : undefined,
    })),
  }),
  'POST /api/show': ({ model }) => ({ capabilities: OLLAMA[model] }),
  'GET /api/v0/models': () => ({
    object: 'list',
    data: Object.entries(LM_STUDIO).map(([id, type]) => ({ id, object: 'model', type })),
  }),
};

/** It takes no key. While `isUp` is false, it hangs up on every request. `context` is in tokens. */
export async function startLocalServer(model) {
  const server = createServer(async (request, response) => {
    if (!local.isUp) return request.destroy();
    const body = request.method === 'POST' ? await json(request) : undefined;
    const reply = (status, value) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    const answer = ANSWERS[`${request.method} ${request.url}`];
    if (answer) return reply(200, answer(body, local));
    if (body?.tools && OLLAMA[body.model]?.includes('tools') === false)
      return reply(400, { error: { message: `${body.model} does not support tools` } });
    const relayed = await fetch(model.url + request.url, {
      method: 'POST',
      headers: { authorization: `Bearer ${model.key}` },
      body: JSON.stringify(body),
    });
    response.writeHead(relayed.status, { 'content-type': relayed.headers.get('content-type') });
    const signed = body?.model in OLLAMA ? 'data: {"system_fingerprint":"fp_ollama",' : '$&';
    response.end((await relayed.text()).replaceAll(/^data: \{/gm, signed));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const local = {
    isUp: true,
    context: 262_144,
    host: `127.0.0.1:${server.address().port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return local;
}
