import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { applyImport } from '../../server/importer/apply.ts';
import { archiveRecord } from '../../server/importer/authoring.ts';
import { scan } from '../../server/importer/scan.ts';
import { openSteering } from '../../server/importer/steering.ts';
import { startGitHub } from '../support/github.ts';
import {
  bareRepository,
  codeRepository,
  commit,
  gitIn,
  importWorld,
  pathsAt,
  textsAt,
} from '../support/importing.ts';
import { afterTest } from '../support/oxagen.ts';
import { writeFiles } from '../support/project.ts';

const shown = async (place) => (await place.run(['steering', 'show'])).stdout;
const branchesIn = (repo) => gitIn(repo, 'branch', '--format=%(refname:short)').split('\n');
const commands = (total) =>
  Object.fromEntries(
    Array.from({ length: total }, (_, n) => [`.cursor/commands/c${n}.md`, `Do ${n}.`]),
  );

function steeringInProcess(place) {
  const { HOME } = process.env;
  afterTest(() => Object.assign(process.env, { HOME }));
  process.env.HOME = place.home;
  return openSteering({ root: place.root, env: place.environment, proxy: {} });
}

/** Its steering repository and its code repository each have a remote. */
async function teamWorld(files, options) {
  const [steering, code] = [bareRepository(), bareRepository()];
  const place = await importWorld(files, {
    settings: { steeringRepository: steering },
    ...options,
  });
  gitIn(place.root, 'remote', 'add', 'origin', code);
  gitIn(place.root, 'push', '--quiet', 'origin', 'main');
  return { ...place, steering, code };
}

