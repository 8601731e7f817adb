import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { noticesFor } from '../../scripts/build/notices.ts';
import { scratchFolder } from '../support/project.ts';

function noticesOfPackage(manifest, files = {}) {
  const folder = join('node_modules', 'outer', 'node_modules', '@scope', 'inner');
  const named = Object.entries({
    ...files,
    'package.json': { name: '@scope/inner', version: '1.2.3', ...manifest },
  });
  const root = scratchFolder(
    Object.fromEntries(named.map(([name, text]) => [join(folder, name), text])),
  );
  return noticesFor([join(root, folder, 'lib/a.js'), join(root, folder, 'b.js'), 'server/own.ts']);
}

describe('the third-party notices', () => {
  it('name what each bundle, font and binary holds, and no tool of the build', () => {
    const notices = readFileSync('dist/THIRD-PARTY-NOTICES.txt', 'utf8');
    const named = [...notices.matchAll(/^={80}\n\n(\S+) /gm)].map(([, name]) => name);
    const shipped = [
      '@ai-sdk/anthropic',
      '@cedar-policy/cedar-wasm',
      '@vscode/codicons',
      '@vscode/ripgrep',
      '@vscode/tree-sitter-wasm',
      'headers-polyfill',
      'preact',
      'vscode-languageclient',
      'vscode-languageserver',
      'web-tree-sitter',
    ];
    assert.deepEqual(
      shipped.filter((name) => !named.includes(name)),
      [],
    );
    assert.deepEqual(
      ['esbuild', 'mocha'].filter((name) => named.includes(name)),
      [],
    );
  });

  it('hold a package’s own licence and notice, once', () => {
    const notices = noticesOfPackage(
      { license: 'MIT' },
      { 'License.md': 'Own words.\r\n', NOTICE: 'Thanks.' },
    );
    assert.match(notices, /=\n\n@scope\/inner 1\.2\.3 \(MIT\)\n\nOwn words\.\n\nThanks\.\n$/);
    assert.equal(notices.split('Own words').length, 2);
  });

  it('give the standard text to a package that only names its licence', () => {
    assert.match(noticesOfPackage({ license: 'Apache-2.0' }), /Apache License\s+Version 2\.0/);
  });

  for (const license of [undefined, 'UNLICENSED']) {
    it(`fail the build for a package whose licence is ${license}`, () => {
      assert.throws(() => noticesOfPackage({ license }), /@scope\/inner 1\.2\.3 .* has no licence/);
    });
  }
});
