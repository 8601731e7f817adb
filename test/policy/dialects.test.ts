import assert from 'node:assert/strict';
import { startServer } from '../support/language-client.ts';
import { runCalls, world } from '../support/oxagen.ts';
import { call } from '../support/project.ts';
import { gateOf, permissions } from '../support/rules.ts';

const verdicts = async (gate, commands, mode = 'ask') =>
  (await Promise.all(commands.map((command) => gate.run(command, mode))))
    .map(({ verdict }) => verdict)
    .join(' ');
const neoism = (agent) => ({ '.neoism/config.json': { agent } });
const rule = (frontmatter, text = 'Ask the release owner.') =>
  `---\n${frontmatter}\n---\n${text}\n`;

describe('rules of each dialect', () => {
  it('let a deny win from any scope and any tool’s file', async () => {
    const homeFiles = {
      '.claude/settings.json': { permissions: { deny: ['Bash(a:*)'], allow: ['Bash(e)'] } },
      '.oculus/settings.json': {
        disallowedTools: ['Bash(b *)'],
        permissions: { deny: [{ tool: 'Bash', content: 'c*' }] },
      },
    };
    const files = {
      '.oxagen/settings.local.json': {
        permissions: { allow: ['Bash(a)', 'Bash(b)', 'Bash(c)', 'Bash(d)'] },
      },
    };
    assert.equal(
      await verdicts(await gateOf(files, { homeFiles }), [...'abcde']),
      'deny deny deny allow ask',
    );
  });

  it('take the last match of a Neoism map, merged over the global one', async () => {
    const homeFiles = {
      '.config/neoism/config.json': {
        agent: { permission: { bash: { '*': 'deny', 'npm *': 'allow' } } },
      },
    };
    const gate = await gateOf(
      neoism({ permission: { bash: { 'npm publish*': 'ask', 'make*': 'allow' }, '*': 'allow' } }),
      { homeFiles },
    );
    assert.equal(
      await verdicts(gate, ['npm test', 'npm publish', 'make', 'ls', 'npm test && ls']),
      'allow ask allow deny deny',
    );
    assert.equal((await gate.check('edit', 'f')).verdict, 'allow');
  });

  it('rank a catch-all ask below an allow, and let bypass lift asks but not denies', async () => {
    const files = {
      ...neoism({
        permission: { bash: 'ask', edit: { 'keep/*': 'deny' } },
        dangerouslySkipPermissions: true,
      }),
      ...permissions({ allow: ['Bash(git status)'] }),
    };
    const gate = await gateOf(files);
    assert.equal(await verdicts(gate, ['git status', 'ls'], 'unattended'), 'allow ask');
    assert.equal((await gate.check('bash', 'make')).verdict, 'allow');
    assert.equal((await gate.check('edit', 'keep/deep/f')).verdict, 'deny');
  });

  it('wait for trust to widen, and narrow at once', async () => {
    const homeFiles = {
      '.config/neoism/config.json': { agent: { permission: { bash: { 'c*': 'deny' } } } },
    };
    const files = {
      ...permissions({ allow: ['Bash(a)'], deny: ['Bash(b)'], defaultMode: 'bypassPermissions' }),
      ...neoism({ permission: { bash: { 'c*': 'allow', d: 'deny' } } }),
    };
    const gate = await gateOf(files, { homeFiles, folderTrusted: false });
    assert.equal(await verdicts(gate, [...'abcd'], gate.setup.defaultMode), 'ask deny deny deny');
  });

  it('let only allow rules pass under defaultMode deny', async () => {
    const gate = await gateOf(
      permissions({ defaultMode: 'deny', allow: ['Bash(make *)', 'Edit(src/**)'] }),
    );
    assert.equal(await verdicts(gate, ['make all', 'ls'], gate.setup.defaultMode), 'allow deny');
    assert.equal((await gate.check('edit', 'src/a')).verdict, 'allow');
    assert.equal((await gate.check('read', 'src/a')).verdict, 'deny');
  });

  it('stop a run rather than drop a deny that can’t be read', async () => {
    await assert.rejects(
      gateOf(permissions({ deny: ['Bash(rm *'] })),
      /settings.json:4: "Bash\(rm \*" is not a rule/,
    );
    await assert.rejects(
      gateOf({ '.oxagen/rules/a.md': rule('guard-deny-comand: x') }),
      /a.md:2: .*guard-deny-command/,
    );
  });

  it('remove a tool that Neoism’s switches turn off', async () => {
    const { model } = await runCalls([], {
      files: neoism({ tools: { bash: false, write: false } }),
    });
    assert.deepEqual(model.requests[0].tools, [
      'read_file',
      'list_dir',
      'glob',
      'grep',
      'edit_file',
      'web_fetch',
      'todo',
      'propose_memory',
      'task',
    ]);
  });
});

