import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { LOCAL, markdown, SETTINGS, workspace } from './support.ts';

const CLAUDE = '.claude/settings.json';
const NEOISM = '.neoism/config.json';
const AGENT = '.oxagen/agents/a.md';
const GUARD = '.oxagen/rules/g.md';
const rules = (permissions) => ({ permissions });
const hook = (command, matcher = 'Bash') => ({
  hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command }] }] },
});

/** Each case is a title, files, and the problems of the first file. */
function cases(list) {
  for (const [title, files, expected] of list) {
    it(title, async () => {
      assert.deepEqual(await workspace(files).problems(Object.keys(files)[0]), expected);
    });
  }
}

describe('names in configuration', () => {
  cases([
    [
      'a tool in a comma list',
      { [AGENT]: markdown('tools: Read, Rea, Bash(git log, x), WebSearch') },
      ['warning unknown-tool Rea'],
    ],
    [
      'a tool in a list',
      { [AGENT]: markdown('tools:', '  - Read', '  - Grpe') },
      ['warning unknown-tool Grpe'],
    ],
    [
      'a tool in a map',
      { [AGENT]: markdown('tools:', '  wirte: false') },
      ['warning unknown-tool wirte'],
    ],
    [
      'a tool in a permission map',
      { [NEOISM]: { agent: { permission: { bsh: 'deny', '*': 'ask' } } } },
      ['warning unknown-tool bsh'],
    ],
    ['a tool in a matcher', { [CLAUDE]: hook('true', 'Edit|Wrte') }, ['warning unknown-tool Wrte']],
    ['a matcher that is an expression', { [CLAUDE]: hook('true', 'Note.*') }, []],
    ['an agent', { [SETTINGS]: { defaultAgent: 'plna' } }, ['warning unknown-agent plna']],
    [
      'an agent of the same file',
      { [SETTINGS]: { defaultAgent: 'x', agents: { x: { prompt: 'p' } }, effort: 1 } },
      ['error invalid-value 1'],
    ],
    [
      'an agent of Claude Code that we have too',
      { '.claude/commands/c.md': markdown('agent: Explore') },
      [],
    ],
    [
      'an agent of Claude Code',
      {
        '.claude/commands/d.md': markdown('agent: statusline-setup'),
      },
      ['info no-effect statusline-setup'],
    ],
    [
      'a model',
      { [SETTINGS]: { model: 'sonet', workerModel: 'antropic/claude-opus-5.5' } },
      ['warning unknown-model sonet', 'warning unknown-model antropic/claude-opus-5.5'],
    ],
    [
      'a model of a gateway or a provider',
      {
        [SETTINGS]: {
          model: 'mistral/large',
          workerModel: 'tiny',
          providers: { own: { baseUrl: 'http://localhost', models: ['tiny'] } },
        },
      },
      [],
    ],
    ['a model with spaces around it', { [SETTINGS]: { model: ' sonnet ' } }, []],
    [
      'no-break spaces',
      { [AGENT]: markdown('maxSteps:\u00A012', 'tools:', '\u00A0-\u00A0Reed') },
      ['warning unknown-tool Reed'],
    ],
    ['an inherited model', { [AGENT]: markdown('model: inherit') }, []],
    [
      'values that only Claude Code knows',
      { [CLAUDE]: { model: 'opusplan', permissions: { defaultMode: 'delegate' } } },
      ['info no-effect opusplan', 'info no-effect delegate'],
    ],
    [
      'a variant that is no effort',
      { [NEOISM]: { agent: { variant: 'thinking' } } },
      ['info no-effect thinking'],
    ],
    [
      'a variable with a wrong value',
      { [SETTINGS]: { env: { OXAGEN_MAX_STEPS: 'many' } } },
      ['warning invalid-variable "many"'],
    ],
    [
      'a shadowed definition',
      { '.claude/agents/b.md': markdown('name: a'), [AGENT]: markdown('description: d') },
      ['warning shadowed-definition a'],
    ],
    [
      'the definition that wins',
      { [AGENT]: markdown('description: d'), '.claude/agents/b.md': markdown('name: a') },
      [],
    ],
    [
      'a command under a skill',
      { '.oxagen/commands/s.md': 'Do it.\nNow.', '.oxagen/skills/s/SKILL.md': 'Other.' },
      ['warning shadowed-definition Do it.'],
    ],
    [
      'a missing script',
      { [SETTINGS]: hook('sh ./there.sh && sh ./gone.sh'), 'there.sh': '' },
      ['warning missing-script ./gone.sh'],
    ],
    [
      'a missing instruction file',
      { [SETTINGS]: { instructions: ['docs/*.md', 'none/*.md', 'gone.md'] }, 'docs/a.md': 'a' },
      ['warning missing-instructions none/*.md', 'warning missing-instructions gone.md'],
    ],
    [
      'a missing include',
      {
        'AGENTS.md': 'See @a.md, @./gone.md, @types/node and `@b.md`.\n<!-- @c.md -->\n',
        'a.md': 'a',
      },
      ['warning missing-include ./gone.md'],
    ],
    ['instructions over the limit', { 'AGENTS.md': 'x'.repeat(300_000) }, ['warning over-limit ']],
  ]);

  it('reports a fallback cycle once, across files and spellings', async () => {
    const { messages } = workspace({
      [SETTINGS]: { fallback_models: { opus: ['haiku', 'sonnet'], sonnet: ['openai/x'] } },
      '.oculus/settings.json': { fallback_models: { 'openai/x': ['claude-opus-5-5'] } },
    });
    const circles = (await messages(SETTINGS)).filter((message) => message.includes('circle'));
    assert.equal(circles.length, 1);
    assert.match(circles[0], /opus-5.5 → \S+sonnet-5.5 → openai\/x → \S+opus-5.5/);
  });

  for (const [name, text, code, fixed] of [
    [AGENT, markdown('tools: [Read, Bahs]'), 'unknown-tool', markdown('tools: [Read, Bash]')],
    [SETTINGS, '{"model":"claude-sonet-5.5"}', 'unknown-model', '{"model":"claude-sonnet-5.5"}'],
    [
      SETTINGS,
      '{"permissions":{"deny":["git push"]}}',
      'not-a-rule',
      '{"permissions":{"deny":["Bash(git push)"]}}',
    ],
    [
      SETTINGS,
      '{"permissions":{"ask":["WebFetch(a.test)"]}}',
      'never-matches',
      '{"permissions":{"ask":["WebFetch(domain:a.test)"]}}',
    ],
  ]) {
    it(`fixes ${code}`, async () => {
      const place = workspace({ [name]: text });
      await place.fix(name, code);
      assert.equal(place.read(name), fixed);
      assert.deepEqual(await place.problems(name), []);
    });
  }
});

