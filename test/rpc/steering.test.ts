import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startServer } from '../support/language-client.ts';
import { world } from '../support/oxagen.ts';
import { call, writeFiles } from '../support/project.ts';

const SKILL = {
  name: 'cut-a-release',
  description: 'Use when: asked to publish.',
  procedure: '1. Run the tests.\r\n2. Tag.',
  tools: '',
};

async function served(options) {
  const place = await world(options);
  const server = await startServer(place, { folderTrusted: true });
  const tryTo = (name, params) =>
    server.ask(`steering/${name}`, { folders: [place.root], ...params });
  async function ask(name, params) {
    const result = await tryTo(name, params);
    assert.equal(result.problem, undefined);
    return result;
  }
  const merged = async (name, params) => ask('merge', (await ask(name, params)).proposal);
  const overview = async () => (await ask('overview')).overview;
  async function importAll() {
    const { repositories } = (await ask('scan')).scan;
    const { imported } = await ask('apply', {
      request: { repositories: repositories.map(asScanned), cleanup: false },
    });
    await ask('merge', imported.proposals[0]);
  }
  return { ...place, server, tryTo, ask, merged, overview, importAll };
}

const asScanned = ({ source, files }) => ({
  source,
  files: files.map(({ path, hash, selected }) => ({ path, hash, selected })),
});

/** What an agent does when it proposes a skill. */
function remember({ root, environment }, memory) {
  const script = `import { addMemories } from './server/history/memories.ts';
    await addMemories(${JSON.stringify(root)}, [${JSON.stringify(memory)}]);`;
  const args = ['--import=tsx', '--input-type=module', '-e', script];
  execFileSync(process.execPath, args, { env: environment });
}

