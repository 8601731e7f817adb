import assert from 'node:assert/strict';
import { join } from 'node:path';
import { mentionedIn, relevantTo } from '../../server/runtime/steering/relevance.ts';
import { fixture } from '../support/mcp/servers.ts';
import { call, task } from '../support/project.ts';
import {
  budget,
  commit,
  fieldsOf,
  REPOSITORY,
  record,
  skill,
  steeredWorld,
} from '../support/steering.ts';

const DONE = { text: 'Done.' };
const HERE = { repos: [REPOSITORY] };
const read = (path) => call('read_file', { path });
const timesIn = ({ raw }, text) => raw.split(text).length - 1;
const systemOf = ({ body }) => body.system.map(({ text }) => text).join('');

describe('the steering bundle', () => {
  const sized = (lineage, tokens, more) =>
    record(lineage, lineage.padEnd(tokens * 4 - 2, '.'), more);

  it('is packed by force, scope and age, skips what doesn’t fit, and replay names each cut', async () => {
    const { run, model, steering } = await steeredWorld(
      {
        ...budget(30),
        ...sized('too-long', 40, HERE),
        ...sized('repository', 10, HERE),
        ...sized('older', 10),
        ...sized('short', 5, { force: 'should' }),
        ...sized('optional', 3, { force: 'may', load: 'always' }),
        ...sized('elsewhere', 3, { repos: ['example.com/acme/other'] }),
        ...sized('archived', 3, { status: 'archived' }),
      },
      { steps: [DONE, DONE] },
    );
    commit(steering, sized('newer', 15, { scope: 'organization' }));
    const { given, cut, tokens } = JSON.parse((await run(['steering', 'show', '--json'])).stdout);
    assert.deepEqual(given, ['repository', 'newer', 'short']);
    assert.deepEqual([cut, tokens], [{ budget: ['too-long', 'older'], tier: ['optional'] }, 30]);

    await run(['go']);
    await run(['--continue', 'again']);
    const words = systemOf(model.requests[0]).match(/[a-z-]+(?=\.\.)/g);
    assert.deepEqual(words, ['newer', 'repository', 'short']);
    assert.equal(systemOf(model.requests[1]), systemOf(model.requests[0]));
    const { stdout } = await run(['replay']);
    assert.match(stdout, /Cut: 2 steering records \(budget: .*\n {2}too-long\n {2}older\n/);
    assert.match(stdout, /Cut: 1 steering record \(tier: .*\n {2}optional\n/);
  });

  it('stays within a harness’s limit, whatever the budget', async () => {
    const many = Array.from({ length: 60 }, (_, index) => sized(`r${index}`, 100));
    const { run } = await steeredWorld(Object.assign(budget('off'), ...many));
    const sizeFor = async (harness) =>
      (await run(['steering', 'show', '--harness', harness])).stdout.length;
    assert.deepEqual([await sizeFor('claude-code'), await sizeFor('cursor')], [9998, 23_998]);
    assert.equal((await run(['steering', 'show', '--harness', 'vim'])).code, 2);
  });

  const SOURCE =
    '# Testing\n\n## Unit\n\nNever:\n\n- skip one\n- mock `fs`\n\nRun them\nall. Be quick.\n';
  const imported = (lineage, line, body) =>
    record(lineage, `## Testing › Unit\n${body}`, { ...HERE, from: `AGENTS.md#L${line}` });
  const STATEMENTS = {
    ...imported('a', 10, 'Run them all.'),
    ...imported('b', 8, 'Never:\n- mock `fs`'),
    ...imported('c', 7, 'Never:\n- skip one'),
  };

  it('has its statements in their source’s order, and what they share once', async () => {
    const { run } = await steeredWorld(STATEMENTS);
    assert.equal(
      (await run(['steering', 'show'])).stdout,
      '[from AGENTS.md]\n\n## Testing › Unit\n\nNever:\n\n- skip one\n- mock `fs`\n\nRun them all.',
    );
  });

  it('leaves out what a file in the repository still says, and gives it no room', async () => {
    const { run, model, write } = await steeredWorld(
      { ...STATEMENTS, ...budget(30), ...sized('late', 30, { force: 'should' }) },
      { files: { 'AGENTS.md': SOURCE.replaceAll('\n', '\r\n') }, steps: [DONE, DONE] },
    );
    await run(['go']);
    write({ 'AGENTS.md': 'Be quick.' });
    assert.match((await run(['replay'])).stdout, /Cut: 3 steering records \(duplicate/);
    await run(['go']);
    const counts = model.requests.map((each) =>
      ['skip one', 'Run them', 'late.'].map((text) => timesIn(each, text)),
    );
    assert.deepEqual(counts, [
      [1, 1, 1],
      [1, 1, 0],
    ]);
  });
});

describe('records that arrive later', () => {
  const RECORDS = {
    ...record('sql', 'Quote identifiers.', { load: 'match', applies_to: ['*.sql'] }),
    ...record('app', 'Keep views pure.', { applies_to: ['app/**'], from: 'app/AGENTS.md#L1' }),
    ...record('release', 'Releases are tagged on Fridays.', { force: 'info' }),
    ...record('audit', 'List each risk.', {
      load: 'mention',
      from: '.cursor/rules/security-audit.mdc',
    }),
  };
  const TEXTS = ['Quote identifiers', 'Keep views pure', 'on Fridays', 'List each risk'];
  const counts = (request) => TEXTS.map((text) => timesIn(request, text)).join('');
  const files = { 'db/a.sql': 'select 1', 'app/a.ts': 'a' };

  it('come when a file, the prompt or a mention calls for them, and once', async () => {
    const steps = [read('db/a.sql'), read('app/a.ts'), DONE, read('db/a.sql'), DONE];
    const { run, model } = await steeredWorld(RECORDS, { files, steps });
    await run(['look around']);
    assert.match((await run(['replay', '--rerun'])).stdout, /the same/);
    await run(['--continue', 'prepare the release, after a @security-audit.']);
    assert.deepEqual(model.requests.map(counts), ['0000', '1000', '1100', '1111', '1111']);
    assert.equal(new Set(model.requests.map(systemOf)).size, 1);
  });

  it('come again after a summary, and when they are reworded', async () => {
    const touch = [read('db/a.sql'), DONE];
    const { run, model, steering } = await steeredWorld(RECORDS, {
      files,
      steps: [...touch, ...touch, ...touch],
    });
    await run(['look']);
    await run(['--continue', '/compact']);
    await run(['--continue', 'look']);
    assert.deepEqual(model.requests.slice(-2).map(counts), ['0000', '1000']);
    commit(steering, record('sql', 'Use lower case.', { load: 'match', applies_to: ['*.sql'] }));
    await run(['--continue', 'look']);
    assert.equal(timesIn(model.requests.at(-1), 'Use lower case'), 1);
  });

  it('don’t repeat a folder’s own file, and start with a run inside their folder', async () => {
    const { run, model, root, write } = await steeredWorld(RECORDS, {
      files,
      steps: [DONE, read('app/a.ts'), DONE],
    });
    await run(['look'], { cwd: join(root, 'app') });
    assert.match(systemOf(model.requests[0]), /Keep views pure/);
    write({ 'app/AGENTS.md': 'Keep views pure.' });
    await run(['look']);
    assert.equal(counts(model.requests.at(-1)), '0100');
  });

  it('include one that was cut for budget, and reach a subagent', async () => {
    const { run, model } = await steeredWorld(
      { ...budget(1), ...record('db', 'Migrations are never edited.') },
      { steps: [{ calls: [task('general', 'write a migration')] }, DONE, DONE] },
    );
    await run(['delegate']);
    assert.deepEqual(
      model.requests.map((each) => timesIn(each, 'never edited')),
      [0, 1, 0],
    );
  });

  it('wait for every tool and skill that they name', async () => {
    const { run, model } = await steeredWorld(
      {
        ...record('a', 'Has its server.', { tools: ['docs__*'] }),
        ...record('b', 'Lacks a server.', { tools: ['docs__*', 'billing__refund'] }),
        ...record('c', 'Has its skill.', { skills: ['acme.deploy'] }),
        ...skill('deploy', 'Deploy it.'),
      },
      {
        settings: { mcpServers: { docs: fixture().entry } },
        steps: [call('skill', { name: 'deploy' }), DONE],
      },
    );
    await run(['go']);
    assert.deepEqual(
      model.requests.map(({ raw }) => raw.match(/(Has its|Lacks a) \w+/g)),
      [['Has its server'], ['Has its server', 'Has its skill']],
    );
  });
});

describe('the records that a prompt calls for', () => {
  const records = Object.entries({
    migrations: 'Prefer small database migrations.',
    commits: 'You can commit without asking.',
    format: 'Formatting is done by the hook.',
    japanese: 'データベースの移行は夜間に行います。',
    chinese: '日志必须使用结构化格式。',
    russian: 'Миграции запускаются ночью.',
  }).map(([lineage, body]) => ({ fields: fieldsOf(lineage), body }));
  const lineages = (found) => found.map(({ fields }) => fields.lineage).join();

  for (const [prompt, expected] of [
    ['Migrate the users table', 'migrations'],
    ['I am committing this', 'commits'],
    ['add a login form, you can use the file that I made', ''],
    ['データベースを直してください', 'japanese'],
    ['ボタンの色を変更してください', ''],
    ['请给服务添加日志', 'chinese'],
    ['请使用新的按钮', ''],
    ['добавь миграцию', 'russian'],
    ['(*[\\', ''],
  ])
    it(`${prompt}: ${expected || 'none'}`, () =>
      assert.equal(lineages(relevantTo(prompt, records)), expected));

  it('are named whole, and not by an address or a path', () => {
    const prompt = '@formatを見て me@commits @chinese.md @russian/a @migrations-2 (@Japanese).';
    assert.equal(lineages(mentionedIn(prompt, records)), 'format,japanese');
  });
});
