import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { checkConfigText } from '../../server/config/config-file.ts';
import { summaryOf, toolLimitOf } from '../../server/config/definitions/definition.ts';
import { definitionOf } from '../../server/config/definitions/load.ts';
import { applyEdits } from '../../server/config/document.ts';
import { parseMarkdownDocument } from '../../server/config/frontmatter.ts';
import { schemaOf } from '../../server/config/schema.ts';

const check = (text, format = 'agent', dialect = 'claude') =>
  checkConfigText('a.md', { path: '', format, dialect, scope: 'project' }, text);
const file = (frontmatter) => `---\n${frontmatter}\n---\nBody.\n`;

describe('frontmatter', () => {
  for (const [format, frontmatter, value] of [
    [
      'agent',
      'description: Two jobs: sort and count\ntools: Read',
      { description: 'Two jobs: sort and count', tools: 'Read' },
    ],
    [
      'agent',
      'description: Use it. Example:\nuser: "Hi"\nassistant: "Yo"\nmodel: opus',
      { description: 'Use it. Example:\nuser: "Hi"\nassistant: "Yo"', model: 'opus' },
    ],
    [
      'agent',
      'description: Fixes bug #12 fast\ntools: Read # why',
      { description: 'Fixes bug #12 fast', tools: 'Read' },
    ],
    [
      'agent',
      'description: "Quick" and "dirty" jobs\nname:terse',
      { description: '"Quick" and "dirty" jobs', name: 'terse' },
    ],
    [
      'command',
      'argument-hint: [a] [b]\n# note\ndescription: @me',
      { 'argument-hint': '[a] [b]', description: '@me' },
    ],
    ['rule', 'paths: *.sql, db/**/*.{up,down}', { paths: '*.sql, db/**/*.{up,down}' }],
    ['rule', 'paths:\n  - *.sql\n  - "a/**"', { paths: ['*.sql', 'a/**'] }],
    ['rule', 'guard-deny-command: !rm *', { 'guard-deny-command': '!rm *' }],
  ]) {
    it(`loads ${JSON.stringify(frontmatter).slice(0, 50)} whole, with a fix that keeps it so`, async () => {
      const { value: loaded, findings, text } = await check(file(frontmatter), format);
      assert.deepEqual(loaded, value);
      assert.ok(
        findings.length > 0 && findings.every(({ severity, fix }) => severity === 'warning' && fix),
      );
      const fixed = await check(
        applyEdits(
          text,
          findings.flatMap(({ fix }) => fix.edits),
        ),
        format,
      );
      assert.deepEqual([fixed.value, fixed.findings], [value, []]);
    });
  }

  it('reads a file the same however it was saved', async () => {
    const clean = file('name: 404\ndescription: >-\n  Long\n  text\ntools:\n  - Read\nhidden: yes');
    const expected = { name: '404', description: 'Long text', tools: ['Read'], hidden: true };
    for (const text of [
      clean,
      `\uFEFF${clean}`,
      `\n${clean}`,
      clean.replaceAll('\n', '\r\n'),
      clean.replaceAll('\n', '\r'),
      clean.replaceAll('  ', '\t'),
      clean.replaceAll('---', '--- '),
    ]) {
      const loaded = await check(text);
      assert.deepEqual(
        [loaded.value, loaded.findings, definitionOf(loaded, 'a.md').body],
        [expected, [], 'Body.'],
      );
    }
  });

  it('takes a tool list in each of its shapes', async () => {
    for (const tools of [
      'Read, Bash(git add *)',
      'Read Bash(git add *)',
      '[Read, Bash(git add *)]',
      '\n  - Read\n  - Bash(git add *)',
      '"Read,Bash(git add *)"',
      '\n  "*": false\n  Read: true\n  Bash(git add *): true',
    ]) {
      assert.deepEqual(
        summaryOf(definitionOf(await check(file(`tools: ${tools}`)), 'a.md')).tools,
        ['Read', 'Bash(git add *)'],
        tools,
      );
    }
  });

  it('takes an agent’s allowed-tools as its limit', async () => {
    const agent = definitionOf(await check(file('allowed-tools: Read')), 'a.md');
    assert.deepEqual(toolLimitOf(agent).only, ['Read']);
  });

  it('never runs code, and refuses what is ambiguous or too much', async () => {
    for (const [text, code] of [
      ['---js\n{ a: process.exit(1) }\n---\n', 'not-yaml'],
      ['---\ntools: Read\nNo closing line.', 'syntax'],
      [file(`a: ${'['.repeat(5000)}`), 'too-deep'],
      [file(`a: ${'x'.repeat(70_000)}`), 'too-large'],
    ]) {
      assert.deepEqual(
        (await check(text)).findings.map((finding) => [finding.severity, finding.code]),
        [['error', code]],
      );
    }
    assert.deepEqual((await check('---\nJust a rule above prose.\n---\n')).findings, []);
  });

  it('keeps its findings inside the text, whatever the text is', async () => {
    const unit = fc.constantFrom(
      'tools:',
      'description:',
      ' ',
      '\n',
      '- ',
      '*',
      '&a',
      '"',
      '[',
      '{',
      '#',
      ':',
      'x',
      '|',
      '\t',
      '?',
    );
    const property = fc.asyncProperty(fc.string({ unit, maxLength: 25 }), async (frontmatter) => {
      const { findings, text } = await check(file(frontmatter));
      assert.ok(
        findings.every(
          ({ range }) => range.start >= 0 && range.start <= range.end && range.end <= text.length,
        ),
      );
    });
    await fc.assert(property, { seed: 6, numRuns: 1000 });
  });
});

describe('simple frontmatter', () => {
  it('is read as YAML reads it, ranges too', () => {
    const value = fc.constantFrom(
      'a b',
      '"x: *"',
      '""',
      'True',
      'null',
      "it's",
      'a, b',
      'a #c',
      '1',
      'a -',
    );
    const entry = fc.oneof(
      value.map((text) => ` ${text}\n`),
      fc
        .array(value, { maxLength: 2 })
        .map((items) => `\n${items.map((text) => `  - ${text}\n`).join('')}`),
    );
    return fc.assert(
      fc.property(entry, entry, (first, second) => {
        // The comment at the end sends it the long way.
        const [quick, slow] = ['', '#\n'].map((end) =>
          parseMarkdownDocument(`---\nname:${first}paths:${second}${end}---\n`, schemaOf('rule')),
        );
        assert.deepEqual(quick.value, slow.value);
        for (const path of [['name'], ['paths', 0], ['paths', 1]])
          assert.deepEqual(quick.rangeOf(path, 'value').start, slow.rangeOf(path, 'value').start);
      }),
      { seed: 3, numRuns: 500 },
    );
  });
});
