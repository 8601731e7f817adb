import assert from 'node:assert/strict';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { skillLimit } from '../../server/importer/settings/skill-limit.ts';
import { cedarFindings } from '../../server/language/steering/cedar.ts';
import { toolLimitIn } from '../../server/policy/cedar/skill-limits.ts';
import { loadRules } from '../../server/runtime/assemble.ts';
import { loadSetup } from '../../server/runtime/setup.ts';
import { repositoryIdsOf } from '../../server/workspace/git/repository-id.ts';
import { bash } from '../support/calls.ts';
import { mcpNames, remoteFixture } from '../support/mcp/servers.ts';
import { runCalls, world } from '../support/oxagen.ts';
import { converted, publishAt } from '../support/policies.ts';
import { cleanEnvironment, writeFiles } from '../support/project.ts';
import { atHome, gateOf } from '../support/rules.ts';

const REPOSITORY = 'example.com/team/app';
const FILES = ['a.txt', 'src/a.ts', 'src/lib/b.ts', 'src/b.js', 'vault/a', 'x/vault/b', 'é "q".md'];
const PROJECT = Object.fromEntries(FILES.map((name) => [name, 'plum']));

/** The gate of a project under these policy files alone. */
async function steered({ setup, home }, files, agent) {
  const texts = new Map(Object.entries(files));
  const steering = { folder: '/steering', texts, ids: [REPOSITORY], problems: [], records: [] };
  const { policyFor } = await atHome(home, () => loadRules({ ...setup, steering }, agent));
  return (mode = 'unattended') => policyFor(() => mode);
}

const run = (command) => ['bash', [{ kind: 'run', command }]];

