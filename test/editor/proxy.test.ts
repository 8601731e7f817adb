import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { useWindow } from './support/editor-window.ts';
import { host } from './support/host.ts';

describe('VS Code’s proxy settings', () => {
  const settings = { 'http.proxyAuthorization': 'Basic ZHVtbXk6ZHVtbXk=' };
  const credentials = [];
  const proxy = createServer((incoming, response) => {
    const { url, method, headers } = incoming;
    if (!url.startsWith(`${host.model.url}/`)) return response.writeHead(403).end();
    credentials.push(headers['proxy-authorization']);
    const relay = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    incoming.pipe(request(url, { method, headers }, relay));
  });
  before(async () => {
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    settings['http.proxy'] = `http://127.0.0.1:${proxy.address().port}`;
  });
  const editor = useWindow({ files: {}, settings });
  after(() => proxy.close().closeAllConnections());

  it('carry the requests to the model', async () => {
    host.model.play([{ text: 'By way of the proxy.' }]);
    await editor.openPanel();
    await editor.panel.send('hello');
    await editor.panel.sees('By way of the proxy.');
    assert.deepEqual(credentials, [settings['http.proxyAuthorization']]);
  });
});