describe('steering over LSP', () => {
  it('proposes a written skill, and lists it with its tool limit once merged', async () => {
    const { ask, tryTo, overview, merged } = await served();
    const draft = { ...SKILL, tools: 'Read, Bash(npm test *)' };
    const { proposal } = await ask('writeSkill', { draft });
    const [proposed] = (await overview()).skills;
    assert.deepEqual([proposed.source, proposed.place.branch], ['Proposed', proposal.branch]);
    assert.match((await tryTo('writeSkill', { draft: SKILL })).problem.message, /is open/);

    await ask('merge', proposal);
    const { skills, proposals } = await overview();
    assert.deepEqual([skills.length, proposals], [1, []]);
    const [{ source, description, repos, limit, place }] = skills;
    assert.deepEqual([source, description, repos], ['Written here', SKILL.description, []]);
    assert.deepEqual(limit.tools, ['Read', 'Bash(npm test *)']);
    assert.deepEqual(
      limit.holds.map(({ hold }) => hold),
      ['Holds', 'Harness', 'Falls back', 'Falls back', 'Falls back'],
    );
    assert.match((await ask('read', place)).text, /---\n\n1\. Run the tests\.\n2\. Tag\.\n$/);
    assert.match((await tryTo('writeSkill', { draft })).problem.message, /already/);

    await merged('archive', place);
    assert.deepEqual((await overview()).skills, []);
    await merged('writeSkill', { draft: SKILL });
    assert.equal((await overview()).skills[0].limit, undefined);
  });

  it('makes no steering repository by being looked at', async () => {
    const { ask, home } = await served({ files: { '.cursorrules': 'Use tabs.\n' } });
    for (const name of ['importable', 'overview', 'repositories', 'sync', 'scan']) await ask(name);
    assert.ok(!existsSync(join(home, '.oxagen/steering/local')));
  });

  it('refuses a skill that could not be used, and proposes nothing', async () => {
    const { tryTo, overview } = await served();
    for (const [change, cause] of [
      [{ name: '../up' }, /can't name a skill/],
      [{ description: ' ' }, /no description/],
      [{ procedure: '\n' }, /no procedure/],
      [{ procedure: 'x'.repeat(300_000) }, /256 KB/],
      [{ procedure: `Use ghp_${'a1B2'.repeat(9)}.` }, /hold a key/],
      [{ tools: 'Read, Teleport' }, /Teleport/],
    ])
      assert.match(
        (await tryTo('writeSkill', { draft: { ...SKILL, ...change } })).problem.message,
        cause,
      );
    assert.deepEqual((await overview()).proposals, []);
  });

  it('drafts a skill from the calls of a run that worked, with no model call', async () => {
    const { server, model, ask, merged, overview } = await served({
      files: { 'notes.md': 'plum\n' },
      steps: [
        call('read_file', { path: 'notes.md' }),
        call('bash', { command: 'exit 3' }),
        call('bash', { command: 'echo `pwd`' }),
        { text: 'Done.' },
      ],
    });
    await server.ask('open');
    await server.ask('send', { text: 'Check the notes, please', mode: 'bypass' });
    await server.next('end');
    const { draft } = await ask('draftSkill', { turn: '1' });
    assert.equal(draft.name, 'check-the-notes-please');
    assert.match(draft.procedure, /please\n.*\n1\. Read `notes.md`\n2\. Run `` echo `pwd` ``$/s);
    await merged('writeSkill', { draft });
    const [{ source, repos }] = (await overview()).skills;
    assert.deepEqual([source, repos.length, model.requests.length], ['From a run', 1, 4]);
  });

  it('keeps a proposed skill until its steering PR is merged', async () => {
    const place = await served();
    const { ask, merged, overview } = place;
    const { name, description, procedure: text } = SKILL;
    remember(place, { text, status: 'waiting', source: 'agent', skill: { name, description } });
    const places = async () => (await overview()).skills.map((skill) => skill.place.type);
    const draft = { ...SKILL, memory: (await overview()).skills[0].place.memory };

    const { proposal } = await ask('writeSkill', { draft });
    assert.deepEqual(await places(), ['branch']);
    await ask('close', proposal);
    assert.deepEqual(await places(), ['memory']);
    await merged('writeSkill', { draft });
    assert.deepEqual(await places(), ['published']);
    assert.equal((await overview()).skills[0].source, 'Proposed');
  });

  it('accepts, forgets and promotes imported memories, and archives the record', async () => {
    const { ask, merged, overview, importAll } = await served({
      files: {
        'CLAUDE.local.md': '- Never push on Fridays.\n- Answer briefly.\n- Use the staging host.\n',
        '.claude/agents/critic.md': '---\ndescription: Reviews.\ntools: Read\n---\nFind faults.\n',
        '.claude/commands/ship.md': 'Ship it.\n',
      },
    });
    await importAll();
    const { memories, skills } = await overview();
    assert.deepEqual(
      skills.map(({ name, source, limit }) => [name, source, limit?.holds[1].hold]).sort(),
      [
        ['critic', 'Imported subagent', 'Holds'],
        ['ship', 'Imported command', undefined],
      ],
    );
    const [promoted, accepted, forgotten] = memories;
    await ask('acceptMemory', { memory: accepted });
    await ask('forgetMemory', { memory: forgotten });
    await merged('promote', { memory: promoted, kind: 'constraint', force: 'must' });

    const after = await overview();
    assert.deepEqual(
      after.memories.map(({ text, status }) => [text, status]),
      [['- Answer briefly.', 'active']],
    );
    const [record] = after.records;
    assert.deepEqual([record.text, record.load], ['- Never push on Fridays.', 'always']);
    assert.match((await ask('read', record)).text, /effect: forbid/);
    await merged('archive', record);
    assert.deepEqual((await overview()).records, []);

    const { file } = await ask('makeRule', { memory: accepted });
    assert.match(file, /\.oxagen\/rules\/answer-briefly-\w+\.md$/);
    assert.ok((await overview()).memories.every(({ id }) => id !== accepted.id));
  });

  it('offers to import only files that are not read in place, until they are linked', async () => {
    const { ask, write, importAll } = await served({
      files: {
        'AGENTS.md': 'Be brief.\n',
        'CLAUDE.md': 'Use tabs.\n',
        'test/app/.cursorrules': 'Use spaces.\n',
      },
    });
    assert.deepEqual((await ask('importable')).paths, []);
    write({ '.cursor/rules/style.mdc': 'Name things well.\n' });
    assert.deepEqual((await ask('importable')).paths, ['.cursor/rules/style.mdc']);
    await importAll();
    assert.deepEqual((await ask('importable')).paths, []);
  });
});

describe('a damaged file of memories', () => {
  it('is named by the overview, which lists all the rest', async () => {
    const place = await served();
    await place.merged('writeSkill', { draft: SKILL });
    await place.run(['memory', 'add', 'Use tabs.']);
    writeFiles(place.home, { '.oxagen/memories.json': '{"format":1,"memo' });
    const { skills, memories, broken } = await place.overview();
    assert.deepEqual([skills.length, memories.length], [1, 1]);
    assert.match(broken.message, /memories\.json is damaged/);
  });
});
