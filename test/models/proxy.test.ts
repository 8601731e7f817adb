import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { proxyFor } from '../../server/models/proxy.ts';
import { startServer } from '../support/language-client.ts';
import { afterTest, world } from '../support/oxagen.ts';

/** Passes plain requests to the scripted model, and refuses to open a tunnel. */
async function startProxy(model) {
  const seen = [];
  const server = createServer((incoming, response) => {
    const { method, headers, url } = incoming;
    seen.push({ url, authorization: headers['proxy-authorization'] });
    const onward = request(model.url + new URL(url).pathname, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward);
  });
  server.on('connect', ({ url }, socket) => {
    seen.push({ url });
    socket.end('HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => server.close().closeAllConnections());
  return { seen, host: `127.0.0.1:${server.address().port}` };
}

describe('proxies', () => {
  it('uses the environment’s, with its password, unless NO_PROXY says not to', async () => {
    const { run, model } = await world({ steps: [{ text: 'One.' }, { text: 'Two.' }] });
    const { seen, host } = await startProxy(model);
    const env = { HTTP_PROXY: `http://me:pw@${host}` };
    assert.equal((await run(['go'], { env })).stdout, 'One.\n');
    assert.equal((await run(['go'], { env: { ...env, NO_PROXY: '127.0.0.1' } })).stdout, 'Two.\n');
    assert.deepEqual(seen, [{ url: `${model.url}/v1/messages`, authorization: 'Basic bWU6cHc=' }]);
  });

  it('tunnels https, and says when the proxy wants a sign-in', async () => {
    const { run, model } = await world();
    const { seen, host } = await startProxy(model);
    const env = { https_proxy: host, ANTHROPIC_BASE_URL: model.url.replace('http', 'https') };
    assert.match((await run(['go'], { env })).stderr, /proxy wants a sign-in/);
    assert.deepEqual(seen, [{ url: new URL(model.url).host }]);
  });

  it('uses VS Code’s', async () => {
    const place = await world({ steps: [{ text: 'Done.' }] });
    const { seen, host } = await startProxy(place.model);
    const server = await startServer(place, {
      proxy: { url: `http://${host}`, authorization: 'X y' },
    });
    await server.ask('send', { text: 'go' });
    assert.equal((await server.next('end')).status, 'complete');
    assert.equal(seen[0].authorization, 'X y');
  });

  it('reads each form of NO_PROXY', () => {
    const isProxied = (url, no_proxy) =>
      proxyFor(new URL(url), { all_proxy: 'proxy.test:8080', no_proxy }, {}) !== undefined;
    for (const entry of ['*', 'a.test', '.a.test', '*.A.test', 'x, api.a.test:443']) {
      assert.equal(isProxied('https://api.a.test', entry), false, entry);
    }
    for (const entry of ['', 'pi.a.test', 'a.test:80', '192.0.2.0/24']) {
      assert.equal(isProxied('https://api.a.test', entry), true, entry);
    }
    assert.equal(isProxied('http://192.0.2.7', '192.0.2.0/24'), false);
    assert.equal(isProxied('http://localhost:11434', ''), false);
  });
});
