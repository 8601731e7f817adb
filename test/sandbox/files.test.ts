import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bash } from '../support/calls.ts';
import { runCalls, world } from '../support/oxagen.ts';
import { call, scratchFolder, writeFiles } from '../support/project.ts';
import { COMMIT, commitAll, describeSandboxed, git, scripts } from '../support/sandbox.ts';

const LOOPBACK_TEST = `
const assert = require('node:assert');
require('node:test')('serves', async () => {
  const server = require('node:http').createServer((_, answer) => answer.end(require('greeting')));
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  const answer = await fetch('http://127.0.0.1:' + server.address().port);
  assert.equal(await answer.text(), 'hello');
  server.close();
});`;

function runScripts(texts, { files, ...options } = {}) {
  const made = scripts(...texts);
  return runCalls(made.calls, { ...options, files: { ...files, ...made.files } });
}

const committed = (root) => git(root, 'show', '--name-only', '--format=').trim().split('\n');

describeSandboxed('files in the sandbox', () => {
  it('lets a default run install, test on loopback and commit, but not write home', async () => {
    const { run, model, root, home } = await world({
      files: {
        'package.json': { name: 'app', scripts: { test: 'node --test app.test.js' } },
        '.gitignore': 'node_modules\n',
        'app.test.js': LOOPBACK_TEST,
        'greeting/package.json': { name: 'greeting', version: '1.0.0' },
        'greeting/index.js': "module.exports = 'hello';",
        'escape.sh': 'echo x > "$HOME/escaped"',
      },
      env: { npm_config_update_notifier: 'false' },
      steps: [
        call(...bash('npm install --offline --no-audit --install-links ./greeting')),
        call(...bash('npm test')),
        call(...bash(COMMIT)),
        call(...bash('sh escape.sh')),
        { text: 'Done.' },
      ],
    });
    commitAll(root);
    const { stderr } = await run(['go']);
    const { results } = model.requests.at(-1);
    for (const result of results.slice(0, 3)) assert.match(result, /\[Exit code 0\.\]$/);
    assert.match(results[1], /pass 1/);
    assert.deepEqual(committed(root), ['package-lock.json', 'package.json']);
    assert.equal(git(root, 'status', '--porcelain'), '');
    assert.ok(existsSync(join(home, '.npm/_cacache')));
    assert.match(results[3], /Read-only file system.*sandbox\.allowWrite/s);
    assert.ok(!existsSync(join(home, 'escaped')));
    assert.match(stderr, /^Sandbox: on \(bubblewrap\)\n> Run npm install/);
  });

  it('keeps git’s hooks and config, and agents’ configuration, as they are', async () => {
    const attempts = [
      'echo x > .git/hooks/pre-commit',
      'git config core.pager x',
      'mv .git .moved',
      'echo x > .oxagen/settings.local.json',
      'rm .mcp.json',
      'mv .claude .moved',
      'mv "$HOME" "$HOME-moved"',
    ];
    const { results } = await runScripts(attempts, {
      files: { '.oxagen/settings.json': {}, '.claude/settings.json': {}, '.mcp.json': {} },
      prepare: ({ root }) => commitAll(root),
    });
    for (const result of results) assert.match(result, /Exit code [1-9].*sandbox\.allowWrite/s);
  });

  it('commits from a subfolder and from a linked worktree', async () => {
    const main = scratchFolder({ 'api/a': 'a', 'api/up.sh': 'touch ../outside' });
    commitAll(main);
    const linked = join(scratchFolder(), 'linked');
    git(main, 'worktree', 'add', '-q', linked);
    for (const top of [main, linked]) {
      const commands = [`touch b && ${COMMIT}`, 'sh up.sh', 'git config core.pager x'];
      const steps = [...commands.map((command) => call(...bash(command))), { text: 'Done.' }];
      const { run, model } = await world({ steps });
      await run(['go'], { cwd: join(top, 'api') });
      const { results } = model.requests.at(-1);
      assert.deepEqual(committed(top), ['api/b']);
      assert.match(results[1], /Read-only file system/);
      assert.match(results[2], /Exit code [1-9]/);
    }
  });

  it('writes to temp folders, additional directories and what allowWrite names', async () => {
    const [added, allowed, other] = [scratchFolder(), scratchFolder(), scratchFolder()];
    const folders = [added, allowed, '$TMPDIR', other];
    const { results } = await runScripts(
      [...folders.map((folder) => `touch ${folder}/x`), 'rm $(mktemp -p /tmp)'],
      {
        settings: {
          permissions: { additionalDirectories: [added] },
          sandbox: { allowWrite: [allowed] },
        },
      },
    );
    assert.deepEqual(
      results.map((result) => result === '[Exit code 0.]'),
      [true, true, true, false, true],
    );
  });

  const SECRETS = { permissions: { deny: ['Read(*.secret)', 'Read(vault/**)', 'Read(~/.ssh)'] } };

  it('hides what Read rules deny, also when it is new, and Oxagen’s own files', async () => {
    const { results } = await runScripts(
      [
        'cat "deep/er/a b.secret"',
        'cat vault/key',
        'cat ~/.ssh/id ~/.oxagen/settings.json ~/.config/oxagen/config.json',
        'cat /proc/$PPID/root/$PWD/vault/key; cat /proc/[0-9]*/environ | grep -ac "ANTHROPIC_API_KEY[=]"',
        'printf CLASSIFIED > new.secret',
        'cat new.secret plain',
      ],
      {
        settings: { ...SECRETS, env: { NOTE: 'x' } },
        files: {
          'deep/er/a b.secret': 'CLASSIFIED'.repeat(5),
          'vault/key': 'CLASSIFIED',
          plain: 'open',
        },
        prepare: ({ home }) =>
          writeFiles(home, {
            '.ssh/id': 'CLASSIFIED',
            '.config/oxagen/config.json': { anthropicKey: 'x', model: 'sonnet' },
          }),
      },
    );
    assert.doesNotMatch(results.join(), /CLASSIFIED|NOTE|sonnet/);
    for (const result of results.slice(0, 3)) assert.match(result, /The sandbox hides/);
    assert.match(results[3], /^0$/m);
    assert.match(results[5], /open\n\[Exit code 0/);
  });

  it('commits neither a stand-in nor a deletion for what is hidden', async () => {
    const { results, root, read } = await runScripts(
      ['git status --porcelain 2>/dev/null', `touch work; ${COMMIT}`],
      {
        settings: SECRETS,
        files: { 'tracked one.secret': 'one', 'edited.secret': 'old', 'vault/key': 'key' },
        prepare({ root, write }) {
          commitAll(root);
          write({ 'un[tracked].secret': 'two', 'edited.secret': 'new', 'vault/new': 'new' });
        },
      },
    );
    assert.equal(results[0], '[Exit code 0.]');
    assert.deepEqual(committed(root), ['work']);
    assert.equal(read('tracked one.secret'), 'one');
    assert.equal(
      git(root, 'status', '--porcelain'),
      ' M edited.secret\n?? un[tracked].secret\n?? vault/new\n',
    );
    assert.doesNotMatch(readFileSync(join(root, '.git/info/exclude'), 'utf8'), /secret/);
  });

  it('keeps the text of a hidden folder out of a diff against a commit', async () => {
    const { results } = await runScripts(['git diff HEAD', 'cd src && git diff HEAD -- ..'], {
      settings: SECRETS,
      files: { 'src/work': 'one', 'vault/key': 'CLASSIFIED', 'vault/deep/key': 'CLASSIFIED' },
      prepare({ root, write }) {
        commitAll(root);
        write({ 'src/work': 'two' });
      },
    });
    for (const result of results) {
      assert.match(result, /^\+two/m);
      assert.doesNotMatch(result, /CLASSIFIED/);
    }
  });

  it('does so in another repository too', async () => {
    const other = scratchFolder({ work: 'one', 'vault/key': 'CLASSIFIED' });
    commitAll(other);
    writeFiles(other, { work: 'two' });
    const { results } = await runScripts([`git -C ${other} diff HEAD`], {
      settings: { permissions: { deny: [`Read(/${other}/vault/**)`] } },
    });
    assert.match(results[0], /^\+two/m);
    assert.doesNotMatch(results[0], /CLASSIFIED/);
  });

  it('shows the exception that a permission map makes inside a denied folder', async () => {
    const { results } = await runScripts(['cat vault/open vault/key'], {
      settings: { permission: { read: { 'vault/**': 'deny', 'vault/open': 'allow' } } },
      files: { 'vault/open': 'public', 'vault/key': 'CLASSIFIED' },
    });
    assert.match(results[0], /^public# Hidden/);
  });

  it('works in a workspace that lies in Oxagen’s own folder', async () => {
    const { run, model, home } = await world({
      steps: [call(...bash('touch x && sh ./up.sh')), { text: 'Done.' }],
    });
    const cwd = join(home, '.oxagen/trees/one');
    mkdirSync(cwd, { recursive: true });
    writeFiles(cwd, { 'up.sh': 'cat ../../settings.json' });
    await run(['go'], { cwd });
    assert.ok(existsSync(join(cwd, 'x')));
    assert.match(model.requests.at(-1).results[0], /No such file/);
  });
});
