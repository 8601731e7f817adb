import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { isPrivateAddress, looksPrivate } from '../../server/tools/web/download.ts';
import { afterTest, runCalls } from '../support/oxagen.ts';

async function startSite() {
  const hits = [];
  const server = createServer(({ url }, response) => {
    hits.push(url);
    const { port } = server.address();
    const redirects = {
      '/moved': '/page',
      '/away': `http://localhost:${port}/secret`,
      '/loop': '/loop',
      '/file': 'file:///etc/hosts',
    };
    if (redirects[url]) response.writeHead(302, { location: redirects[url] }).end();
    else if (url === '/long') response.end(`${'a'.repeat(30_000)}the rest`);
    else
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end('<script>x()</script><h1>Title</h1><p>Some &amp; <a href="/b">more</a>');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => server.close().closeAllConnections());
  const base = `http://127.0.0.1:${server.address().port}`;
  return { hits, base, fetch: (path, more) => ['web_fetch', { url: base + path, ...more }] };
}

describe('web_fetch', () => {
  it('gives a page as text, in parts, and judges each redirect', async () => {
    const { hits, base, fetch } = await startSite();
    const calls = [
      fetch('/moved'),
      fetch('/long'),
      fetch('/long', { offset: 30_000 }),
      fetch('/away'),
      fetch('/loop'),
      fetch('/file'),
    ];
    const { results } = await runCalls(calls, {
      settings: { permissions: { allow: ['WebFetch(domain:127.0.0.1)'] } },
    });
    assert.equal(results[0], `${base}/page (200)\n\nTitle\n\nSome & more [${base}/b]`);
    [
      /Use offset 30000 for more/,
      /\n\nthe rest$/,
      /^Refused: localhost/,
      /more than 5 times/,
      /not an http/,
    ].forEach((pattern, index) => {
      assert.match(results[index + 1], pattern);
    });
    assert.ok(!hits.includes('/secret'));
  });

  it('needs a rule that names a private address', async () => {
    const { hits, fetch } = await startSite();
    const { results } = await runCalls([fetch('/page')], {
      settings: { permissions: { allow: ['WebFetch'] } },
    });
    assert.match(results[0], /on this machine or a private network/);
    assert.deepEqual(hits, []);
  });

  it('knows a private address in any of its spellings', () => {
    for (const url of [
      'http://2130706433',
      'http://0x7f.1',
      'http://[::1]',
      'http://[::ffff:127.0.0.1]',
      'http://a.localhost',
      'http://intranet',
    ]) {
      assert.ok(looksPrivate(new URL(url)), url);
    }
    assert.deepEqual(
      ['10.1.2.3', '172.31.0.1', 'fd00::1', '203.0.113.5', '2001:db8::1'].map(isPrivateAddress),
      [true, true, true, false, false],
    );
  });
});
