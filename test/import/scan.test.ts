import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commit, gitIn, importWorld, pathsAt, textsAt } from '../support/importing.ts';
import { world } from '../support/oxagen.ts';
import { task, writeFiles } from '../support/project.ts';

const byPath = (files) => Object.fromEntries(files.map((file) => [file.path, file]));

describe('scanning', () => {
  it('finds each tool’s files, and says what they become', async () => {
    const expected = {
      'apps/web/AGENTS.md': 'records',
      '.github/copilot-instructions.md': 'records',
      '.cursorrules': 'records',
      '.oculus/OCULUS.md': 'records',
      'CLAUDE.local.md': 'memories',
      '.windsurf/rules/a.md': 'record',
      '.clinerules/a.md': 'record',
      '.roo/rules-code/a.md': 'record',
      '.clinerules/workflows/a.md': 'skill',
      '.claude/commands/test/a.md': 'skill',
      '.github/agents/a.agent.md': 'skill',
      '.opencode/agent/a.md': 'skill',
      '.neoism/commands/a.md': 'skill',
    };
    const files = Object.keys(expected).map((path, n) => [path, `Use helper ${n}.`]);
    const place = await importWorld({
      ...Object.fromEntries(files),
      '.gemini/commands/a.toml': 'description = "A"\nprompt = """\nDo {{args}}\n"""',
      '.github/workflows/a.md': 'Not for agents.',
    });
    const found = await place.scan();
    assert.deepEqual(
      Object.fromEntries(found.map(({ path, becomes, selected }) => [path, selected && becomes])),
      { ...expected, '.gemini/commands/a.toml': 'skill' },
    );
    assert.ok(!existsSync(join(place.home, '.oxagen/steering')));
  });

  it('reads the default branch, whatever is checked out, and a folder that has no git', async () => {
    const place = await importWorld({ 'CLAUDE.md': 'Use tabs.' });
    gitIn(place.root, 'switch', '--create', 'work');
    commit(place.root, { 'CLAUDE.md': 'Use spaces.' });
    place.write({ 'AGENTS.md': 'Be brief.' });
    const texts = (files) => files.flatMap(({ items }) => items.map(({ text }) => text));
    assert.deepEqual(texts(await place.scan()), ['Use tabs.']);
    const plain = await world({ files: { 'a/AGENTS.md': '\uFEFFBe brief.\r\n' } });
    assert.deepEqual(texts(await place.scan(plain.root)), ['Be brief.']);
  });

  it('leaves fixtures unread until one is named, and imports a link’s target once', async () => {
    const place = await importWorld(
      {
        'AGENTS.md': 'Use tabs.',
        'docs/agent.md': 'Be brief.',
        'tests/a/CLAUDE.md': 'Use mocks.',
        'kit/ship/SKILL.md': 'Ship it.',
        'kit/ship/AGENTS.md': 'Part of the skill.',
      },
      {
        links: {
          'CLAUDE.md': 'AGENTS.md',
          'GEMINI.md': 'docs/agent.md',
          '.claude/skills': '../kit',
        },
      },
    );
    const files = byPath(await place.scan());
    const ticked = Object.keys(files).filter((path) => files[path].selected);
    assert.deepEqual(ticked.sort(), ['AGENTS.md', 'docs/agent.md', 'kit/ship/SKILL.md']);
    assert.match(files['CLAUDE.md'].reason, /link to AGENTS\.md/);
    assert.deepEqual(files['kit/ship/SKILL.md'].items[0].files, ['AGENTS.md']);
    assert.deepEqual(files['tests/a/CLAUDE.md'].items, []);
    assert.match(files['tests/a/CLAUDE.md'].reason, /under tests\//);
    const named = byPath(await place.scan('--include', 'tests/a/CLAUDE.md'));
    assert.deepEqual(named['tests/a/CLAUDE.md'].items[0].appliesTo, ['tests/a/**']);
  });

  it('carries a skill whole, lists what it has no place for, and keeps a key out', async () => {
    const key = 'ghp_a1b2c3d4e5f6g7h8i9j0k1l2m3';
    const place = await importWorld({
      '.claude/skills/ship/SKILL.md':
        '---\ndescription: Ships: fast\nmodel: opus\n---\n- Tag\n- Push',
      '.claude/skills/ship/logo.png': Buffer.from([0, 1, 255]),
      '.claude/skills/ship/.env': 'TOKEN=1',
      '.claude/agents/check.md': '---\nname: check\ntools: Read, Grep\n---\nCheck it.',
      'CLAUDE.md': `- Be brief.\n- ${key} is the token to use.`,
    });
    const { repo, branches, proposals } = await place.import();
    const texts = textsAt(repo, branches[0]);
    const skill = Object.keys(texts).filter((path) => /skills\/.*ship\//.test(path));
    assert.deepEqual(
      skill.map((path) => path.split('/').at(-1)),
      ['SKILL.md', 'logo.png'],
    );
    assert.match(texts[skill[0]], /description: "Ships: fast".*- Tag\n- Push$/s);
    assert.ok(Object.keys(texts).some((path) => /^policy\/skill-.*check\.cedar$/.test(path)));
    assert.match(proposals[0].body, /## Not imported.*model: opus.*\.env/s);
    assert.ok(!JSON.stringify([texts, proposals]).includes(key.slice(0, 12)));
  });

  it('makes personal files waiting memories, and home skills hold everywhere', async () => {
    const place = await importWorld({ 'README.md': '' });
    writeFiles(place.home, {
      '.claude/CLAUDE.md': 'Call me Captain.',
      '.claude/commands/go.md': 'Go.',
    });
    const preview = await place.json('steering', 'import', '--harness', 'claude-code');
    assert.equal(preview.files.length, 2);
    assert.ok(!existsSync(preview.repo));

    const { repo, branches, memories } = await place.import('--harness', 'claude-code');
    assert.equal(memories, 1);
    const stored = JSON.parse(readFileSync(join(place.home, '.oxagen/memories.json'), 'utf8'));
    assert.deepEqual(
      stored.memories.map(({ text, status }) => [text, status]),
      [['Call me Captain.', 'waiting']],
    );
    assert.ok(pathsAt(repo, branches[0]).includes('steering/skills/home.go/SKILL.md'));
    const all = JSON.stringify(textsAt(repo, branches[0]));
    assert.match(all, /scope: workspace/);
    assert.doesNotMatch(all, /Captain|CLAUDE/);
  });
});

describe('after an import', () => {
  it('a command and a subagent work with their files gone, within the tool limit', async () => {
    const place = await importWorld(
      {
        '.claude/commands/ui/check.md': 'Check $0 first.',
        '.claude/agents/reader.md':
          '---\nname: reader\ndescription: Reads\ntools: Read\n---\nYou only read.',
      },
      { steps: [{ calls: [task('reader', 'Look.')] }, { text: 'Looked.' }, { text: 'Done.' }] },
    );
    await place.import();
    await place.merge();
    gitIn(place.root, 'rm', '-r', '.claude');
    assert.equal((await place.run(['/ui:check buttons'])).code, 0);
    const [first, second] = place.model.requests;
    assert.match(JSON.stringify(first.body.messages), /Check buttons first/);
    assert.match(JSON.stringify(second.body.system), /You only read/);
    assert.deepEqual(
      second.tools.filter((name) => /read_file|bash|edit/.test(name)),
      ['read_file'],
    );
  });
});