describe('a wrong value that Claude Code overlooks', () => {
  it('is left out, and the rest of the file holds', async () => {
    const name = '.claude/agents/a.md';
    const { problems, subject } = workspace({
      [name]: markdown('mode: acceptEdits', 'steps: [a]', 'tools: Read'),
    });
    assert.deepEqual(await problems(name), [
      'warning invalid-value acceptEdits',
      'warning invalid-value [a]',
    ]);
    assert.deepEqual((await subject(name)).definition.fields, { tools: 'Read' });
  });

  cases([
    [
      'in a server’s entry',
      { '.mcp.json': { mcpServers: { s: { url: 'http://localhost', auth: 1 } } } },
      ['warning invalid-value 1'],
    ],
    [
      'is still an error in a restriction',
      { [CLAUDE]: rules({ deny: 'Bash' }) },
      ['error invalid-value "Bash"'],
    ],
  ]);
});

describe('rules in configuration', () => {
  cases([
    [
      'text that is not a rule',
      { [SETTINGS]: rules({ allow: ['npm test'], ask: ['Bash(x'], deny: ['rm -rf'] }) },
      ['warning not-a-rule npm test', 'error not-a-rule Bash(x', 'error not-a-rule rm -rf'],
    ],
    [
      'an allow under a deny',
      {
        [SETTINGS]: rules({
          allow: ['no rule', 'Bash(git push origin *)', 'Bash(git *)'],
          deny: ['Bash(git push:*)'],
        }),
      },
      ['warning not-a-rule no rule', 'warning shadowed-rule Bash(git push origin *)'],
    ],
    [
      'an allow under another file’s ask',
      {
        [SETTINGS]: rules({ allow: ['Edit(src/gen/**)', 'Edit(lib/**)'] }),
        [CLAUDE]: rules({ ask: ['Edit(src/**)'] }),
      },
      ['warning shadowed-rule Edit(src/gen/**)'],
    ],
    [
      'an allow under a guard',
      {
        [SETTINGS]: rules({ allow: ['Bash(rm x)'] }),
        [GUARD]: markdown('guard-deny-command: rm *'),
      },
      ['warning shadowed-rule Bash(rm x)'],
    ],
    [
      'an allow under a denied server',
      { [SETTINGS]: rules({ allow: ['mcp__db__query', 'mcp__web'], deny: ['mcp__db'] }) },
      ['warning shadowed-rule mcp__db__query'],
    ],
    [
      'rules that only overlap',
      {
        [SETTINGS]: rules({
          allow: ['Bash(ls*)', 'Read', 'Bash(npm test)'],
          ask: ['Bash'],
          deny: ['Bash(ls *)', 'Read(.env)', 'Grep'],
        }),
      },
      [],
    ],
    [
      'a repeated rule',
      { [SETTINGS]: rules({ allow: ['Bash(go *)', 'Bash(go:*)', 'Bash(go vet)'] }) },
      ['info redundant-rule Bash(go:*)', 'info redundant-rule Bash(go vet)'],
    ],
    [
      'an allow that lifts a built-in question',
      {
        [SETTINGS]: rules({
          allow: ['Read', 'Read(.env)', 'Read(//srv/notes/**)', 'Bash', 'Bash(git push --force *)'],
        }),
      },
      [],
    ],
    [
      'a map whose last match wins',
      {
        [NEOISM]: {
          agent: { permission: { bash: { 'rm *': 'deny', '*': 'allow', 'git *': 'ask' } } },
        },
      },
      ['warning shadowed-rule "rm *"'],
    ],
    [
      'an agent’s map',
      { [AGENT]: markdown('permission:', '  bash:', '    "git push": deny', '    "git *": allow') },
      ['warning shadowed-rule "git push"'],
    ],
    [
      'patterns that can’t match',
      {
        [SETTINGS]: rules({
          allow: ['Bash(git:* log)', 'Bash(cd * && make)', 'Bash(a | b)', 'mcp__a__b(x)'],
          deny: ['Bash(curl * | sh)'],
        }),
      },
      [
        'warning never-matches git:* log',
        'warning never-matches cd * && make',
        'warning never-matches x',
      ],
    ],
    [
      'a guard that is not a rule',
      { [GUARD]: markdown('guard-tool: Bash(rm') },
      ['error not-a-rule Bash(rm'],
    ],
    [
      'an Oculus rule',
      {
        '.oculus/settings.json': {
          allowedTools: ['Bash(rm x)'],
          permissions: { deny: [{ tool: 'Bash', content: 'rm *' }, { tool: 'Edti' }] },
        },
      },
      ['warning shadowed-rule Bash(rm x)', 'warning unknown-tool Edti'],
    ],
  ]);
});