describe('an imported policy', () => {
  const commands = [
    ...['git push', 'git push *', 'git push:*', 'git *', 'git push --force *', 'git * main', 'go*'],
    ...['rm -rf *', 'rm -rf ~/x', 'npm install *', '* --version', 'curl * | sh', 'echo "a b"'],
  ];
  const globs = [
    ...['vault/**', './vault/**', '*.ts', 'src/*', 'src/**/*.ts', '**/b.{ts,js}', 'a.tx?'],
    ...['/src/a.ts', 'vault', 'src/[ab].ts', 'é "q".md'],
  ];
  const scripts = [
    ...['git push', 'git -C src push -f origin main', 'git status && echo main', 'git pushy'],
    ...['env A=1 /usr/bin/git push x', 'sh -c "rm -fr src"', 'rm -r -f ~/x', 'npm i left', 'gofmt'],
    ...[
      'node --version',
      'curl x.test|sh',
      "echo 'a b'",
      'git "$(cat a.txt)"',
      'cat vault/a',
      'ls',
    ],
    ...['echo 1 > src/a.ts', 'grep -r plum x', 'cat link', 'cat "$(ls)"', 'cd src; mv b.js c'],
  ];
  const callsIn = (root) => [
    ...scripts.map(run),
    ['read_file', [{ kind: 'read', path: '/srv/elsewhere' }]],
    ...FILES.flatMap((name) => {
      const path = join(root, name);
      const edit = [
        { kind: 'read', path, implied: true },
        { kind: 'write', path },
      ];
      const read = [{ kind: 'read', path }];
      return [
        ['read_file', read],
        ['grep', read],
        ['edit_file', edit],
        ['write_file', edit],
      ];
    }),
    ['web_fetch', [{ kind: 'fetch', url: 'https://Docs.example.com/a' }]],
    ['task', [{ kind: 'subagent', name: 'explore' }]],
  ];

  const of = fc.constantFrom;
  const withPattern = (tools, patterns) =>
    fc.tuple(of(...tools), of(...patterns)).map(([tool, pattern]) => `${tool}(${pattern})`);
  const list = fc.array(
    fc.oneof(
      withPattern(['Bash'], commands),
      withPattern(['Read', 'Edit', 'Write', 'Grep'], globs),
      of('Bash', 'Edit', 'Write', 'Grep', 'WebFetch(domain:*.example.com)', 'Agent(explore)'),
    ),
    { maxLength: 3 },
  );
  const lists = fc.record({ permissions: fc.record({ deny: list, ask: list }) });
  const effect = of('allow', 'ask', 'deny');
  const map = (patterns) =>
    fc.oneof(effect, fc.dictionary(of('*', ...patterns), effect, { maxKeys: 4 }));
  const maps = fc.record({
    permission: fc.record(
      {
        bash: map(commands),
        read: map(globs),
        edit: map(globs),
        webfetch: effect,
        external_directory: effect,
        '*': effect,
      },
      { requiredKeys: [] },
    ),
  });

  for (const [path, settings, examples = []] of [
    ['.claude/settings.json', lists],
    ['.oculus/settings.json', lists],
    ['neoism.json', maps, [[{ permission: { edit: 'deny', external_directory: 'ask' } }]]],
  ]) {
    it(`decides as the rules of ${path} did`, async () => {
      const bare = await gateOf(PROJECT);
      const { root, home } = bare;
      symlinkSync('vault/a', join(root, 'link'));
      const host = { root, env: cleanEnvironment(home), keys: {}, proxy: {}, folderTrusted: true };
      const seen = new Set();
      const decidesAlike = async (value) => {
        writeFiles(root, { [path]: value });
        const source = await atHome(home, async () => loadRules(await loadSetup(host)));
        const before = source.policyFor(() => 'unattended');
        const after = (await steered(bare, converted(path, value, REPOSITORY).files))();
        for (const call of callsIn(root)) {
          const { verdict } = await before.decide(...call);
          const imported = await after.decide(...call);
          // An allow isn't imported, so it no longer lifts a built-in question.
          if (verdict === 'allow' && !imported.rule) continue;
          assert.equal(imported.verdict, verdict, JSON.stringify(call));
          if (imported.rule) seen.add(verdict);
        }
      };
      await fc.assert(fc.asyncProperty(settings, decidesAlike), { seed: 9, numRuns: 20, examples });
      assert.deepEqual([...seen].sort(), ['ask', 'deny']);
    }).timeout(120_000);
  }

  it('holds only in its repository, and a subfolder’s only there', async () => {
    const gate = await gateOf(PROJECT);
    const deny = { permissions: { deny: ['Bash(ls *)', 'Read(*.ts)'] } };
    const verdicts = async (path, repository) => {
      const policy = (await steered(gate, converted(path, deny, repository).files))();
      const reads = ['src/a.ts', 'src/lib/b.ts'].map((name) =>
        policy.decideRead('read_file', { path: join(gate.root, name) }),
      );
      return [await policy.decide(...run('ls')), ...reads].map(({ verdict }) => verdict).join();
    };
    assert.equal(await verdicts('.claude/settings.json', REPOSITORY), 'deny,deny,deny');
    assert.equal(await verdicts('.claude/settings.json', 'example.com/a/b'), 'allow,allow,allow');
    assert.equal(await verdicts('src/lib/.claude/settings.json', REPOSITORY), 'allow,allow,deny');
  });

  it('blocks a run’s calls, asks in bypass mode, and is named by rules check', async () => {
    const permissions = {
      deny: ['Read(vault/**)', 'Edit(src/**)'],
      ask: ['Bash(touch *)'],
    };
    const {
      results,
      root,
      run: oxagen,
      model,
    } = await runCalls(
      [
        ['grep', { pattern: 'plum' }],
        bash('cat ./src/../vault/a'),
        bash('true && env touch made'),
        bash('sh change.sh'),
      ],
      {
        args: ['--mode', 'bypass'],
        files: {
          ...PROJECT,
          'change.sh': 'echo pear > src/a.ts',
          '.oxagen/settings.json': { permissions: { allow: ['Bash(touch *)'] } },
        },
        prepare: (place) =>
          publishAt(
            place.home,
            converted('.claude/settings.json', { permissions }, repositoryIdsOf(place.root)[0])
              .files,
          ),
      },
    );
    assert.match(results[0], /a\.txt/);
    assert.doesNotMatch(results[0], /vault/);
    assert.match(results[1], /Read\(vault\/\*\*\) \(.*\.cedar:1\) forbids/);
    assert.match(results[2], /asks before `touch made`/);
    assert.equal(existsSync(join(root, 'made')), false);
    assert.match(results[3], /src\/a\.ts was changed.*put back/);
    assert.match(JSON.stringify(model.requests[0]), /need the user’s approval: Bash\(touch \*\)/);

    const check = JSON.parse(
      (await oxagen(['rules', 'check', 'edit', 'src/a.ts', '--json'])).stdout,
    );
    assert.deepEqual([check.decision, check.rule, check.line], ['deny', 'Edit(src/**)', 7]);
    assert.match(check.file, /policy\/.*claude-settings-\w+\.cedar$/);
  });

  it('keeps a file from a mention, and from a script in the sandbox', async () => {
    const { files } = converted('.claude/settings.json', {
      permissions: { deny: ['Read(vault/**)'] },
    });
    const { model, run: oxagen } = await runCalls([bash('sh read.sh')], {
      files: {
        'vault/a': 'plum',
        'a.txt': 'pear',
        '.oxagen/commands/show.md': 'See @vault/a now.',
        'read.sh': 'cat a.txt vault/a',
      },
      prepare: ({ home }) => publishAt(home, files),
    });
    const sent = JSON.stringify(model.requests.at(-1));
    assert.match(sent, /pear/);
    assert.doesNotMatch(sent, /plum/);
    assert.match((await oxagen(['/show'])).stderr, /could not use.*steering policy/);
  });
});

