import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { applyEdits } from '../../server/config/document.ts';
import { complete } from '../../server/language/completion.ts';
import { hover } from '../../server/language/hover.ts';
import { linkAt } from '../../server/language/links.ts';
import { LOCAL, markdown, SETTINGS, workspace } from './support.ts';

const AGENT = '.oxagen/agents/a.md';
const REVIEWER = { '.claude/agents/r.md': markdown('name: reviewer', 'description: Reviews.') };

describe('completion', () => {
  for (const [name, marked, label, completed] of [
    [SETTINGS, '{ "mo¦" }', 'model', '{ "model":  }'],
    [SETTINGS, '{ "ef¦": "low" }', 'effort', '{ "effort": "low" }'],
    [SETTINGS, '{ "permissions": { de¦ } }', 'deny', '{ "permissions": { "deny":  } }'],
    [SETTINGS, '\uFEFF{ "effort": ¦ }', 'high', '\uFEFF{ "effort": "high" }'],
    [
      SETTINGS,
      '{ "model": "anthropic/¦" }',
      'anthropic/claude-opus-5.5',
      '{ "model": "anthropic/claude-opus-5.5" }',
    ],
    [SETTINGS, '{ "defaultAgent": "¦" }', 'reviewer', '{ "defaultAgent": "reviewer" }'],
    [
      SETTINGS,
      '{ "permissions": { "ask": ["¦"] } }',
      'Bash(git push *)',
      '{ "permissions": { "ask": ["Bash(git push *)"] } }',
    ],
    [SETTINGS, '{ "tools": { ¦ } }', 'Bash', '{ "tools": { "Bash":  } }'],
    [
      '.neoism/config.json',
      '{ "agent": { "permission": { "edit": ¦',
      'ask',
      '{ "agent": { "permission": { "edit": "ask"',
    ],
    [AGENT, '---\nto¦\n---\n', 'tools', '---\ntools: \n---\n'],
    [AGENT, '---\r\ntools: Read, Gr¦\r\n---\r\n', 'Grep', '---\r\ntools: Read, Grep\r\n---\r\n'],
    [AGENT, '---\ntools: [¦]\n---\n', 'Grep', '---\ntools: [Grep]\n---\n'],
    [AGENT, '---\ntools:\n- Read\n- ¦\n---\n', 'Edit', '---\ntools:\n- Read\n- Edit\n---\n'],
    [AGENT, '---\nmodel:¦\n---\n', 'opus', '---\nmodel: opus\n---\n'],
    [AGENT, '---\npermission:\n  bash: d¦\n---\n', 'deny', '---\npermission:\n  bash: deny\n---\n'],
    ['.oxagen/commands/c.md', '---\nagent: ¦\n---\n', 'reviewer', '---\nagent: reviewer\n---\n'],
  ]) {
    it(`offers ${label} in ${JSON.stringify(marked)}`, async () => {
      const [subject, offset] = await workspace(REVIEWER).at(name, marked);
      const item = (await complete(subject, offset)).find((each) => each.label === label);
      assert.equal(applyEdits(subject.text, [item]), completed);
    });
  }

  it('offers no key twice, and nothing in a comment or a prompt', async () => {
    const { at } = workspace();
    const labels = async (name, marked) =>
      (await complete(...(await at(name, marked)))).map(({ label }) => label);
    assert.deepEqual(await labels('.mcp.json', '{ ¦, "mcp": {}, "servers": {} }'), [
      '$schema',
      'mcpServers',
    ]);
    assert.ok(!(await labels(AGENT, '---\n¦\nmodel: opus\n---\n')).includes('model'));
    assert.deepEqual(await labels(SETTINGS, '{ // a ¦\n}'), []);
    assert.deepEqual(await labels(AGENT, '---\nmodel: opus\n---\nmo¦'), []);
  });
});

