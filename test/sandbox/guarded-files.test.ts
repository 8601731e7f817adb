import assert from 'node:assert/strict';
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { bash } from '../support/calls.ts';
import { runCalls, whenWritten, world } from '../support/oxagen.ts';
import { call, scratchFolder, writeFiles } from '../support/project.ts';
import { COMMIT, commitAll, git, scripts } from '../support/sandbox.ts';

const FILES = {
  'db/migrations/1.sql': 'one',
  'db/migrations/old/2.sql': 'two',
  'a/b.lock': 'lock',
};
const DENY = ['Edit(db/migrations/**)', 'Edit(*.lock)'];

function runGuarded(texts, { files, deny = DENY, sandbox = { enabled: false }, ...options } = {}) {
  const made = scripts(...texts);
  return runCalls(made.calls, {
    ...options,
    settings: { permissions: { deny }, sandbox },
    files: { ...FILES, ...files, ...made.files },
  });
}

const keptIn = (result) => /kept in (.*)\.$/m.exec(result)[1];
const kept = (result, name) => readFileSync(join(keptIn(result), name), 'utf8');

function assertUntouched(read) {
  for (const [name, text] of Object.entries(FILES)) assert.equal(read(name), text);
}

describe('guarded files', () => {
  for (const [title, options] of [
    ['with the sandbox off', {}],
    ['by default', { sandbox: {} }],
    ['in bypass mode', { sandbox: {}, args: ['--mode', 'bypass'] }],
  ]) {
    it(`puts back what a script changes, deletes, moves or creates ${title}`, async () => {
      const { results, read, root } = await runGuarded(
        [
          'printf ONE > db/migrations/1.sql; echo free > free',
          'rm -r db',
          'mv a/b.lock moved',
          'mkdir -p x/y; printf new > x/y/new.lock; mv free db/migrations/3.sql',
          'touch a/b.lock; mkdir -p node_modules/p; touch node_modules/p/yarn.lock',
        ],
        options,
      );
      assertUntouched(read);
      assert.match(
        results[0],
        /1\.sql was changed .* the rule Edit\(db\/migrations\/\*\*\) \(.*settings\.json:\d+\) forbids\. It was put back/,
      );
      assert.equal(kept(results[0], 'db/migrations/1.sql'), 'ONE');
      assert.match(results[1], /2\.sql was deleted/);
      assert.equal(read('moved'), 'lock');
      assert.equal(kept(results[3], 'x/y/new.lock'), 'new');
      assert.equal(kept(results[3], 'db/migrations/3.sql'), 'free\n');
      assert.ok(!existsSync(join(root, 'x/y/new.lock')));
      assert.deepEqual(readdirSync(join(root, 'db/migrations')), ['1.sql', 'old']);
      assert.equal(results[4], '[Exit code 0.]');
    });
  }

  it('keeps modes, symbolic links and hard links', async () => {
    const { root, read, results } = await runGuarded(
      [
        'printf changed > twin; chmod 644 db/migrations/1.sql; chmod 700 db/migrations/old',
        'printf changed > link.lock',
        'rm link.lock; echo file > link.lock',
      ],
      {
        files: { target: 'target' },
        prepare({ root }) {
          chmodSync(join(root, 'db/migrations/1.sql'), 0o751);
          chmodSync(join(root, 'db/migrations/old'), 0o755);
          linkSync(join(root, 'a/b.lock'), join(root, 'twin'));
          symlinkSync('target', join(root, 'link.lock'));
        },
      },
    );
    const status = (name) => lstatSync(join(root, name));
    assert.equal(status('db/migrations/1.sql').mode & 0o777, 0o751);
    assert.equal(status('db/migrations/old').mode & 0o777, 0o755);
    assert.deepEqual([read('twin'), status('a/b.lock').nlink], ['lock', 2]);
    assert.equal(read('target'), 'target');
    assert.match(results[1], /target was changed .* Edit\(\*\.lock\)/);
    assert.equal(readlinkSync(join(root, 'link.lock')), 'target');
  });

  it('never follows a link that took a folder’s place', async () => {
    const elsewhere = scratchFolder({ 'migrations/theirs': 'theirs' });
    const { read } = await runGuarded([`rm -r db a; ln -s ${elsewhere} db; ln -s ${elsewhere} a`]);
    assertUntouched(read);
    assert.deepEqual(readdirSync(elsewhere, { recursive: true }), [
      'migrations',
      'migrations/theirs',
    ]);
  });

  it('notices a change that keeps the size and the time', async () => {
    const { read } = await runGuarded([
      'cp -p a/b.lock t; printf LOCK > a/b.lock; touch -r t a/b.lock',
    ]);
    assertUntouched(read);
  });

  it('takes what the user saves between commands as the original', async () => {
    const { files, calls } = scripts('true', 'true', 'rm a/b.lock');
    const place = await world({
      files: { ...FILES, ...files },
      settings: { permissions: { deny: DENY } },
      steps: [
        call(...calls[0]),
        () => {
          place.write({ 'a/b.lock': 'mine', 'new.lock': 'mine' });
          return call(...calls[1]);
        },
        call(...calls[2]),
        { text: 'Done.' },
      ],
    });
    await place.run(['go']);
    assert.equal(place.model.requests.at(-1).results[1], '[Exit code 0.]');
    assert.deepEqual([place.read('a/b.lock'), place.read('new.lock')], ['mine', 'mine']);
  });

  const SLOW = {
    ...FILES,
    'slow.sh': 'rm a/b.lock; echo done > ready; sleep 100',
    '.oxagen/rules/locks.md': '---\nguard-tool: edit\nguard-deny-path: "*.lock"\n---\nLeave them.',
  };

  it('holds for a rule’s guard after a timeout', async () => {
    const { read, results } = await runCalls([bash('sh slow.sh', { timeout_ms: 1500 })], {
      files: SLOW,
    });
    assertUntouched(read);
    assert.match(results[0], /Timed out.*\.oxagen\/rules\/locks\.md:3/s);
  });

  it('holds after Stop, and tells the user', async () => {
    const { start, root, read } = await world({
      files: SLOW,
      steps: [call(...bash('sh slow.sh'))],
    });
    const { child, done } = start(['go']);
    await whenWritten(join(root, 'ready'));
    child.kill('SIGINT');
    assert.match((await done).stderr, /Note: a\/b\.lock was deleted .* It was put back/);
    assertUntouched(read);
  });

  it('leaves a commit alone under a rule for .git, but not a new hook', async () => {
    const { root, results } = await runGuarded(
      [`touch x; ${COMMIT}`, 'touch .git/hooks/pre-push'],
      {
        deny: ['Edit(.git/**)'],
        prepare: ({ root }) => commitAll(root),
      },
    );
    assert.equal(results[0], '[Exit code 0.]');
    assert.match(git(root, 'log', '--format=%s'), /^Work/);
    assert.ok(!existsSync(join(root, '.git/hooks/pre-push')));
  });

  it('says so when a file is too large to put back, and leaves it', async () => {
    const { results, read } = await runGuarded(['printf small > big.lock'], {
      files: { 'big.lock': '' },
      prepare: ({ root }) => truncateSync(join(root, 'big.lock'), 101 * 1024 * 1024),
    });
    assert.match(results[0], /big\.lock was changed.*could not be undone: it was too large/);
    assert.equal(read('big.lock'), 'small');
  });

  it('prunes copies after 30 days', async () => {
    const change = call(...bash('sh change.sh'));
    let store = '';
    const { run } = await world({
      files: { ...FILES, 'change.sh': 'echo x > a/b.lock' },
      settings: { permissions: { deny: DENY } },
      steps: [
        change,
        ({ results }) => {
          store = dirname(keptIn(results[0]));
          writeFiles(store, { 'old/file': '' });
          utimesSync(join(store, 'old'), 0, 0);
          return change;
        },
        { text: 'Done.' },
      ],
    });
    await run(['go']);
    assert.equal(readdirSync(store).length, 2);
    assert.ok(!existsSync(join(store, 'old')));
  });
});
