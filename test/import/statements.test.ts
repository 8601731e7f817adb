import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { headerOf } from '../../server/importer/files/header.ts';
import { readInstructions } from '../../server/importer/files/instructions.ts';
import { readRule } from '../../server/importer/files/rule.ts';
import { Rivals } from '../../server/importer/rivals.ts';

function read(text, more = {}, reader = readInstructions) {
  const file = { path: 'CLAUDE.md', role: 'instructions', folder: '', name: '', text, ...more };
  return reader(file, headerOf(file));
}
const itemsOf = (...args) => read(...args).drafts.map(({ item }) => item);
const textsOf = (text) => itemsOf(text).map((item) => item.text);

/** How the second file's first statement stands to the first file. */
function relation(first, second, folders = ['', '']) {
  const rivals = new Rivals([]);
  const [, item] = [first, second].map((text, index) => {
    const { drafts } = read(text, { folder: folders[index] });
    rivals.compare(drafts, { path: `${index}.md`, state: 'new' }, ['host/a/b']);
    return drafts[0].item;
  });
  return (item.conflictsWith && 'conflict') ?? (item.duplicateOf && 'duplicate') ?? 'none';
}

describe('splitting instructions', () => {
  it('keeps each statement’s heading, lead-in and code', () => {
    const text =
      '# CLAUDE.md\n\n## Tests\n\nBefore a commit:\n- Run the tests\n- Fix the lint:\n\n  ```sh\n  # all\n  make lint\n  ```\n';
    assert.deepEqual(textsOf(text), [
      '## Tests\n\nBefore a commit:\n- Run the tests',
      '## Tests\n\nBefore a commit:\n- Fix the lint:\n\n  ```sh\n  # all\n  make lint\n  ```',
    ]);
    assert.deepEqual(
      itemsOf(text).map(({ line }) => line),
      [6, 7],
    );
  });

  for (const [name, text] of Object.entries({
    'numbered steps': 'To release:\n\n1. Tag it\n2. Push it',
    'steps with code between them': '1. Build\n\n```sh\nmake\n```\n\n2. Ship',
    'steps that are headings': '## Step 1: build\n\nRun make.\n\n## Step 2: ship\n\n- Tag\n- Push',
  })) {
    it(`keeps ${name} as one procedure`, () => {
      assert.deepEqual(
        itemsOf(text).map((item) => [item.kind, item.text]),
        [['procedure', text]],
      );
    });
  }

  it('keeps together what makes no sense apart', () => {
    for (const text of [
      'Use the logger.\n\nThis keeps the output tidy.',
      'Name things well.\n\nGood:\n\n```js\nconst total = 1;\n```',
      'Ask first if:\n- you delete data\n- you change the schema',
      'Run only the nearest\ntests when you change one file.',
    ])
      assert.deepEqual(textsOf(text), [text]);
  });

  it('splits rules that stand one to a line, and reads inside tags', () => {
    assert.deepEqual(textsOf('Always use tabs\nNever push'), ['Always use tabs', 'Never push']);
    assert.deepEqual(textsOf('<sql>\n- Use joins\n</sql>\nBe brief.'), [
      '## <sql>\n\n- Use joins',
      'Be brief.',
    ]);
  });

  for (const [text, expected] of Object.entries({
    'Never commit secrets.': 'constraint must always',
    'Prefer small functions.': 'code-rule should always',
    'You can skip the changelog.': 'preference may relevant',
    '**Last Updated**: 27 October': 'fact info relevant',
    'The API is a Flask app.': 'fact info relevant',
    'Refunds must be approved.': 'business-rule must always',
    'Imports don’t need an extension.': 'code-rule should always',
    '必ずテストを書くこと。': 'constraint must always',
  })) {
    it(`takes "${text}" as ${expected}`, () => {
      const [{ kind, force, load }] = itemsOf(text);
      assert.equal(`${kind} ${force} ${load}`, expected);
    });
  }

  it('fits a file of any length in one PR', () => {
    const rules = Array.from({ length: 1000 }, (_, n) => `- Use helper ${n}.`);
    const texts = textsOf(rules.join('\n'));
    assert.ok(texts.length <= 290);
    assert.deepEqual(texts.join('\n').split('\n'), rules);
  });

  it('accounts for every line of any text, in its own words', () => {
    const line = fc.constantFrom(
      ...['', '# A', '## Step 1', '### Never push', '- Use it', '  - deeper', '1. One', '2. Two'],
      ...['```', '    code', '> quote', '---', '===', '| a | b |', '|---|---|', 'So:', 'This too.'],
      ...['<!-- note', '-->', '<rules>', '</rules>', '<example>', '</example>', '@a.md', '[a]: b'],
    );
    return fc.assert(
      fc.property(fc.array(line, { maxLength: 14, size: 'max' }), (lines) => {
        const { drafts, leftOut } = read(lines.join('\n'));
        const all = [...drafts.map(({ item }) => item), ...leftOut];
        for (const [index, text] of lines.entries()) {
          const holds = (entry) =>
            entry.line <= index + 1 && index < entry.endLine && entry.text.includes(text.trim());
          assert.ok(!text || all.some(holds), `line ${index + 1}`);
        }
      }),
      { seed: 9, numRuns: 3000 },
    );
  });
});