describe('hover', () => {
  async function shown(marked, files, options, name = SETTINGS) {
    const { at } = workspace({ [name]: marked.replace('¦', ''), ...files }, options);
    return (await hover(...(await at(name, marked)), false)).markdown;
  }

  it('describes a key, and says which file or variable overrides it', async () => {
    const byFile = await shown('{ "max¦Steps": 5 }', { [LOCAL]: { maxSteps: 7 } });
    assert.match(
      byFile,
      /^\w.+\n\nEffective value: `7`\n\nOverridden by `local \(.oxagen\/settings.local.json:2\)`/,
    );
    const byVariable = await shown('{ "maxSteps": ¦5 }', {}, { env: { OXAGEN_MAX_STEPS: '9' } });
    assert.match(byVariable, /`9`\n\nOverridden by `environment \(OXAGEN_MAX_STEPS\)`/);
  });

  it('follows another tool’s key to its setting', async () => {
    const text = await shown(
      '{ "agent": { "var¦iant": "low" } }',
      { [SETTINGS]: { effort: 'max' } },
      {},
      '.neoism/config.json',
    );
    assert.match(text, /`"max"`\n\nOverridden by `project \(.oxagen\/settings.json:2\)`/);
  });

  it('shows a list that adds up, and what waits for trust', async () => {
    const list = await shown('{ "permissions": { "allow": ["Re¦ad"] } }', {
      [LOCAL]: { permissions: { allow: ['Edit'] } },
    });
    assert.match(list, /`\["Read","Edit"\]`\n\nCombined from .*\n\n.*until the folder is trusted/);
    assert.match(await shown('{ "e¦nv": { "A": "1" } }'), /waits for your approval/);
  });

  it('masks secrets', async () => {
    const env = { A_KEY: 'dummy-0123456789', B: 'ghp_dummy0123456789abcdef' };
    const text = await shown('{ "e¦nv": {} }', {}, { home: { [SETTINGS]: { env } } });
    assert.match(text, /`{"A_KEY":"\*+","B":"\*+"}`/);
  });

  it('explains frontmatter', async () => {
    assert.match(
      await shown(markdown('model: op¦us'), {}, {}, AGENT),
      /`opus` is `anthropic\/claude-opus/,
    );
    assert.match(
      await shown(markdown('agent: rev¦iewer'), REVIEWER, {}, '.oxagen/commands/c.md'),
      /`Reviews.`/,
    );
  });
});

describe('go to definition', () => {
  for (const [name, marked, target] of [
    [SETTINGS, '{ "defaultAgent": "rev¦iewer" }', '.claude/agents/r.md:1'],
    ['.oxagen/commands/c.md', markdown('agent: in¦line'), `${LOCAL}:3`],
    [SETTINGS, '{ "instructions": ["do¦cs/*.md"] }', 'docs/a.md:1'],
    ['CLAUDE.md', 'See @docs/¦a.md.', 'docs/a.md:1'],
    [
      '.claude/settings.json',
      '{"hooks":{"Stop":[{"hooks":[{"command":"sh \\"$CLAUDE_PROJECT_DIR\\"/c¦heck.sh"}]}]}}',
      'check.sh:1',
    ],
  ]) {
    it(`leads from ${JSON.stringify(marked)} to ${target}`, async () => {
      const { at, root } = workspace({
        ...REVIEWER,
        [LOCAL]: { agents: { inline: { prompt: 'p' } } },
        'docs/a.md': 'a',
        'check.sh': '',
      });
      const { targets } = await linkAt(...(await at(name, marked)));
      assert.deepEqual(
        targets.map(({ path, line }) => `${relative(root, path)}:${line}`),
        [target],
      );
    });
  }
});

describe('snippets', () => {
  const FILES = {
    config: '.config/oxagen/config.json',
    mcp: '.mcp.json',
    claude: '.claude/settings.json',
    neoism: '.neoism/config.json',
    oculus: '.oculus/settings.json',
    agent: AGENT,
    command: '.oxagen/commands/c.md',
    rule: '.oxagen/rules/r.md',
    guard: '.oxagen/rules/r.md',
    skill: '.oxagen/skills/s/SKILL.md',
    instructions: 'AGENTS.md',
  };
  const { contributes } = JSON.parse(readFileSync('package.json', 'utf8'));
  const snippets = [...new Set(contributes.snippets.map(({ path }) => path))].flatMap((path) =>
    Object.values(JSON.parse(readFileSync(path, 'utf8'))),
  );
  for (const { prefix, body } of snippets) {
    it(`${prefix} is sound as it stands`, async () => {
      const text = body.join('\n').replace(/\$\{\d(?::([^}]*)|\|([^,|]*)[^}]*)\}/g, '$1$2');
      const name = FILES[prefix.replace('oxagen-', '')] ?? SETTINGS;
      const place = workspace({ [name]: text.startsWith('"') ? `{${text}}` : text });
      if (name === FILES.config) process.env.HOME = place.root;
      assert.deepEqual(
        (await place.problems(name)).filter((problem) => !problem.startsWith('info inactive')),
        [],
      );
    });
  }
});