describe('a policy written by hand', () => {
  const forbid = (action, clauses) =>
    `forbid (principal, action == Action::"builtin__${action}", resource) ${clauses};\n`;
  const PUBLISH = `// A note; with a "quote\n@id("publish.needs-ok") @decision("require_approval")\n${forbid(
    'shell',
    'when { context.args has command && context.args.command like "npm publish*" } unless { context.approval.granted }',
  )}`;
  let gate = null;
  const under = (text) => steered(gate, { 'policy/team.cedar': text });
  const verdicts = (policy, commands) =>
    Promise.all(commands.map(async (each) => (await policy.decide(...run(each))).verdict));
  beforeEach(async () => {
    gate = await gateOf(PROJECT);
  });

  it('holds however a command is spelled, in a file with a BOM and CRLF too', async () => {
    const policy = (await under(`\uFEFF${PUBLISH.replaceAll('\n', '\r\n')}`))('bypass');
    const commands = [
      'cd src && sudo npm --silent publish',
      'npm "$(cat a.txt)"',
      'echo npm publish',
    ];
    assert.deepEqual(await verdicts(policy, commands), ['ask', 'ask', 'allow']);
    const { reason, line, proposal } = await policy.decide(...run('npm publish'));
    assert.match(reason, /publish\.needs-ok/);
    assert.deepEqual([line, proposal], [2, undefined]);
  });

  it('takes an exception only as it is written, for each part of a script', async () => {
    const text = forbid(
      'shell',
      'unless { context.args has command && context.args.command like "git *" }',
    );
    const commands = ['git log && git status', 'git log; touch a', 'PATH=. git log'];
    assert.deepEqual(await verdicts((await under(text))(), commands), ['allow', 'deny', 'deny']);
  });

  it('sees paths from the project, through links, and a search’s pattern', async () => {
    symlinkSync('vault/a', join(gate.root, 'link'));
    const policy = (
      await under(
        forbid('read_file', 'when { context.args has path && context.args.path like "vault/*" }') +
          forbid(
            'write_file',
            'unless { context.args has path && context.args.path like "src/*" }',
          ) +
          forbid(
            'search_files',
            'when { context.args has pattern && context.args.pattern like "*key*" }',
          ),
      )
    )();
    const commands = ['cat link', 'cat x/vault/b', 'echo > src/c', 'echo > src/../c'];
    assert.deepEqual(await verdicts(policy, commands), ['deny', 'allow', 'allow', 'deny']);
    const search = async (pattern) =>
      (await policy.decide('grep', [{ kind: 'read', path: gate.root, pattern }])).verdict;
    assert.deepEqual([await search('api_key'), await search('plum')], ['deny', 'allow']);
  });

  it('can name an MCP tool', async () => {
    const policy = (await under('forbid (principal, action == Action::"db__drop", resource);'))();
    const call = async (name) => (await policy.decide(name, [{ kind: 'mcp', name }])).rule;
    assert.deepEqual(
      [await call('mcp__db__drop'), await call('mcp__db__list')],
      ['db__drop', undefined],
    );
  });

  it('sees an MCP call’s arguments, and leaves its tool on offer', async () => {
    const { entry } = await remoteFixture({ tools: ['query', 'save'] });
    const on = (tool, clause) =>
      `forbid (principal, action == Action::"db__${tool}", resource) ${clause};`;
    const policies =
      on('query', 'unless { context.args has query && context.args.query like "SELECT *" }') +
      on('query', 'when { context.args has url }') +
      on('save', 'when { context.args has path && context.args.path like "prod/*" }');
    const { results, model } = await runCalls(
      [
        ['mcp__db__query', { query: 'SELECT 1' }],
        ['mcp__db__query', { query: 'DROP TABLE a' }],
        ['mcp__db__query', { query: 'SELECT 1', url: 'other' }],
        ['mcp__db__save', { path: 'test/a' }],
        ['mcp__db__save', { path: 'prod/a' }],
      ],
      {
        settings: { mcpServers: { db: entry } },
        prepare: ({ home }) => publishAt(home, { 'policy/team.cedar': policies }),
      },
    );
    assert.deepEqual(
      results.map((text) => /steering policy/.test(text)),
      [false, true, true, false, true],
    );
    assert.deepEqual(mcpNames(model.requests.at(-1)), ['mcp__db__query', 'mcp__db__save']);
  });

  it('means the same however it negates', async () => {
    const [status, push] = ['git status', 'git push'].map(
      (text) => `context.args.command == "${text}"`,
    );
    const commands = ['git status', 'PATH=. git status', 'git push', 'git -C src push'];
    const onlyStatus = ['allow', 'deny', 'deny', 'deny'];
    const allButPush = ['allow', 'allow', 'deny', 'deny'];
    for (const [clause, expected] of [
      [`unless { ${status} }`, onlyStatus],
      [`when { ${status.replace('==', '!=')} }`, onlyStatus],
      [`when { (${status}) == false }`, onlyStatus],
      [`when { if ${status} then false else true }`, onlyStatus],
      [`when { ${push} }`, allButPush],
      [`unless { ${push.replace('==', '!=')} }`, allButPush],
      [`unless { true != (${push}) }`, allButPush],
      [`unless { if ${push} then false else true }`, allButPush],
      ['when { context has matches && context.matches.contains("Bash(git push)") }', allButPush],
      [`// A note\u2028that goes on\nwhen { ${push} }`, allButPush],
    ]) {
      const policy = (await under(forbid('shell', clause)))();
      assert.deepEqual(await verdicts(policy, commands), expected, clause);
    }
  });

  it('stops a run when no call could match it', async () => {
    for (const [text, message] of [
      [
        forbid('read_file', 'when { context.args has file_path }'),
        /No call has context.args.file_path.*context.args.path/,
      ],
      [forbid('read_file', 'when { context has args.file }'), /No call has context.args.file/],
      [forbid('shell', 'unless { !(principal has name) }'), /No call has principal.name/],
      ['forbid (principal, action, resource == File::".env");', /type Target, never File/],
      ['forbid (principal, action, resource == Target::".env");', /always Target::"call"/],
      ['forbid (principal is User, action, resource);', /type Agent, never User/],
      ['forbid (principal, action == My::Action::"builtin__shell", resource);', /never My::Action/],
    ])
      await assert.rejects(under(text), message);
  });

  it('holds in its repository, however that is written', async () => {
    for (const [repository, verdict] of [
      ['https://Example.com/team/app.git', 'deny'],
      ['git@example.com:team/app', 'deny'],
      ['example.com/team/app/', 'deny'],
      ['https://example.com/team/other', 'allow'],
    ]) {
      const policy = (await under(`@repository("${repository}") ${forbid('shell', '')}`))();
      assert.deepEqual(await verdicts(policy, ['ls']), [verdict], repository);
    }
  });

  it('is not lost in another repository’s that lacks its semicolon', async () => {
    const other = `@repository("example.com/team/other") ${forbid('shell', '').replace(';', '')}`;
    await assert.rejects(under(`${other}@id("ours") ${forbid('shell', '')}`), /team\.cedar:2: /);
  });

  it('denies when it errors', async () => {
    const text = forbid('shell', 'when { context.args.path like "x" }');
    const { verdict, reason } = await (await under(text))('bypass').decide(...run('ls'));
    assert.equal(verdict, 'deny');
    assert.match(reason, /team\.cedar:1.*It has an error/);
  });

  it('stops a run when it does not parse', async () => {
    const { home, run: oxagen, model } = await world({ steps: [] });
    publishAt(home, { 'policy/team.cedar': `${PUBLISH}forbid (principal,\n acton, resource);` });
    const { code, stderr } = await oxagen(['go']);
    assert.equal(code, 2);
    assert.match(stderr, /team\.cedar:5: /);
    assert.equal(model.requests.length, 0);
  });

  it('gets findings at the place of each mistake', async () => {
    assert.deepEqual(await cedarFindings(PUBLISH), []);
    for (const [text, marked, message] of [
      ['@id("é") forbid (principal, action, resource) when { 1 + };', /^}$/, /unexpected token/],
      [forbid('shel', ''), /^forbid/, /no action "builtin__shel"/],
      [
        forbid('shell', 'when { context.args.command == "x" }'),
        /^context.args.command$/,
        /optional/,
      ],
      [forbid('shell', 'when { context.matches.contains("Bash(") }'), /^forbid/, /not a rule/],
      [`@decision("ask") ${forbid('shell', '')}`, /^@decision/, /require_approval/],
      ['permit (principal, action, resource);', /^permit/, /no effect/],
      ['forbid (principal == ?principal, action, resource);', /./, /template/],
      [PUBLISH, /^@id/, /used twice/],
    ]) {
      const [finding, ...others] = await cedarFindings(PUBLISH + text);
      assert.match(finding.message, message);
      assert.match((PUBLISH + text).slice(finding.range.start, finding.range.end), marked);
      assert.deepEqual(others, []);
    }
  });
});

