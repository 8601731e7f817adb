// The product's model client in the test's own process, for tests that make hundreds of requests.
import { routeTo } from '../../server/models/route.ts';
import { connectModel } from '../../server/models/sdk-model.ts';
import { afterTest, ROUTES } from './oxagen.ts';
import { startScriptedModel } from './scripted-model.ts';

const SLUGS = {
  anthropic: 'sonnet',
  openai: 'gpt-6-luna',
  google: 'gemini',
  gateway: 'sonnet',
  compatible: 'local/coder',
};
const TOOLS = [
  { name: 'bash', description: 'Runs.', inputSchema: { type: 'object', properties: {} } },
];

/** `ask` plays the steps, and gives `{ reply }` or `{ failure }`, with the `progress` that came. */
export async function modelInProcess(format, { slug = SLUGS[format], tuning = {} } = {}) {
  const model = await startScriptedModel();
  afterTest(() => model.close());
  const { env } = ROUTES[format](model);
  const providers = { local: { baseUrl: `${model.url}/v1`, apiKey: model.key } };
  const route = routeTo(slug, { keys: { [format]: model.key }, providers, env, device: {} });

  async function ask(steps, stallMs = 20_000) {
    model.play(steps);
    const connected = await connectModel(route, { env: {}, proxy: {}, stallMs }, tuning);
    const history = [{ type: 'user', text: 'Go.', id: 1, time: 0 }];
    const progress = [];
    const request = { system: 'Be brief.', tools: TOOLS, history };
    return connected
      .reply(request, (event) => progress.push(event), new AbortController().signal)
      .then(
        (reply) => ({ reply, progress }),
        (failure) => ({ failure, progress }),
      );
  }
  return { model, ask };
}
