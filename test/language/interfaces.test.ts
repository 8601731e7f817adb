// The language features through the built server and command.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMessageConnection } from 'vscode-languageserver/node';
import { startServer } from '../support/language-client.ts';
import { afterTest, COMMAND, runCalls, world } from '../support/oxagen.ts';
import { scratchFolder } from '../support/project.ts';
import { LOCAL, markdown, SETTINGS } from './support.ts';

async function editor(place) {
  const server = await startServer(place);
  const { connection, diagnostics, until } = server;
  const uriOf = (name) => pathToFileURL(join(place.root, name)).href;
  const tell = (method, params) => connection.sendNotification(method, params);
  /** The first diagnostics that are published for a file after `act`. */
  async function publishedOn(name, act) {
    const known = diagnostics.length;
    await act();
    return until(() => diagnostics.slice(known).find(({ uri }) => uri === uriOf(name)));
  }
  const open = (name, text = place.read(name)) =>
    publishedOn(name, () =>
      tell('textDocument/didOpen', {
        textDocument: { uri: uriOf(name), languageId: '', version: 1, text },
      }),
    );
  const about = (method, name, params) =>
    connection.sendRequest(`textDocument/${method}`, {
      textDocument: { uri: uriOf(name) },
      ...params,
    });
  return { ...server, uriOf, tell, publishedOn, open, about };
}

const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

describe('language features over LSP', () => {
  it('judges each folder by itself, and again when another file changes', async () => {
    const command = markdown('agent: helper');
    const place = await world({
      files: {
        'a/.oxagen/commands/c.md': command,
        'a/.oxagen/agents/helper.md': 'Help.',
        'b/.oxagen/commands/c.md': command,
      },
    });
    const { open, publishedOn, tell, uriOf } = await editor(place);
    assert.deepEqual(codes(await open('a/.oxagen/commands/c.md')), []);
    const { version, diagnostics } = await open('b/.oxagen/commands/c.md');
    assert.equal(version, 1);
    assert.deepEqual(
      diagnostics.map(({ range }) => range),
      [{ start: { line: 1, character: 7 }, end: { line: 1, character: 13 } }],
    );

    place.write({ 'b/.oxagen/agents/helper.md': 'Help.' });
    const changes = [{ uri: uriOf('b/.oxagen/agents/helper.md'), type: 1 }];
    assert.deepEqual(
      codes(
        await publishedOn('b/.oxagen/commands/c.md', () =>
          tell('workspace/didChangeWatchedFiles', { changes }),
        ),
      ),
      [],
    );
  });

  it('completes, explains, follows and fixes in an untrusted folder that is opened by a link', async () => {
    const hooks = { SessionStart: [{ hooks: [{ command: 'sh ./start.sh' }] }] };
    const text = `{"model":"sonet",\n"env":{"A_KEY":"dummy0123456789"},\n"hooks":${JSON.stringify(hooks)}}`;
    const place = await world({ files: { [SETTINGS]: text, 'start.sh': 'touch ran' } });
    const root = join(scratchFolder(), 'link');
    symlinkSync(place.root, root);
    const { open, about, uriOf } = await editor({ ...place, root });
    const published = await open(SETTINGS);
    assert.deepEqual(codes(published), ['unknown-model', 'committed-secret']);

    const position = { line: 0, character: 11 };
    assert.ok(
      (await about('completion', SETTINGS, { position })).some(({ label }) => label === 'opus'),
    );
    assert.match((await about('hover', SETTINGS, { position })).contents.value, /Effective value/);
    const [script] = await about('definition', SETTINGS, { position: { line: 2, character: 55 } });
    assert.match(script.uri, /start\.sh$/);
    const { range } = published.diagnostics[1];
    const [{ edit }] = await about('codeAction', SETTINGS, { range, context: { diagnostics: [] } });
    assert.deepEqual(
      edit.documentChanges.map((change) => change.textDocument ?? change.kind).slice(2),
      ['create', { uri: uriOf(LOCAL), version: null }, { uri: uriOf(SETTINGS), version: 1 }],
    );
    assert.ok(!existsSync(join(place.root, 'ran')));
  });

  it('validates files that are not open, and takes their problems back once they are fixed', async () => {
    const place = await world({ files: { [SETTINGS]: { effort: 'hihg' } } });
    const { connection, publishedOn, tell, uriOf, diagnostics } = await editor(place);
    const { files, problems } = await connection.sendRequest('oxagen/validate', {});
    assert.deepEqual(
      [files, problems.map(({ file, line }) => [file, line])],
      [2, [[join(place.root, SETTINGS), 2]]],
    );
    assert.deepEqual(diagnostics.map(codes), [['invalid-value']]);
    place.write({ [SETTINGS]: {} });
    const changes = [{ uri: uriOf(SETTINGS), type: 2 }];
    assert.deepEqual(
      codes(
        await publishedOn(SETTINGS, () => tell('workspace/didChangeWatchedFiles', { changes })),
      ),
      [],
    );
  });

  it('tries unsaved rules and guards on recorded calls', async () => {
    const place = await runCalls([
      ['bash', { command: 'touch a && mkdir b' }],
      ['bash', { command: 'env touch c' }],
      ['bash', { command: 'mkdir d && rmdir d' }],
      ['write_file', { path: 'gen/x.txt', content: 'x' }],
      ['read_file', { wrong: 1 }],
    ]);
    const { open, about, connection } = await editor(place);
    async function lenses(name, text) {
      await open(name, text);
      const listed = await about('codeLens', name);
      assert.ok(listed.every(({ command }) => !command));
      const resolved = await Promise.all(
        listed.map((lens) => connection.sendRequest('codeLens/resolve', lens)),
      );
      return resolved.map(({ command }) => command);
    }
    const permissions = {
      deny: ['Bash(touch *)', 'Read(x)'],
      allow: ['Bash(mkdir *)', 'Bash(rmdir *)'],
    };
    const commands = await lenses(SETTINGS, JSON.stringify({ permissions }));
    assert.deepEqual(
      commands.map(({ title }) => title),
      [
        'Would have denied 2 of 4 recorded calls',
        'Would have denied 0 of 4 recorded calls',
        'Would have allowed 1 of 4 recorded calls',
        'Would have allowed 1 of 4 recorded calls',
      ],
    );
    const [
      {
        command,
        arguments: [{ rule, calls }],
      },
    ] = commands;
    assert.deepEqual([command, rule], ['oxagen.showRuleCalls', 'Bash(touch *)']);
    assert.deepEqual(
      calls.map(({ subject }) => subject),
      ['env touch c', 'touch a && mkdir b'],
    );
    assert.deepEqual(Object.keys(calls[0]), ['conversationId', 'time', 'verb', 'subject']);

    const guards = await lenses('.oxagen/rules/g.md', markdown('guard-deny-path: gen/**, lib/**'));
    assert.deepEqual(
      guards.map(({ arguments: [list] }) => list.calls.length),
      [1, 0],
    );
  });
});

