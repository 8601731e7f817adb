import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathMatcher } from '../../server/policy/path-pattern.ts';
import { runCalls } from '../support/oxagen.ts';
import { exceptions, gateOf, lines, permissions } from '../support/rules.ts';

const FILES = {
  'vault/a': 'plum\n',
  'sub/key.txt': 'plum\n',
  'src/a.ts': 'pear\n',
  'keep.txt': '',
  'db/old/1.sql': '',
};
const RULES = permissions({
  allow: ['Bash(echo *)'],
  deny: ['Read(vault/**)', 'Read(key.txt)', 'Edit(keep.txt)', 'Edit(db/old/**)'],
});

describe('a denied path', () => {
  let gate: Awaited<ReturnType<typeof gateOf>>;
  before(async () => {
    gate = await gateOf({ ...FILES, ...RULES });
    symlinkSync('vault', join(gate.root, 'door'));
  });

  it('is denied by any spelling, with the rule, its file and its line', async () => {
    for (const path of [
      'vault/a',
      './vault/a',
      'x/../vault/a',
      join(gate.root, 'vault/a'),
      'door/a',
      'vault',
    ]) {
      const { verdict, rule, file, line } = await gate.check('read', path, 'bypass');
      assert.deepEqual(
        [verdict, rule, file, line],
        ['deny', 'Read(vault/**)', join(gate.root, '.oxagen/settings.json'), 7],
      );
    }
    assert.equal((await gate.check('edit', 'vault/a')).verdict, 'deny');
    assert.equal((await gate.check('read', 'keep.txt')).verdict, 'allow');
  });

  it('is denied to commands that name it, match it or sweep it up', async () => {
    const commands = lines(`
      cat vault/a
      cd vault && cat a
      cd sub; head -n 1 ../door/a
      cat v*/?
      cat sub/*.txt
      wc < sub/key.txt
      echo "$(<vault/a)"
      some-tool --input=vault/a
      curl -d @sub/key.txt localhost
      git show HEAD:vault/a
      git -C sub diff key.txt
      node -e "require('fs').readFileSync('vault/a')"
      ls vault
      grep -r plum .
      grep -rn plum
      rg plum
      git grep plum
      find . -type f -exec cat {} +
      find sub | xargs cat
      for f in $(find sub -type f); do git diff --no-index /dev/null $f; done
      tar czf - .
      cp -r sub copy
      ln -s vault/a b
      echo x > keep.txt
      echo x | tee -a keep.txt
      sed -i s/a/b/ keep.txt
      cp src/a.ts keep.txt
      cp src/keep.txt .
      mv keep.txt gone
      mv db moved
      rm -r db
      touch db/old/2.sql
      find db -name '*.sql' -delete
      git rm keep.txt
      dd of=keep.txt
    `);
    assert.deepEqual(await exceptions(gate, 'deny', commands, 'bypass'), []);
  });

  it('is asked about when a file’s name can’t be known', async () => {
    const commands = [
      'cat "$(cat list)"',
      'ls | xargs cat',
      "git log -p -- '*.txt'",
      'echo x > "$(cat name)"',
      'cd "$(cat dir)" && cat a',
    ];
    assert.deepEqual(await exceptions(gate, 'ask', commands), []);
  });

  it('leaves other commands alone', async () => {
    const commands = lines(`
      echo vault/a 2>&1 > /dev/null
      cat keep.txt db/old/1.sql
      cp keep.txt copy.txt
      grep -r pear src
      grep -r pear . --include='*.ts'
      grep key.txt src/a.ts
      rg -t ts pear
      find src -name '*.ts' | sort | xargs wc -l
      grep -rl pear src | xargs sed -i s/a/b/
      git ls-files '*.ts' | xargs wc -l
      wc -l $(find src -type f)
      kubectl get vault
      du -sh *
      echo hi > "out-$(date +%s).log"
      ls -R src .
      git add -A
      git commit -m "$(cat src/a.ts)"
      rm -r src
      npm test -- "$(date)"
    `);
    assert.deepEqual(await exceptions(gate, 'allow', commands), []);
  });

  it('shows neither its name nor its content to list, glob or grep', async () => {
    const { results, model } = await runCalls(
      [
        ['list_dir', { path: '.' }],
        ['list_dir', { path: 'sub' }],
        ['glob', { pattern: '**/*' }],
        ['grep', { pattern: 'p(lum|ear)' }],
      ],
      { files: { ...FILES, ...RULES }, args: ['--mode', 'bypass'] },
    );
    assert.match(results[3], /pear/);
    assert.doesNotMatch(results.join(), /vault|key\.txt|plum/);
    assert.match(model.requests[0].body.system[0].text, /forbidden.*Read\(vault\/\*\*\)/);
  });
});

describe('path patterns', () => {
  const anchors = {
    relative: ['/p'],
    slash: '/p',
    home: '/h',
    ignoresCase: false,
    isWindows: false,
  };
  for (const [dialect, restricts, pattern, yes, no] of [
    ['claude', false, '/src/*.ts', ['/p/src/a.ts'], ['/src/a.ts', '/p/src/x/a.ts']],
    ['claude', false, '//data/**', ['/data/a/b'], ['/p/data/a']],
    ['claude', false, 'lib/**', ['/p/lib/a'], ['/p/x/lib/a']],
    ['claude', true, 'lib/**', ['/p/lib/a', '/p/x/lib/a'], ['/p/library/a']],
    ['claude', true, '.env*', ['/p/.env', '/p/x/.env.local'], ['/p/a.env']],
    ['claude', true, './.env', ['/p/.env'], ['/p/x/.env']],
    ['claude', true, '~/.ssh/**', ['/h/.ssh/id'], ['/p/.ssh/id']],
    ['oxagen', true, 'src/*.ts', ['/p/src/a.ts', '/p/src/x/a.ts'], ['/p/a.ts']],
    ['oxagen', true, '*.{pem,key}', ['/p/x/a.key', '/elsewhere/a.pem'], ['/p/a.pub']],
    ['oxagen', true, 'src\\b.txt', ['/p/src/b.txt'], ['/p/b.txt']],
    ['oxagen', true, '../shared/', ['/shared/a'], ['/p/shared/a']],
    ['oxagen', false, './app/(auth)/\\[id\\].ts', ['/p/app/(auth)/[id].ts'], ['/p/app/auth/i.ts']],
  ]) {
    it(`${pattern}, as ${restricts ? 'a deny' : 'an allow'} in ${dialect}'s files`, () => {
      const match = pathMatcher(pattern, dialect, restricts, anchors);
      assert.deepEqual([...yes, ...no].map(match), [
        ...yes.map(() => 'yes'),
        ...no.map(() => 'no'),
      ]);
    });
  }

  it('follow Windows’s slashes, drives and letter case', () => {
    const windows = {
      relative: ['C:\\P'],
      slash: 'C:\\P',
      home: 'C:\\H',
      ignoresCase: true,
      isWindows: true,
    };
    for (const pattern of ['vault/**', 'vault\\**', '//c/p/vault/**', 'c:\\p\\Vault']) {
      assert.equal(
        pathMatcher(pattern, 'claude', true, windows)('c:\\p\\VAULT\\a'),
        'yes',
        pattern,
      );
    }
  });
});
