import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { edit, write } from '../support/calls.ts';
import { runCalls, world } from '../support/oxagen.ts';
import { call } from '../support/project.ts';

describe('editing files', () => {
  it('keeps one byte order mark, hides it, and adds none', async () => {
    const { read, results } = await runCalls(
      [edit('a', '1', '2'), edit('a', '2', '3'), ['read_file', { path: 'a' }], edit('b', '1', '2')],
      { files: { a: '\uFEFFsize=1\n', b: 'size=1\n' } },
    );
    assert.deepEqual([read('a'), read('b')], ['\uFEFFsize=3\n', 'size=2\n']);
    assert.equal(results[2], '1\tsize=3');
  });

  for (const [encoding, text] of [
    ['latin1', 'café'],
    ['win1252', '“quoted” €5'],
    ['win1251', 'Привет, мир, это проверка'],
    ['shift_jis', '日本語のコメント'],
    ['gbk', '这是一个中文注释'],
    ['utf16le', 'naïve 🌱'],
    ['utf16be', 'naïve 🌱'],
    ['utf32le', 'naïve 🌱'],
  ]) {
    it(`changes only the matched bytes in ${encoding}`, async () => {
      const saved = (n) =>
        iconv.encode(`n=${n}\r\n${text}\r\n`, encoding, { addBOM: /^utf/.test(encoding) });
      const { read } = await runCalls([edit('f', 'n=1', 'n=2')], { files: { f: saved(1) } });
      assert.deepEqual(read('f', null), saved(2));
    });
  }

  it('reads and edits UTF-8 with a stray byte as UTF-8, and keeps the byte', async () => {
    const saved = (n) => Buffer.concat([Buffer.from(`n=${n} — naïve 💀\n`), Buffer.of(0xe9)]);
    const { read, results } = await runCalls(
      [edit('f', 'n=1', 'n=ü'), ['read_file', { path: 'f' }]],
      {
        files: { f: saved(1) },
      },
    );
    assert.deepEqual(read('f', null), saved('ü'));
    assert.equal(results[1], '1\tn=ü — naïve 💀\n2\t\uFFFD');
  });

  it('writes new characters in the file’s encoding, or refuses', async () => {
    const { read, results } = await runCalls(
      [edit('f', 'café', 'thé à'), edit('f', 'n=1', '日本')],
      {
        files: { f: Buffer.from('n=1\ncafé\n', 'latin1') },
      },
    );
    assert.equal(read('f', 'latin1'), 'n=1\nthé à\n');
    assert.match(results[1], /Nothing was written.*ISO-8859-1/);
  });

  it('keeps the mark and line ends when it replaces a whole file', async () => {
    const { read } = await runCalls([write('f', 'a\nx\nb\n'), write('new/deep/g', 'a\r\n')], {
      files: { f: '\uFEFFa\r\nb\r\n' },
    });
    assert.deepEqual([read('f'), read('new/deep/g')], ['\uFEFFa\r\nx\r\nb\r\n', 'a\r\n']);
  });

  it('refuses to replace code unread or with a placeholder, even in bypass mode', async () => {
    const code = Array.from({ length: 80 }, (_, n) => `const v${n} = ${n};\n`).join('');
    const { read, results } = await runCalls(
      [
        write('f.js', 'new\n'),
        ['read_file', { path: 'f.js' }],
        write('f.js', 'a\nb\nc\n// remaining functions as before\n'),
      ],
      { files: { 'f.js': code }, args: ['--mode', 'bypass'] },
    );
    assert.equal(read('f.js'), code);
    assert.match(results[0], /have not read it/);
    assert.match(results[2], /placeholder/);
  });

  it('applies the edits of one reply in order', async () => {
    const calls = [edit('f', 'p', 'P'), edit('f', 'q', 'Q'), ['read_file', { path: 'f' }]];
    const { run, read, model } = await world({
      files: { f: 'p\nq\n' },
      steps: [{ calls: calls.map(([tool, input]) => ({ tool, input })) }, { text: 'Done.' }],
    });
    await run(['go']);
    assert.equal(read('f'), 'P\nQ\n');
    assert.equal(model.requests[1].results[2], '1\tP\n2\tQ');
  });

  it('keeps the mode and symbolic and hard links, and leaves no file behind', async () => {
    const { root, read } = await runCalls([edit('link', '1', '2'), edit('twin', 'one', '1')], {
      files: { script: '1', twin: 'one' },
      prepare({ root: folder }) {
        fs.chmodSync(join(folder, 'script'), 0o775);
        fs.symlinkSync('script', join(folder, 'link'));
        fs.linkSync(join(folder, 'twin'), join(folder, 'other'));
      },
    });
    assert.deepEqual([read('script'), read('other')], ['2', '1']);
    assert.equal(fs.statSync(join(root, 'script')).mode & 0o777, 0o775);
    assert.equal(fs.readlinkSync(join(root, 'link')), 'script');
    assert.deepEqual(fs.readdirSync(root).sort(), ['link', 'other', 'script', 'twin']);
  });

  it('does not overwrite what the user saved since the model read it, even after a resume', async () => {
    const place = await world({
      files: { f: 'old\n' },
      steps: [call('read_file', { path: 'f' }), { text: 'Read.' }],
    });
    await place.run(['look']);
    place.write({ f: 'mine\n' });
    place.model.play([call(...write('f', 'theirs\n')), { text: 'Done.' }]);
    await place.run(['--continue', 'rewrite it']);
    assert.equal(place.read('f'), 'mine\n');
    assert.match(place.model.requests.at(-1).results[1], /changed since you read it/);
  });

  it('says what to do about a missing file, a binary file and a folder', async () => {
    const { results } = await runCalls(
      [edit('none', 'a', 'b'), edit('bin', 'a', 'b'), write('dir', 'x'), edit('f', 'a', 'a')],
      { files: { bin: Buffer.from([97, 0, 1, 2, 255]), 'dir/x': '', f: 'a' } },
    );
    [/does not exist/, /binary/, /is a folder/, /change nothing/].forEach((pattern, index) => {
      assert.match(results[index], pattern);
    });
  });
});