describe('what git would share', () => {
  const KEY = 'dummy0123456789abcdef';
  const ignoring = (files) => workspace(files, { git: true });

  it('leaves variables, stand-ins and ignored files alone', async () => {
    const env = { A_KEY: `\${A}`, B_TOKEN: 'your-token-goes-here', C_KEY: 'lm-studio', D: KEY };
    const place = ignoring({
      [SETTINGS]: { env },
      [CLAUDE]: { env: { A_KEY: KEY } },
      '.gitignore': '.claude\n',
    });
    assert.deepEqual([await place.problems(SETTINGS), await place.problems(CLAUDE)], [[], []]);
  });

  for (const [title, name, text, local, moved] of [
    [
      'a provider’s key',
      SETTINGS,
      `{\n  // Mine\n  "providers": { "p": {\n    "baseUrl": "http://localhost", // Here\n    "apiKey": "${KEY}" } }\n}`,
      LOCAL,
      { providers: { p: { baseUrl: 'http://localhost', apiKey: KEY } } },
    ],
    [
      'a variable',
      CLAUDE,
      `{ "env": { "A_TOKEN": "${KEY}", "B": "b" } }`,
      '.claude/settings.local.json',
      { env: { A_TOKEN: KEY } },
    ],
    [
      'a server’s argument',
      '.mcp.json',
      `{ "servers": { "s": { "command": "s", "args": ["-t", "ghp_${KEY}"] } } }`,
      LOCAL,
      { mcpServers: { s: { args: ['-t', `ghp_${KEY}`] } } },
    ],
  ]) {
    it(`moves ${title} to a local file that git ignores`, async () => {
      const place = ignoring({ [name]: text });
      assert.ok(!(await place.messages(name)).join().includes(KEY));
      await place.fix(name, 'committed-secret');
      assert.deepEqual(parse(place.read(local)), moved);
      assert.ok(!place.read(name).includes(KEY));
      assert.deepEqual(place.read(name).match(/\/\/ \w+/g), text.match(/\/\/ \w+/g));
      const left = [...(await place.problems(name)), ...(await place.problems(local))];
      assert.deepEqual(
        left.filter((problem) => !problem.startsWith('info')),
        [],
      );
    });
  }

  it('ignores a local file, without running what the repository names', async () => {
    const place = ignoring({ [LOCAL]: {}, '.oxagen/.gitignore': 'cache' });
    const config = `${place.read('.git/config')}[core]\nfsmonitor = "touch ran; false"\n`;
    writeFileSync(join(place.root, '.git/config'), config);
    assert.deepEqual(await place.problems(LOCAL), ['warning not-ignored {']);
    await place.fix(LOCAL, 'not-ignored');
    assert.equal(place.read('.oxagen/.gitignore'), 'cache\nsettings.local.json\n');
    assert.deepEqual(await place.problems(LOCAL), []);
    assert.ok(!existsSync(join(place.root, 'ran')));
  });
});