describe('the steering PR', () => {
  it('steers only once it is merged, and importing again changes nothing', async () => {
    const place = await importWorld({ '.cursorrules': '- Use tabs.\n- Be brief.' });
    const first = await place.import();
    const tips = gitIn(first.repo, 'show-ref');
    assert.deepEqual((await place.import()).branches, first.branches);
    assert.equal(gitIn(first.repo, 'show-ref'), tips);
    assert.doesNotMatch(await shown(place), /tabs/);

    assert.deepEqual((await place.merge()).merged, first.branches);
    assert.match(await shown(place), /Use tabs.*Be brief/s);
    assert.deepEqual(branchesIn(first.repo), ['main']);
    assert.equal(gitIn(first.repo, 'status', '--porcelain'), '');
    assert.deepEqual((await place.import()).branches, []);
    assert.deepEqual(branchesIn(place.root), ['main']);
  });

  it('needs a choice for a conflict, and follows later edits', async () => {
    const rules = (...lines) => ({ '.cursorrules': ['- Be brief.', ...lines].join('\n') });
    const place = await importWorld(rules('- Always use tabs.', '- Run the tests with npm first.'));
    await place.import();
    await place.merge();
    commit(place.root, {
      ...rules('- Always use tabs.', '- Run the tests with pnpm first.'),
      'GEMINI.md': 'Never use tabs.',
    });
    const { code, stderr } = await place.run(['steering', 'import', '--yes']);
    assert.equal(code, 2);
    assert.match(stderr, /GEMINI\.md:1: “Never use tabs\.” contradicts/);
    await place.import('--conflicts', 'replace');
    await place.merge();
    const lines = (await shown(place)).match(/.*(tabs|npm|brief).*/g);
    assert.deepEqual(lines.sort(), [
      '- Be brief.',
      '- Run the tests with pnpm first.',
      'Never use tabs.',
    ]);
  });

  it('shares a server between repositories, and lets none change another’s', async () => {
    const serving = (url) => ({ '.cursor/mcp.json': { mcpServers: { docs: { url } } } });
    const place = await importWorld(serving('https://docs.example.test/mcp'));
    for (const folder of [place.root, codeRepository(serving('https://docs.example.test/mcp'))]) {
      await place.import(folder);
      await place.merge();
    }
    const [{ items }] = await place.scan(codeRepository(serving('https://other.example.test/mcp')));
    assert.deepEqual([items[0].isLocked, items[0].selected], [true, false]);
    const { repo } = await place.merge();
    assert.equal(
      gitIn(repo, 'show', 'main:tools/servers/docs/server.toml').match(/"local\//g).length,
      2,
    );
  });

  it('stays in force between adding a remote and pushing to it', async () => {
    const place = await importWorld({ 'GEMINI.md': 'Use tabs.' });
    await place.import();
    gitIn((await place.merge()).repo, 'remote', 'add', 'origin', bareRepository());
    assert.match(await shown(place), /Use tabs/);
    assert.deepEqual((await place.json('steering', 'cleanup')).removed, []);
  });

  it('keeps a skipped file skipped', async () => {
    const place = await importWorld({ 'CLAUDE.md': 'Use tabs.', 'GEMINI.md': 'Be brief.' });
    await place.import('--exclude', 'GEMINI.md');
    await place.merge();
    commit(place.root, { 'GEMINI.md': 'Be very brief.' });
    assert.deepEqual(
      (await place.scan()).map(({ state }) => state),
      ['imported', 'skipped'],
    );
    assert.deepEqual((await place.import()).branches, []);
  });

  it('splits past 299 files, never inside a source file, with the link first', async () => {
    const statements = Array.from({ length: 200 }, (_, n) => `- Use helper ${n}.`).join('\n');
    const place = await importWorld({ ...commands(150), 'a/CLAUDE.md': statements });
    const { repo, branches } = await place.import();
    const changed = branches.map((branch) =>
      gitIn(repo, 'diff', '--name-only', 'main', branch).split('\n'),
    );
    assert.deepEqual(
      changed.map(({ length }) => length),
      [152, 201],
    );
    assert.deepEqual(
      changed.map((paths) => paths.includes('workspace.toml')),
      [true, false],
    );
    assert.match((await place.run(['steering', 'merge', branches[1]])).stderr, /later part/);
    await place.merge();
    assert.equal(pathsAt(repo, 'main').length, 354);
  });

  it('refuses a file that changed after the scan, and writes nothing', async () => {
    const place = await importWorld({ 'CLAUDE.md': 'Use tabs.' });
    const steering = await steeringInProcess(place);
    const { repositories } = await scan(steering, [{ location: place.root }]);
    commit(place.root, { 'CLAUDE.md': 'Use spaces.' });
    const request = {
      repositories: repositories.map(({ source, files }) => ({
        source,
        files: files.map(({ path, hash }) => ({ path, hash, selected: true })),
      })),
    };
    await assert.rejects(applyImport(steering, request), /Changed since the scan.*CLAUDE\.md/s);
    assert.ok(!existsSync(steering.location.folder));
  });

  it('leaves no branch and no key after a rejected push', async () => {
    const headers = { Authorization: 'Bearer dummy-4f9a8b7c6d5e' };
    const place = await teamWorld({
      '.mcp.json': {
        mcpServers: { docs: { type: 'http', url: 'https://docs.example.test/mcp', headers } },
      },
    });
    await place.import('--link-only');
    const { repo } = await place.merge();
    writeFiles(place.steering, { 'hooks/pre-receive': '#!/bin/sh\necho frozen >&2\nexit 1\n' });
    chmodSync(join(place.steering, 'hooks/pre-receive'), 0o755);
    const { code, stderr } = await place.run(['steering', 'import', '--yes']);
    assert.equal(code, 1);
    assert.match(stderr, /Could not push.*frozen/);
    assert.deepEqual([branchesIn(repo), branchesIn(place.steering)], [['main'], ['main']]);
    assert.doesNotMatch(
      readFileSync(join(place.home, '.oxagen/credentials.json'), 'utf8'),
      /dummy/,
    );
  });

  it('is whole or absent wherever it is killed, and then completes', async function () {
    this.timeout(120_000);
    for (const events of [2, 9, 16]) {
      const place = await importWorld(commands(320));
      const { repo } = await place.import('--link-only');
      await place.merge();
      for (const verb of [['import', '--yes'], ['merge']]) {
        const { child, done } = place.start(['steering', ...verb]);
        let seen = 0;
        const watchers = ['', 'objects/pack', 'refs/heads', '../../state', '../../locks'].map(
          (folder) =>
            watch(join(repo, '.git', folder), () => ++seen === events && child.kill('SIGKILL')),
        );
        await done;
        for (const watcher of watchers) watcher.close();
        assert.ok([1, 3].includes(branchesIn(repo).length));
        assert.ok([2, 324].includes(pathsAt(repo, 'main').length));
        await place.json('steering', ...verb);
      }
      assert.equal(pathsAt(repo, 'main').length, 324);
      assert.equal(gitIn(repo, 'status', '--porcelain'), '');
    }
  });
});

describe('the cleanup PR', () => {
  it('removes only what was imported, and leaves the checkout alone', async () => {
    const place = await teamWorld(
      {
        'AGENTS.md': '# Rules\n\n- Use tabs.\n',
        'GEMINI.md':
          '# A\r\n\r\n## Style\r\n\r\n- Use tabs.\r\n- Be brief.\r\n\r\n## Git\r\n\r\nNever push.\r\n\r\n@docs/a.md\r\n',
        '.claude/skills/ship/SKILL.md': 'Ship it.',
        '.claude/skills/ship/run.sh': 'true',
        '.claude/settings.json': { permissions: { deny: ['Bash(rm:*)'] } },
        '.cursor/rules/a.mdc': 'Write tests.',
      },
      { links: { 'CLAUDE.md': 'AGENTS.md' } },
    );
    await place.import();
    commit(place.root, { '.cursor/rules/a.mdc': 'Write more tests.' });
    gitIn(place.root, 'push', '--quiet', 'origin', 'main');
    commit(place.root, { 'private.txt': 'not pushed' });
    place.write({ 'AGENTS.md': 'unsaved thoughts' });
    const state = () =>
      ['status', 'rev-parse main', 'ls-files -s'].map((args) =>
        gitIn(place.root, ...args.split(' ')),
      );
    const before = state();

    const [{ branch, kept }] = (await place.merge()).cleanups;
    const left = textsAt(place.code, branch);
    assert.deepEqual(Object.keys(left), [
      '.claude/settings.json',
      '.cursor/rules/a.mdc',
      'GEMINI.md',
    ]);
    assert.equal(left['GEMINI.md'], '# A\r\n\r\n## Style\r\n\r\n- Use tabs.\r\n\r\n@docs/a.md');
    assert.deepEqual(
      kept.map(({ path }) => path),
      ['.cursor/rules/a.mdc'],
    );
    assert.match(
      gitIn(place.code, 'log', '-1', branch),
      /Remove agent configuration imported.*What you lose/s,
    );
    assert.deepEqual(state(), before);
    assert.equal((await place.json('steering', 'cleanup')).branch, branch);
  });

  it('keeps a file whose records reach only the folder that it was imported from', async () => {
    const settings = { steeringRepository: bareRepository() };
    const place = await importWorld({ 'CLAUDE.md': 'Use tabs.' }, { settings });
    await place.import('--no-cleanup');
    await place.merge();
    gitIn(place.root, 'remote', 'add', 'origin', bareRepository());
    gitIn(place.root, 'push', '--quiet', 'origin', 'main');
    const { removed, kept } = await place.json('steering', 'cleanup');
    assert.deepEqual(removed, []);
    assert.match(kept[0].reason, /Other clones would not receive/);
  });

  it('is not offered while steering is on one machine', async () => {
    const place = await importWorld({ 'CLAUDE.md': 'Use tabs.' });
    await place.import();
    assert.deepEqual((await place.merge()).cleanups, []);
    assert.match((await place.run(['steering', 'cleanup'])).stderr, /only on this machine/);
  });
});

describe('on GitHub', () => {
  async function gitHubWorld(files, token, options) {
    const repositories = { 'acme/steering': bareRepository(), 'acme/shop': bareRepository() };
    const github = await startGitHub(repositories, options);
    const place = await importWorld(files, {
      settings: { steeringRepository: 'https://github.com/acme/steering.git' },
      env: { GITHUB_API_URL: github.url, GITHUB_TOKEN: token },
    });
    writeFiles(place.home, { '.gitconfig': github.gitConfig });
    gitIn(place.root, 'remote', 'add', 'origin', repositories['acme/shop']);
    gitIn(place.root, 'push', '--quiet', 'origin', 'main');
    gitIn(place.root, 'remote', 'set-url', 'origin', 'https://github.com/acme/shop.git');
    return { ...place, github, steering: repositories['acme/steering'] };
  }

  it('opens the later parts after the first merges, and the cleanup after the last', async () => {
    const place = await gitHubWorld({ ...commands(300), '.cursorrules': 'Use tabs.' }, 'writer', {
      methods: ['squash'],
    });
    const { pulls, merge } = place.github;
    const { proposals } = await place.import();
    assert.deepEqual(
      proposals.map(({ url }) => url),
      [pulls[0].html_url, undefined],
    );
    merge(pulls[0], 'squash');
    const { opened, cleanups } = await place.json('steering', 'list');
    assert.deepEqual([opened[0].url, cleanups], [pulls[1].html_url, []]);
    assert.match(await shown(place), /Use tabs/);
    await place.merge();
    assert.deepEqual(
      pulls.map(({ repository, state }) => `${repository} ${state}`),
      ['acme/steering closed', 'acme/steering closed', 'acme/shop open'],
    );
    assert.equal(
      pulls[2].title,
      'Remove agent configuration imported into the steering repository',
    );
  });

  it('sees the squash of a change that adds no file, and can make it again once undone', async () => {
    const place = await gitHubWorld({ 'CLAUDE.md': 'Use tabs.' }, 'writer', {
      methods: ['squash'],
    });
    await place.import();
    await place.merge();
    const git = (...args) => gitIn(place.steering, ...args);
    const active = git('rev-parse', 'main^{tree}');
    const path = pathsAt(place.steering, 'main').find((each) => /^steering.*\.md$/.test(each));
    const steering = await steeringInProcess(place);
    for (let round = 0; round < 2; round++) {
      const { branch } = await archiveRecord(steering, path);
      assert.deepEqual((await place.merge()).merged, [branch]);
      assert.deepEqual((await place.json('steering', 'list')).proposals, []);
      assert.doesNotMatch(await shown(place), /Use tabs/);
      git('update-ref', 'refs/heads/main', git('commit-tree', active, '-p', 'main', '-m', 'Undo'));
      await place.json('steering', 'list');
    }
  });

  it('lets the host decide who may, and takes its branch back', async () => {
    const place = await gitHubWorld({ 'CLAUDE.md': 'Use tabs.' }, 'reader');
    const { code, stderr } = await place.run(['steering', 'import', '--yes']);
    assert.equal(code, 1);
    assert.match(stderr, /GitHub refused \(403\)/);
    assert.deepEqual(branchesIn(place.steering), ['main']);
  });

  it('closes a pull request with its branch', async () => {
    const place = await gitHubWorld({ 'CLAUDE.md': 'Use tabs.' }, 'writer');
    await place.json('steering', 'close', (await place.import()).branches[0]);
    assert.deepEqual(
      [place.github.pulls[0].state, branchesIn(place.steering)],
      ['closed', ['main']],
    );
  });
});
