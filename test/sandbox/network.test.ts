import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { bash } from '../support/calls.ts';
import { afterTest, runCalls, world } from '../support/oxagen.ts';
import { call, scratchFolder, writeFiles } from '../support/project.ts';
import { describeSandboxed, scripts } from '../support/sandbox.ts';

/** As a proxy, it answers for every name itself, so that none is ever looked up. */
async function serve() {
  const seen = [];
  const server = createServer((request, answer) => {
    seen.push(request.url);
    answer.end('answered');
  });
  server.on('connect', (request, socket) => {
    seen.push(`${request.url} ${request.headers['proxy-authorization']}`);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.once('data', () => socket.end('HTTP/1.0 200 OK\r\n\r\ntunnelled'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterTest(() => server.close().closeAllConnections());
  return { seen, url: `http://127.0.0.1:${server.address().port}` };
}

const curl = (args) => bash(`curl -sS ${args}`);
const through = (proxy) => ({ HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: '127.0.0.1' });

describeSandboxed('the network in the sandbox', () => {
  it('reaches neither of the sockets through which VS Code takes orders', async () => {
    const sockets = ['desktop', 'remote', 'other'].map((name) => join(scratchFolder(), name));
    for (const socket of sockets) {
      const server = createServer((_request, answer) => answer.end('answered'));
      await once(server.listen(socket), 'listening');
      afterTest(() => server.close().closeAllConnections());
    }
    const { files, calls } = scripts(
      ...sockets.map((path) => `curl -s --noproxy '*' --unix-socket ${path} localhost`),
    );
    const { run, model } = await world({
      files,
      env: { VSCODE_IPC_HOOK: sockets[0], VSCODE_IPC_HOOK_CLI: sockets[1] },
      steps: [...calls.map((each) => call(...each)), { text: 'Done.' }],
    });
    await run(['go']);
    assert.deepEqual(
      model.requests.at(-1).results.map((result) => result.startsWith('answered')),
      [false, false, true],
    );
  });

  it('reaches a server on the machine’s loopback, also one that starts later', async () => {
    const early = await serve();
    const { run, model } = await world({
      steps: [
        call(...curl(early.url)),
        async () => call(...curl((await serve()).url)),
        { text: 'Done.' },
      ],
    });
    await run(['go']);
    assert.deepEqual(model.requests.at(-1).results, Array(2).fill('answered\n[Exit code 0.]'));
  });

  it('lets a later command reach and end a server that an earlier one left', async () => {
    const server = `require('http').createServer((_, a) => a.end('mine')).listen(0, function () {
      require('fs').writeFileSync('port', String(this.address().port)) })`;
    const reach = 'until test -s port; do sleep 0.05; done; curl -sS localhost:$(cat port)';
    const { run, model } = await world({
      files: { 'server.js': server },
      steps: [
        call(...bash('node server.js', { background: true })),
        call(...bash(reach)),
        ({ results }) =>
          call(...bash(`${/End it with: (.*)\]/.exec(results[0])[1]}; while ${reach}; do :; done`)),
        { text: 'Done.' },
      ],
    });
    await run(['go']);
    const { results } = model.requests.at(-1);
    assert.equal(results[1], 'mine\n[Exit code 0.]');
    assert.match(results[2], /curl: \(\d+\).*Exit code 0/s);
  });

  it('has no interface but loopback, and refuses a name that is not listed', async () => {
    const { results } = await runCalls([
      bash(`node -p "Object.keys(os.networkInterfaces()).join()"`),
      curl('https://unlisted.invalid/'),
      curl('http://unlisted.invalid:8080/'),
    ]);
    assert.equal(results[0], 'lo\n[Exit code 0.]');
    assert.match(results[1], /403.*connection to unlisted\.invalid\. .*sandbox\.allowedDomains/s);
    assert.match(results[2], /connection to unlisted\.invalid:8080\./);
  });

  it('reaches registries and listed hosts through the user’s proxy, and no others', async () => {
    const proxy = await serve();
    const allowed = ['npm', 'scope', 'pip', 'cargo', 'go', 'a.listed'].map(
      (name) => `http://${name}.invalid/`,
    );
    const refused = ['comment', 'project', 'listed', 'widened'].map(
      (name) => `http://${name}.invalid/`,
    );
    const { results } = await runCalls(
      [
        curl(allowed.join(' ')),
        curl('--proxytunnel http://npm.invalid/'),
        curl(refused.join(' ')),
        curl(`--proxy ${proxy.url} http://comment.invalid/`),
      ],
      {
        env: {
          ...through(proxy.url.replace('//', '//u:p@')),
          GOPROXY: 'https://go.invalid,direct',
        },
        settings: { sandbox: { allowedDomains: ['*.listed.invalid'] } },
        files: {
          '.npmrc': 'registry=https://project.invalid/',
          '.oxagen/settings.json': { sandbox: { allowedDomains: ['widened.invalid'] } },
        },
        prepare: ({ home }) =>
          writeFiles(home, {
            '.npmrc':
              '\uFEFF; https://comment.invalid\r\nregistry=https://npm.invalid/\r\n@a:registry="https://scope.invalid"\r\n',
            '.config/pip/pip.conf': '[global]\nextra-index-url =\n  https://u:p@pip.invalid/simple',
            '.cargo/config.toml': '[source.m]\nregistry = "sparse+https://cargo.invalid/"',
          }),
      },
    );
    assert.deepEqual(proxy.seen, [...allowed, `npm.invalid:80 Basic ${btoa('u:p')}`]);
    assert.match(results[1], /^tunnelled/);
    assert.match(results[2], /comment.invalid, project.invalid, listed.invalid, widened.invalid\./);
    assert.match(results[3], /Exit code 7/);
  });

  it('takes a trusted folder’s registry and list, and npm’s own proxy', async () => {
    const proxy = await serve();
    const urls = ['http://project.invalid/', 'http://widened.invalid/'];
    await runCalls([curl(urls.join(' '))], {
      args: ['--trust'],
      files: {
        '.npmrc': 'registry=https://project.invalid/',
        '.oxagen/settings.json': { sandbox: { allowedDomains: ['widened.invalid'] } },
      },
      prepare: ({ home }) => writeFiles(home, { '.npmrc': `proxy=${proxy.url}` }),
    });
    assert.deepEqual(proxy.seen, urls);
  });
});
