import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { ROUTES, runCalls, world } from '../support/oxagen.ts';
import { call } from '../support/project.ts';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const picture = { 'a.png': Buffer.from(PIXEL, 'base64') };
const numbered = (count, line) => Array.from({ length: count }, (_, n) => line(n + 1));

describe('read_file', () => {
  it('gives a window, and says how to get the next', async () => {
    const { results } = await runCalls(
      [
        ['read_file', { path: 'f' }],
        ['read_file', { path: 'f', offset: '2499', limit: null }],
        ['read_file', { path: 'f', offset: 3000 }],
      ],
      { files: { f: numbered(2500, (n) => `line ${n}\r\n`).join('') } },
    );
    assert.match(
      results[0],
      /2000\tline 2000\n\[Lines 1-2000 of 2500. Use offset 2001 for more.\]$/,
    );
    assert.equal(results[1], '2499\tline 2499\n2500\tline 2500');
    assert.match(results[2], /only 2500 lines/);
  });

  it('cuts a long line between characters', async () => {
    const { results } = await runCalls([['read_file', { path: 'f' }]], {
      files: { f: `${'x'.repeat(1999)}🌱 and more` },
    });
    assert.match(results[0], /^1\tx{1999}\[… \d+ more characters/);
  });

  it('has a clear word for what it cannot show', async () => {
    const { results } = await runCalls(
      ['bin', 'empty', 'none', '.', 'pipe'].map((path) => ['read_file', { path }]),
      {
        files: { bin: Buffer.from([0x7f, 0x45, 0x4c, 0x46, 0, 0, 1]), empty: '' },
        prepare: ({ root }) => execFileSync('mkfifo', ['pipe'], { cwd: root }),
      },
    );
    [
      /binary file \(7 bytes\)/,
      /is empty/,
      /does not exist/,
      /is a folder/,
      /not a regular/,
    ].forEach((pattern, index) => {
      assert.match(results[index], pattern);
    });
  });

  for (const format of Object.keys(ROUTES)) {
    it(`sends an image as an image through ${format}`, async () => {
      const { model } = await runCalls([['read_file', { path: 'a.png' }]], {
        files: picture,
        format,
      });
      const asImage = new RegExp(`"(data|url|image_url)":"(data:image/png;base64,)?${PIXEL}"`);
      assert.match(model.requests[1].raw, asImage);
    });
  }

  it('goes on without an image that the provider refuses, for good', async () => {
    const { run, model } = await world({
      files: picture,
      steps: [
        call('read_file', { path: 'a.png' }),
        { status: 400, message: 'Could not process image' },
        { text: 'I cannot see it.' },
        { text: 'Still here.' },
      ],
    });
    assert.equal((await run(['look'])).code, 0);
    assert.equal((await run(['--continue', 'and now?'])).code, 0);
    assert.deepEqual(
      model.requests.map(({ raw }) => raw.includes(PIXEL)),
      [false, true, false, false],
    );
  });
});

describe('searching', () => {
  const files = {
    '.gitignore': 'built/\n',
    '.github/ci.yml': 'plum\n',
    '.git/config': 'plum\n',
    'built/a.ts': 'plum\n',
    'src/a.ts': 'pear\r\nplum\r\n',
    'src/deep/b c.py': 'Plum\n--flag\n',
  };

  it('lists a folder', async () => {
    const { results } = await runCalls([['list_dir', { path: 'src' }]], { files });
    assert.equal(results[0], 'a.ts\ndeep/');
  });

  it('globs, leaving out ignored files unless they are asked for', async () => {
    const { results } = await runCalls(
      [
        { pattern: '*.ts' },
        { pattern: '**/*' },
        { pattern: './src/**/*.{py,rb}' },
        { pattern: '*.ts', path: 'built' },
      ].map((input) => ['glob', input]),
      { files },
    );
    assert.deepEqual(results, [
      'src/a.ts',
      '.github/ci.yml\n.gitignore\nsrc/a.ts\nsrc/deep/b c.py',
      'src/deep/b c.py',
      'built/a.ts',
    ]);
  });

  it('takes brackets as parts of names too', async () => {
    const { results } = await runCalls([['glob', { pattern: 'app/(auth)/[id]/*' }]], {
      files: { 'app/(auth)/[id]/page.tsx': '' },
    });
    assert.equal(results[0], 'app/(auth)/[id]/page.tsx');
  });

  it('greps with the ripgrep that it brings', async () => {
    const inputs = [
      { pattern: 'plum$' },
      { pattern: '(?i)plum', glob: '*.py' },
      { pattern: 'plum', glob: '!*.yml' },
      { pattern: '--flag' },
      { pattern: 'pear', path: 'src/a.ts' },
      { pattern: 'quince' },
      { pattern: 'open(' },
    ];
    const { results } = await runCalls(
      inputs.map((input) => ['grep', input]),
      { files, env: { PATH: '/nowhere' } },
    );
    assert.deepEqual(results.slice(0, 5), [
      '.github/ci.yml:1:plum\nsrc/a.ts:2:plum',
      'src/deep/b c.py:1:Plum',
      'src/a.ts:2:plum',
      'src/deep/b c.py:2:--flag',
      'src/a.ts:1:pear',
    ]);
    assert.match(results[5], /^No matches/);
    assert.match(results[6], /unclosed group/);
  });

  it('caps each result and says how to get more', async () => {
    const many = Object.fromEntries(numbered(600, (n) => [`f${n}`, `hit ${'x'.repeat(5000)}\n`]));
    const { results } = await runCalls(
      [
        ['list_dir', { path: '.' }],
        ['glob', { pattern: '*' }],
        ['grep', { pattern: 'hit' }],
      ],
      { files: many },
    );
    assert.match(results[0], /\[Showing 500 of 600 entries. Use glob/);
    assert.match(results[1], /\[Showing 300 of 600 files. Narrow/);
    assert.match(results[2], /\[Showing \d+ of over 200 matches. Narrow/);
    assert.ok(results[2].length < 31_000);
  });
});
