import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { propose } from '../../server/importer/propose.ts';
import { openSteering } from '../../server/importer/steering.ts';
import { codeRepository, commit, gitIn, importWorld, textsAt } from '../support/importing.ts';
import { afterTest } from '../support/oxagen.ts';
import { scratchFolder } from '../support/project.ts';

const shown = async (place) => (await place.run(['steering', 'show'])).stdout;

describe('steering PRs that wait together', () => {
  it('refuse a second import from one repository until the first has merged', async () => {
    const place = await importWorld({ 'GEMINI.md': '- Use tabs.' });
    await place.import();
    commit(place.root, { 'GEMINI.md': '- Be brief.\n- Use tabs.' });
    const { stderr } = await place.run(['steering', 'import', '--yes']);
    assert.match(stderr, /An earlier import from this repository waits/);
    await place.merge();
    await place.import();
    await place.merge();
    assert.deepEqual((await shown(place)).match(/tabs|brief/g).sort(), ['brief', 'tabs']);
  });

  it('both merge when two repositories have one name', async () => {
    const place = await importWorld({});
    for (const parent of [scratchFolder(), scratchFolder()]) {
      const folder = join(parent, 'api');
      mkdirSync(folder);
      await place.import(codeRepository({ 'GEMINI.md': 'Use tabs.' }, {}, folder));
    }
    const { repo } = await place.merge();
    assert.equal(Object.keys(textsAt(repo, 'main', 'steering/code-rules/')).length, 2);
  });

  it('stay open when another that adds the same file is squashed in', async () => {
    const place = await importWorld({});
    const { HOME } = process.env;
    afterTest(() => Object.assign(process.env, { HOME }));
    process.env.HOME = place.home;
    const steering = await openSteering({ root: place.root, env: place.environment, proxy: {} });
    const open = (name) =>
      propose(steering, {
        name,
        title: name,
        body: '',
        outputs: [{ path: 'policy/a.cedar', content: `// ${name}` }],
      });
    const [first, second] = [await open('first'), await open('second')];
    const { folder } = steering.location;
    gitIn(folder, 'merge', '--squash', first.branch);
    commit(folder);
    commit(folder, { 'policy/a.cedar': '// edited since' });
    assert.deepEqual((await place.json('steering', 'list')).merged, [first.branch]);
    assert.match((await place.run(['steering', 'list'])).stdout, new RegExp(second.branch));
  });
});

describe('an import loses nothing', () => {
  it('to an excluded file that says the same', async () => {
    const place = await importWorld({ '.cursorrules': 'Use tabs.', 'GEMINI.md': 'Use tabs.' });
    await place.import('--exclude', 'GEMINI.md');
    await place.merge();
    assert.match(await shown(place), /Use tabs/);
    assert.deepEqual(
      (await place.scan()).map(({ state }) => state),
      ['skipped', 'imported'],
    );
  });

  it('when one statement replaces the record that another rewords', async () => {
    const rules = (...lines) => ({ 'GEMINI.md': ['- Be brief.', ...lines].join('\n') });
    const tail = 'Run the whole test suite before each commit with';
    const place = await importWorld(rules(`- Always use tabs. ${tail} npm.`));
    await place.import();
    await place.merge();
    commit(place.root, rules('- Never use tabs.', `- ${tail} npm.`));
    await place.import('--conflicts', 'replace');
    await place.merge();
    assert.deepEqual((await shown(place)).match(/\w+ use tabs|npm/g).sort(), [
      'Never use tabs',
      'npm',
    ]);
  });

  it('to names in another script', async () => {
    const place = await importWorld({
      '.claude/skills/設計/SKILL.md': 'Design.',
      '.claude/skills/修正/SKILL.md': 'Fix.',
    });
    await place.import();
    const { repo } = await place.merge();
    const texts = Object.values(textsAt(repo, 'main', 'steering/skills/'));
    assert.equal(new Set(texts.map((text) => /^name: .*/m.exec(text)[0])).size, 2);
    assert.match((await place.run(['skill', 'list'])).stdout, /(?=.*設計)(?=.*修正)/s);
  });
});

describe('an import commits no key', () => {
  it('from a description, or from any .env file of a skill', async () => {
    const key = `ghp_${'aB3dE5fG7'.repeat(4)}`;
    const place = await importWorld({
      '.claude/commands/call.md': `---\ndescription: Call with ${key}\n---\nCall.`,
      '.cursor/rules/a.mdc': `---\ndescription: Call with ${key}\n---\nUse it.`,
      '.claude/skills/ship/SKILL.md': 'Ship it.',
      '.claude/skills/ship/.env.production': 'PASSWORD=dummy-word',
      '.claude/skills/ship/prod.env': 'PASSWORD=dummy-word',
      '.claude/skills/ship/.env.example': 'PASSWORD=yours',
    });
    const { repo } = await place.import();
    const history = gitIn(repo, 'log', '--all', '--patch');
    assert.doesNotMatch(history, /aB3dE5|dummy-word/);
    assert.match(history, /PASSWORD=yours/);
  });
});