describe('duplicates and conflicts', () => {
  for (const [first, second, expected] of [
    ['Always use tabs', 'Never use tabs', 'conflict'],
    ['Always use tabs.', '- Do not use tabs', 'conflict'],
    ['You must run the linter.', 'Don’t run the linter.', 'conflict'],
    ['Use tabs, not spaces.', 'Use spaces instead of tabs.', 'conflict'],
    ['Use mocks in tests.', 'Never:\n- use mocks in tests\n- skip a test', 'conflict'],
    ['必ずタブを使用すること。', 'タブを使用しないこと。', 'conflict'],
    ['必须使用制表符。', '不要使用制表符。', 'conflict'],
    ['Never use tabs', '- **Do not** use tabs.', 'duplicate'],
    ['テストを書くこと。', '- テストを書くこと', 'duplicate'],
    ['テストを書くこと。', '日本語で回答してください。', 'none'],
    ['不要提交密钥。', '必须编写测试。', 'none'],
    ['Use `==` here.', 'Use `===` here.', 'none'],
    ['Always use tabs', 'Never use tabs in YAML', 'none'],
    ['Use `.first()` on lists', 'Use `.first()` on lists to avoid\nerrors', 'none'],
    ['## Go\n\nAlways use tabs', '## Python\n\nNever use tabs', 'none'],
  ]) {
    it(`${JSON.stringify(first)} and ${JSON.stringify(second)}: ${expected}`, () => {
      assert.equal(relation(first, second), expected);
    });
  }

  it('sees none between two folders', () => {
    assert.equal(relation('Always use tabs', 'Never use tabs', ['a', 'b']), 'none');
    assert.equal(relation('Always use tabs', 'Always use tabs', ['a', 'b']), 'none');
    assert.equal(relation('Always use tabs', 'Always use tabs', ['', 'b']), 'duplicate');
  });
});

describe('when a rule file loads', () => {
  for (const [harness, head, load, appliesTo, folder = ''] of [
    ['cursor', 'alwaysApply: true\nglobs:', 'always'],
    ['cursor', 'alwaysApply: true\nglobs: *.ts', 'always'],
    ['cursor', 'globs: *.sql, db/**/*.{up,down}', 'match', ['*.sql', 'db/**/*.{up,down}']],
    ['cursor', 'globs: *.ts', 'match', ['app/**/*.ts'], 'app'],
    ['cursor', 'description: SQL: the rules\nalwaysApply: false', 'relevant'],
    ['cursor', 'alwaysApply: false', 'mention'],
    ['windsurf', 'trigger: manual\nglobs: *.ts', 'mention'],
    ['windsurf', 'trigger: glob\nglobs: ["*.ts"]', 'match', ['*.ts']],
    ['cline', 'paths: []', 'mention'],
    ['claude-code', 'description: Style', 'match', ['app/**'], 'app'],
    ['copilot', 'applyTo: "**"', 'always'],
  ]) {
    it(`${harness} ${JSON.stringify(head)}: ${load}`, () => {
      const [item] = itemsOf(`---\n${head}\n---\nBe brief.`, { harness, folder }, readRule);
      assert.deepEqual([item.load, item.appliesTo], [load, appliesTo]);
    });
  }
});