describe('oxagen validate', () => {
  it('covers nested folders and ignored local files, but not ignored folders', async () => {
    const place = await world({
      files: {
        '.gitignore': '*.local.json\nbuild/\n.claude/\n',
        [SETTINGS]: { model: 'sonet' },
        [`api/${LOCAL}`]: '{\n  "effort": 3 }',
        'web/.claude/agents/a.md': markdown('tools: Reed'),
        'web/docs/AGENTS.md': '@./gone.md',
        [`build/${SETTINGS}`]: '{',
        [`node_modules/x/${SETTINGS}`]: '{',
      },
    });
    symlinkSync('AGENTS.md', join(place.root, 'web/docs/CLAUDE.md'));
    const { code, stdout } = await place.run(['validate', '--json']);
    const { files, problems } = JSON.parse(stdout);
    assert.deepEqual([code, files], [1, 5]);
    assert.deepEqual(
      problems.map(({ message: _message, ...rest }) => Object.values(rest).join(' ')),
      [
        `${SETTINGS} 2 13 warning unknown-model`,
        `api/${LOCAL} 2 13 error invalid-value`,
        'web/.claude/agents/a.md 2 8 warning unknown-tool',
        'web/docs/AGENTS.md 1 2 warning missing-include',
      ],
    );
  });

  it('checks the settings of one scope, and fails only for errors', async () => {
    const place = await world({ files: { [SETTINGS]: { model: 'sonet' }, [LOCAL]: '{' } });
    const project = await place.run(['settings', 'validate', '--scope', 'project']);
    assert.equal(project.code, 0);
    assert.match(
      project.stdout,
      /^.oxagen\/settings.json:2:13: warning: .*\n1 file checked: 0 errors, 1 warning.\n$/,
    );
    assert.equal((await place.run(['settings', 'validate'])).code, 1);
  });
});

describe('oxagen lsp', () => {
  it('serves an editor on stdio, and ends when told to', async () => {
    const { root, environment: env } = await world();
    const child = spawn(process.execPath, [COMMAND, 'lsp'], { cwd: root, env });
    const connection = createMessageConnection(child.stdout, child.stdin);
    afterTest(() => child.kill('SIGKILL'));
    const published = new Promise((resolve) =>
      connection.onNotification('textDocument/publishDiagnostics', resolve),
    );
    connection.listen();
    const rootUri = pathToFileURL(root).href;
    await connection.sendRequest('initialize', { processId: null, rootUri, capabilities: {} });
    const textDocument = {
      uri: `${rootUri}/${SETTINGS}`,
      languageId: 'json',
      version: 3,
      text: '{"modle":1}',
    };
    await connection.sendNotification('textDocument/didOpen', { textDocument });
    assert.deepEqual(codes(await published), ['unknown-key']);
    await connection.sendRequest('shutdown');
    await connection.sendNotification('exit');
    assert.deepEqual(await once(child, 'exit'), [0, null]);
  });
});