describe('a root neoism.json', () => {
  const OLD = '{\n  // Why\n  "model": "opus",\n  "permission": { "edit": "ask" }\n}\n';

  it('moves with its comments', async () => {
    const place = workspace({ 'neoism.json': OLD });
    await place.fix('neoism.json', 'old-location');
    assert.deepEqual(parse(place.read(NEOISM)), { agent: parse(OLD) });
    assert.match(place.read(NEOISM), /\/\/ Why/);
    assert.ok(!existsSync(join(place.root, 'neoism.json')));
  });

  it('moves when it has the block around it already', async () => {
    const wrapped = `{ "agent": ${OLD} }`;
    const alone = workspace({ 'neoism.json': wrapped });
    await alone.fix('neoism.json', 'old-location');
    assert.equal(alone.read(NEOISM), wrapped);
    const second = workspace({ 'neoism.json': wrapped, [NEOISM]: { agent: { model: 'haiku' } } });
    await second.fix('neoism.json', 'old-location');
    assert.deepEqual(parse(second.read(NEOISM)).agent, { ...parse(OLD), model: 'haiku' });
  });

  it('joins the block that is there, which still wins', async () => {
    const agent = { model: 'haiku', permission: { bash: 'deny' } };
    const place = workspace({ 'neoism.json': OLD, [NEOISM]: { agent } });
    await place.fix('neoism.json', 'old-location');
    assert.deepEqual(parse(place.read(NEOISM)).agent, {
      model: 'haiku',
      permission: { edit: 'ask', bash: 'deny' },
    });
  });
});