describe('rule guards', () => {
  it('tell the model, block, and quote the rule', async () => {
    const files = {
      '.oxagen/rules/no-publish.md': rule('guard-tool: Bash\nguard-deny-command: touch pub*'),
    };
    const { results, model } = await runCalls([['bash', { command: 'env touch published' }]], {
      files,
    });
    assert.match(model.requests[0].body.system[0].text, /Ask the release owner/);
    assert.match(results[0], /rules\/no-publish.md:3.*"no-publish": Ask the release owner/);
  });

  it('keep both globs, and cover writing with editing', async () => {
    const gate = await gateOf({
      '.claude/rules/a.md': rule(
        'guard-tool: Edit\nguard-deny-path: *.lock\nguard-deny-command: yarn*',
      ),
    });
    assert.equal(
      await verdicts(gate, ['yarn add x', 'rm a/b.lock', 'cat b.lock']),
      'deny deny allow',
    );
    assert.equal((await gate.check('write', 'b.lock')).verdict, 'deny');
  });

  it('of the user’s can’t be switched off by a project', async () => {
    const homeFiles = { '.config/oxagen/rules/a.md': rule('guard-deny-command: deploy*') };
    const gate = await gateOf({ '.oxagen/rules/a.md': 'Anything goes.' }, { homeFiles });
    assert.equal(await verdicts(gate, ['deploy'], 'bypass'), 'deny');
  });

  it('are explained by `oxagen rules check`', async () => {
    const { run } = await world({
      files: { '.oxagen/rules/a.md': rule('guard-deny-command: git push*') },
    });
    const { reason: _reason, ...answer } = JSON.parse(
      (await run(['rules', 'check', 'bash', 'git -C . push', '--json'])).stdout,
    );
    assert.deepEqual(answer, {
      decision: 'deny',
      rule: 'Bash(git push*)',
      file: '.oxagen/rules/a.md',
      line: 2,
    });
    assert.match((await run(['rules', 'check', 'edit', 'f'])).stdout, /^ask: /);
  });
});

describe('remembered approvals', () => {
  for (const remember of ['conversation', 'always']) {
    it(`keep the edited rule for ${remember}`, async () => {
      const touch = (name) => call('bash', { command: `touch ${name}` });
      const place = await world({
        steps: [touch('a1'), touch('a2'), { text: 'Done.' }, touch('a3'), { text: 'Done.' }],
      });
      const server = await startServer(place, { folderTrusted: true });
      await server.ask('send', { text: 'go' });
      const { callId, rules } = await server.next('approval');
      assert.deepEqual(rules, ['Bash(touch a1)']);
      await server.ask('answer', { callId, allow: true, remember, rules: ['Bash(touch a*)'] });
      await server.next('end');

      await server.ask('send', { text: 'again', conversationId: 'other' });
      if (remember === 'conversation') return assert.ok(await server.next('approval', 2));
      await server.next('end', 2);
      assert.deepEqual(JSON.parse(place.read('.oxagen/settings.local.json')).permissions.allow, [
        'Bash(touch a*)',
      ]);
      assert.equal(place.read('.oxagen/.gitignore'), 'settings.local.json\n');
    });
  }
});