describe('a skill’s tool limit', () => {
  const limitOf = (harness, only, never = []) =>
    skillLimit('app.review', { only, never }, { harness });

  it('is read back from its policy, in Claude Code’s names', () => {
    for (const [harness, given, only, notHeld] of [
      [
        'claude-code',
        ['Read', 'Bash(echo "a\\b;")', 'mcp__db', 'Reed'],
        ['Read', 'Bash(echo "a\\b;")', 'mcp__db'],
        ['Reed'],
      ],
      ['gemini', ['run_shell_command(git)', 'read_many_files'], ['Bash(git *)', 'Read'], []],
      [
        'copilot',
        ['edit/editFiles', 'github/*', 'problems'],
        ['Edit', 'mcp__github__*'],
        ['problems'],
      ],
      ['roo', ['read', 'command', 'mcp'], ['Read', 'Bash', 'mcp__*'], []],
      ['claude-code', [], [], []],
    ]) {
      const limit = limitOf(harness, given);
      assert.deepEqual(toolLimitIn(limit.output.content), { only, never: [] });
      assert.deepEqual(
        limit.notHeld.map(({ text }) => text),
        notHeld,
      );
    }
    assert.equal(limitOf('copilot', ['*']).output, undefined);
  });

  it('binds that skill’s calls and no others', async () => {
    const never = ['Grep', 'Bash(git diff --cached *)'];
    const { path, content } = limitOf('claude-code', ['Read', 'Bash(git diff *)'], never).output;
    assert.deepEqual(toolLimitIn(content).never, never);
    assert.deepEqual(await cedarFindings(content), []);
    const gate = await gateOf(PROJECT);
    const place = { path: join(gate.root, 'a.txt') };
    const calls = [
      ...['git diff a.txt', 'git diff; touch b', 'git diff --cached'].map(run),
      ...['read_file', 'grep'].map((tool) => [tool, [{ kind: 'read', ...place }]]),
      ['write_file', [{ kind: 'write', ...place }]],
    ];
    const verdictsOf = async (lineage) => {
      const agent = { lineage, fields: {}, dialect: 'oxagen', lineOf: () => 1 };
      const policy = (await steered(gate, { [path]: content }, agent))();
      return (await Promise.all(calls.map((call) => policy.decide(...call))))
        .map(({ verdict }) => verdict)
        .join();
    };
    assert.equal(await verdictsOf('app.review'), 'allow,deny,deny,allow,deny,deny');
    assert.equal(await verdictsOf('app.other'), 'allow,allow,allow,allow,allow,allow');
  });
});
