import assert from 'node:assert/strict';
import { existsSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { verdict } from '../support/engine.ts';
import { DONE, edit, fleetWorld, statuses, write } from '../support/fleet.ts';
import { call, writeFiles } from '../support/project.ts';
import { bash } from '../support/replies.ts';

const range = (count) => [...Array(count).keys()];
const FAILURE = { status: 400, message: 'Scripted failure' };
const resolveBoth = [
  call('read_file', { path: 'shared.txt' }),
  write('shared.txt', 'left and right\n'),
];

/** Staged, unstaged, untracked and stashed work. */
function makeDirty({ write: put, git }) {
  put({ 'notes.txt': 'stashed\n' });
  git('stash');
  put({ 'staged.txt': 'staged\n' });
  git('add', 'staged.txt');
  put({ 'notes.txt': 'one\n\n\n\nmine\n', 'draft.txt': 'untracked\n' });
}

const theirs = ({ git, read }) => [
  ...['rev-parse HEAD', 'symbolic-ref HEAD', 'ls-files --stage', 'stash list'].map((args) =>
    git(...args.split(' ')),
  ),
  ...['.git/config', 'staged.txt', 'draft.txt'].map((path) => read(path)),
];

describe('a fleet', function () {
  this.timeout(120_000);

  for (const [outcome, resolver] of [
    ['resolved', resolveBoth],
    ['kept on a branch', [DONE]],
  ]) {
    it(`of 16 on a dirty tree loses nothing, with a conflict that is ${outcome}`, async () => {
      const place = await fleetWorld(
        { 'shared.txt': 'line\n', 'notes.txt': 'one\n' },
        {
          ...Object.fromEntries(range(11).map((n) => [`t${n}`, [write(`out/${n}.txt`, `${n}\n`)]])),
          left: [edit('shared.txt', 'line', 'left')],
          right: [edit('shared.txt', 'line', 'right')],
          broken: [write('half.txt', 'half\n'), FAILURE],
          after: {
            dependsOn: ['t0', 't1'],
            steps: [bash('cat out/0.txt out/1.txt draft.txt > joined.txt'), bash('git stash')],
          },
          later: { dependsOn: ['t2'], steps: [bash('cat out/2.txt staged.txt > later.txt')] },
        },
        { scripts: { 'Resolve the merge': resolver } },
      );
      makeDirty(place);
      const before = theirs(place);
      const { code, result } = await place.fleet('--concurrency', '8');
      assert.deepEqual([code, result.status], [1, 'incomplete']);
      assert.deepEqual(theirs(place), before);
      for (const n of range(11)) assert.equal(place.read(`out/${n}.txt`), `${n}\n`);
      assert.equal(place.read('joined.txt'), '0\n1\nuntracked\n');
      assert.equal(place.read('later.txt'), '2\nstaged\n');
      assert.equal(place.read('notes.txt'), 'one\n\n\n\nmine\n');
      assert.ok(!existsSync(join(place.root, 'half.txt')));

      const kept = (await place.latest()).tasks.filter(({ branch }) => branch);
      for (const { branch } of kept) assert.ok(result.text.includes(branch));
      assert.equal(place.git('show', `${kept.at(-1).branch}:half.txt`), 'half');
      const sides = [
        place.read('shared.txt').trim(),
        ...kept.slice(0, -1).map(({ branch }) => place.git('show', `${branch}:shared.txt`)),
      ];
      assert.deepEqual(
        sides.sort(),
        outcome === 'resolved' ? ['left and right'] : ['left', 'right'],
      );
      const turns = await place.json('replay', '--list');
      assert.deepEqual(
        turns.map(({ costUsd }) => costUsd.toFixed(6)),
        [result.costUsd.toFixed(6)],
      );
      assert.deepEqual(place.worktrees(), []);

      const cleaned = await place.json('fleet', 'clean');
      assert.deepEqual(cleaned.kept.sort(), kept.map(({ branch }) => branch).sort());
      await place.json('fleet', 'clean', '--force');
      assert.deepEqual(place.branches(), []);
    });
  }

  it('arrives as one change that can be rewound, around what the person did meanwhile', async () => {
    const meanwhile = () => {
      place.write({ 'a.txt': 'one\n\n\n\nmine\n', 'b.txt': 'mine\n' });
      return DONE;
    };
    const place = await fleetWorld(
      { 'a.txt': 'one\n\n\n\ntwo\n', 'b.txt': 'b\n', 'old.txt': 'old\n' },
      {
        t: [
          edit('a.txt', 'one', 'theirs'),
          bash('echo theirs > b.txt; rm old.txt; echo x > run; chmod +x run; ln -s run link'),
          meanwhile,
        ],
      },
    );
    const { result } = await place.fleet();
    assert.deepEqual(
      [place.read('a.txt'), place.read('b.txt')],
      ['theirs\n\n\n\nmine\n', 'mine\n'],
    );
    assert.ok(statSync(join(place.root, 'run')).mode & 0o100);
    assert.equal(readlinkSync(join(place.root, 'link')), 'run');
    assert.match(result.text, /left as you have them.*b\.txt.*\/result/);
    assert.equal(place.git('show', `${place.branches()[0]}:b.txt`), 'theirs');

    assert.equal((await place.run(['rewind', '--yes'])).code, 0);
    assert.equal(place.git('status', '--porcelain'), ' M a.txt\n M b.txt');
    assert.equal(place.read('a.txt'), 'one\n\n\n\nmine\n');
  });

  it('keeps the rules of ignored settings, and shares packages but not the project’s own', async () => {
    const place = await fleetWorld(
      {
        '.gitignore': 'node_modules/\n*.local.json\n',
        'lib/index.js': 'exports.v = 1;',
        'secret.txt': 'hunter2',
        'other.txt': 'hunter3',
      },
      {
        t: [
          call('read_file', { path: 'secret.txt' }),
          call('read_file', { path: 'other.txt' }),
          edit('lib/index.js', '1', '2'),
          bash(`node -p "require('dep').v + require('lib').v"`),
        ],
      },
    );
    const deny = ['Read(secret.txt)', `Read(/${place.root}/other.txt)`];
    place.write({
      '.oxagen/settings.local.json': { permissions: { deny } },
      'node_modules/dep/index.js': 'exports.v = 40;',
    });
    symlinkSync('../lib', join(place.root, 'node_modules/lib'));
    assert.equal((await place.fleet()).code, 0);
    const { results } = place.model.requests.at(-1);
    assert.doesNotMatch(results.join(), /hunter/);
    assert.match(results[3], /42/);
    assert.equal(place.git('status', '--porcelain'), ' M lib/index.js');
    assert.deepEqual(place.branches(), []);
  });

  it('keeps an approved hook and a file that git ignores, and commits no key', async () => {
    const hooks = {
      PreToolUse: [
        { matcher: 'bash', hooks: [{ type: 'command', command: 'echo no-shell >&2; exit 2' }] },
      ],
    };
    const place = await fleetWorld(
      { '.gitignore': 'out/', '.oxagen/settings.json': { hooks } },
      {
        t: [bash('true'), write('out/report.txt', 'kept')],
        broken: [write('a.txt', 'a'), FAILURE],
      },
    );
    place.write({ '.env': 'KEY=1', 'empty/x': '' });
    place.git('init', 'empty');
    assert.equal((await place.fleet()).code, 2);
    await place.run(['trust']);
    await place.fleet();
    assert.ok(place.model.requests.some(({ results }) => /no-shell/.test(results[0])));
    assert.equal(place.read('out/report.txt'), 'kept');
    assert.doesNotMatch(place.git('ls-tree', '-r', place.branches()[0]), /\.env/);
  });

  it('has each task judged on its own diff, and merges none that is judged not done', async () => {
    const env = { OXAGEN_PIPELINE: '', OXAGEN_MAX_REVISIONS: '0' };
    const place = await fleetWorld(
      {},
      { good: [write('good.txt', 'fine')], bad: [write('bad.txt', 'sloppy')] },
      { env },
    );
    const judge = ({ body }) =>
      verdict(!JSON.stringify(body).includes('+sloppy'), { findings: ['It is sloppy.'] });
    place.model.playAside(Array(6).fill(judge));
    const { result } = await place.fleet();
    assert.deepEqual(statuses(await place.latest()), { good: 'done', bad: 'failed' });
    assert.match(result.text, /It is sloppy/);
    assert.equal(place.git('status', '--porcelain'), '?? good.txt');
  });

  it('runs a set-up command, and skips what needs a task that failed', async () => {
    const tasks = { a: [bash('cat ready'), FAILURE], b: { dependsOn: ['a'], steps: [] } };
    const place = await fleetWorld({ '.gitignore': 'ready' }, tasks, {
      settings: { worktreeSetup: 'echo set-up > ready' },
    });
    await place.fleet();
    assert.match(place.model.requests.at(-1).results[0], /set-up/);
    assert.deepEqual(statuses(await place.latest()), { a: 'failed', b: 'skipped' });
  });

  it('has one cost ceiling, and waits out a rate limit', async () => {
    let refusals = 0;
    const limited = () =>
      refusals++ < 12 ? { status: 429, headers: { 'retry-after-ms': '5' } } : DONE;
    const patient = await fleetWorld({}, { a: [limited] }, { settings: { maxRetries: 1 } });
    assert.equal((await patient.fleet()).code, 0);

    const costly = [{ ...DONE, usage: { output: 50_000 } }];
    const place = await fleetWorld(
      {},
      { a: costly, b: costly, c: costly },
      { settings: { costCeiling: 1 } },
    );
    const { code, result } = await place.fleet('--concurrency', '1');
    assert.deepEqual([code, result.problem.code], [3, 'cost-ceiling']);
    assert.deepEqual(statuses(await place.latest()), { a: 'done', b: 'done', c: 'waiting' });
    assert.equal(result.costUsd.toFixed(4), (await place.json('cost')).totalUsd.toFixed(4));
  });

  it('shares the folder with --no-isolate, and changes nothing with --readonly', async () => {
    const place = await fleetWorld(
      { 'a.txt': 'a\nb\n' },
      { a: [edit('a.txt', 'a', 'A')], b: [edit('a.txt', 'b', 'B')] },
    );
    await place.fleet('--readonly');
    assert.equal(place.read('a.txt'), 'a\nb\n');
    await place.fleet('--no-isolate');
    assert.equal(place.read('a.txt'), 'A\nB\n');
    await place.run(['rewind', '--yes']);
    assert.equal(place.read('a.txt'), 'a\nb\n');
  });

  it('plans a goal, and runs one task of a plan from its dependencies’ branches', async () => {
    const tasks = [
      { id: 'a', prompt: 'Task a' },
      { id: 'b', prompt: 'Task b', dependsOn: ['a'] },
    ];
    const place = await fleetWorld(
      {},
      { a: [write('a.txt', 'a\n')], b: { dependsOn: ['a'], steps: [bash('cp a.txt b.txt')] } },
      { scripts: { 'Plan this goal': [{ text: JSON.stringify({ tasks }) }] } },
    );
    assert.deepEqual(JSON.parse((await place.run(['agents', '--dry-run', 'do it'])).stdout), tasks);
    assert.match((await place.fleet('--task', 'b')).result.text, /depends on "a", whose branch/);
    for (const id of ['a', 'b']) assert.equal((await place.fleet('--task', id)).code, 0);
    assert.equal(place.git('show', `${place.branches()[1]}:b.txt`), 'a');
    assert.equal(place.git('status', '--porcelain'), '');

    assert.equal((await place.run(['/fleet --concurrency 2 do it'])).code, 0);
    assert.equal(place.read('b.txt'), 'a\n');
  });

  it('is spoken to, stopped and resumed from another terminal', async () => {
    const [begun, sent] = [Promise.withResolvers(), Promise.withResolvers()];
    let isFirstRun = true;
    const place = await fleetWorld(
      {},
      {
        talks: [
          () => sent.promise.then(() => DONE),
          (request) => write('heard.txt', request.body.messages.at(-1).content[0].text),
        ],
        hangs: [
          write('begun.txt', 'x'),
          () => begun.resolve() ?? (isFirstRun ? { text: '', stall: true } : DONE),
        ],
      },
    );
    const { done, printed } = place.start(place.agents);
    await begun.promise;
    const { id } = await place.latest();
    await place.json('fleet', 'send', id, 'be brief', '--task', 'talks');
    await place.json('fleet', 'cancel', id, '--task', 'hangs');
    await printed('stderr', /hangs.*cancelled/);
    sent.resolve();
    assert.equal((await place.run(['fleet', 'watch'])).code, 1);
    await done;
    assert.match(place.read('heard.txt'), /be brief/);
    isFirstRun = false;
    assert.equal((await place.run(['fleet', 'resume'])).code, 0);
    assert.equal(place.read('begun.txt'), 'x');
  });

  for (const [plan, message] of [
    [
      [
        { id: 'a', prompt: 'x', dependsOn: ['b'] },
        { id: 'b', prompt: 'x', dependsOn: ['a'] },
      ],
      /a → b → a/,
    ],
    [[{ id: 'a', prompt: 'x', depends_on: ['b'] }], /Write "dependsOn"/],
    ['[\n{id: 1}]', /plan\.json:2/],
  ]) {
    it(`refuses a plan with ${message}`, async () => {
      const place = await fleetWorld({}, {});
      writeFiles(place.root, { 'plan.json': plan });
      const { code, stderr } = await place.run(['agents', '--tasks', 'plan.json']);
      assert.deepEqual([code, place.model.requests.length], [2, 0]);
      assert.match(stderr, message);
    });
  }
});
