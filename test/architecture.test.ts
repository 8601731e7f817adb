import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

const ROWS = [
  ['protocol'],
  ['core'],
  ['policy', 'workspace'],
  ['agent', 'config', 'tools', 'mcp', 'hooks', 'models', 'context', 'graph', 'history'],
  ['runtime'],
  ['language', 'workflows', 'importer'],
  ['rpc', 'cli', 'daemon'],
  ['launch'],
];
const rowOf = (folder) => ROWS.findIndex((row) => row.includes(folder));

function importsUnder(folder) {
  return readdirSync(folder, { recursive: true })
    .map((name) => posix.join(folder, name.replaceAll('\\', '/')))
    .filter((file) => /\.tsx?$/.test(file) && !file.includes('/generated/'))
    .flatMap((file) =>
      [...readFileSync(file, 'utf8').matchAll(/(?:from |import ?\(?)'([^']+)'/g)].map(
        ([, name]) => ({
          file,
          target: name.startsWith('.') ? posix.join(posix.dirname(file), name) : name,
        }),
      ),
    );
}

function breaksTheRows({ file, target }) {
  const [top, to] = target.split('/');
  const from = file.split('/')[1];
  if (rowOf(from) < 0 || top === 'extension' || top === 'webview' || top === 'vscode') return true;
  return top === 'server' && from !== to && !(rowOf(to) >= 0 && rowOf(to) < rowOf(from));
}

describe('the direction of imports', () => {
  const server = importsUnder('server');

  it('is recognised when it is wrong', () => {
    const from = (target) => breaksTheRows({ file: 'server/tools/a.ts', target });
    assert.deepEqual(
      ['server/runtime/a.ts', 'server/models/a.ts', 'vscode', 'server/core/a.ts'].map(from),
      [true, true, true, false],
    );
  });

  it('points only downwards inside the server', () => {
    assert.ok(server.length > 100);
    assert.deepEqual(server.filter(breaksTheRows), []);
  });

  it('leaves the LSP connection to rpc/, the AI SDK to models/, and packages out of protocol/', () => {
    const strays = server.filter(
      ({ file, target }) =>
        (target === 'vscode-languageserver/node' && !file.startsWith('server/rpc/')) ||
        (target.startsWith('@ai-sdk/') && !file.startsWith('server/models/')) ||
        (file.startsWith('server/protocol/') && !target.startsWith('server/protocol/')),
    );
    assert.deepEqual(strays, []);
  });

  it('gives the extension and the panel nothing of the server but its protocol', () => {
    const fromServer = [...importsUnder('extension'), ...importsUnder('webview')].filter(
      ({ target }) => target.startsWith('server/'),
    );
    assert.ok(fromServer.length > 0);
    assert.deepEqual(
      fromServer.filter(({ target }) => !target.startsWith('server/protocol/')),
      [],
    );
  });
});

describe('the property tests', () => {
  it('are each waited for, since a failure arrives as a rejected promise', () => {
    const unheeded = readdirSync('test', { recursive: true })
      .filter((name) => name.endsWith('.test.ts'))
      .filter((name) => /^\s*fc\.assert\(/m.test(readFileSync(`test/${name}`, 'utf8')));
    assert.deepEqual(unheeded, []);
  });
});
