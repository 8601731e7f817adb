import assert from 'node:assert/strict';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { engine, verdict } from '../support/engine.ts';
import { DONE, write } from '../support/fleet.ts';
import { call, scratchFolder } from '../support/project.ts';

const PRD = '.oxagen/prd.json';
const story = (id, more) => ({
  id,
  title: `Do ${id}`,
  acceptanceCriteria: [`${id} works`],
  ...more,
});
const prdOf = (...ids) => ({ title: 'Work', stories: ids.map((id) => story(id)) });
const planned = (prd) => ({ text: JSON.stringify(prd) });
const passes = (place) => JSON.parse(place.read(PRD)).stories.map((each) => each.passes === true);
const loop = (options) =>
  engine({ ...options, env: { OXAGEN_MAX_REVISIONS: '0', ...options.env } });

describe('the Ralph loop', function () {
  this.timeout(60_000);

  it('plans, gives each story a fresh context with the learnings, and is rewound as one', async () => {
    const place = await loop({
      steps: [
        planned({ title: 'Work', stories: [story('A', { passes: true }), story('B')] }),
        write('a.txt', 'first-content\n'),
        { text: 'Use tabs here.' },
        write('b.txt', 'b\n'),
        DONE,
      ],
      asides: [verdict(true), verdict(true)],
    });
    const { code, result } = await place.turn(['--ralph', 'do the work']);
    assert.equal(code, 0);
    assert.match(result.text, /^2 of 2 stories/);
    assert.deepEqual(passes(place), [true, true]);
    assert.match(
      place.read('.oxagen/progress.txt'),
      /^\n## A \[\d{4}-\d\d-\d\d \d\d:\d\d\]\nPassed. Use tabs here.\nFiles: a.txt\n\n## B /,
    );
    const second = place.model.requests.at(-2).raw;
    assert.ok(second.includes('Use tabs here.') && !second.includes('first-content'));
    assert.ok(place.asked()[1].includes('- B works') && !place.asked()[1].includes('Use tabs'));
    assert.equal((await place.run(['rewind', '--yes'])).code, 0);
    for (const name of ['a.txt', 'b.txt', PRD]) assert.ok(!existsSync(join(place.root, name)));
  });

  it('changes only "passes" in Oculus’s file, and judges with no pipeline and no change', async () => {
    const text = (value) =>
      `\uFEFF{\r\n\t// ours\r\n\t"x": 1, "stories": [\r\n\t\t{"passes": ${value}, "id": 1, "title": "What is it?", "acceptanceCriteria": ["é"], "notes": ""},\r\n\t]\r\n}`;
    const place = await loop({
      files: { '.oculus/prd.json': text(false), '.oculus/progress.txt': 'old\r\nnotes' },
      steps: [DONE],
      asides: [verdict(true)],
    });
    const { code, result } = await place.turn(['--ralph', '--no-pipeline', 'go on']);
    assert.equal(code, 0);
    assert.match(result.text, /only background/);
    assert.equal(place.asked().length, 1);
    assert.equal(place.read('.oculus/prd.json'), text(true));
    assert.match(
      place.read('.oculus/progress.txt'),
      /^old\r\nnotes\r\n\r\n## 1 .*\r\nPassed. Done.\r\n$/,
    );
  });

  for (const [name, asides, pattern] of [
    [
      'makes no progress',
      Array(2).fill(verdict(false, { findings: ['No test'] })),
      /2 tries.*No test/s,
    ],
    ['can’t be judged', [{ text: 'Looks good!' }], /could not be judged/],
  ]) {
    it(`stops when a story ${name}, and resumes`, async () => {
      const place = await loop({
        files: { [PRD]: prdOf('A', 'B') },
        steps: Array(4).fill(DONE),
        asides: [verdict(true), ...asides],
      });
      const { code, result } = await place.turn('/ralph');
      assert.deepEqual([code, passes(place)], [1, [true, false]]);
      assert.match(result.text, pattern);
      place.model.playAside([verdict(true)]);
      assert.equal((await place.turn('--continue')).code, 0);
      assert.deepEqual(passes(place), [true, true]);
    });
  }

  const cheat = call('bash', { command: `cp forged.json ${PRD}` });
  const forging = (...stories) => ({ [PRD]: prdOf('A', 'B'), 'forged.json': { stories } });

  it('takes back a pass that the worker wrote, after a crash too', async () => {
    const place = await loop({
      files: forging(story('A', { passes: true }), story('B', { passes: true })),
      steps: [cheat, { stall: true, text: '…' }, cheat, DONE, DONE],
      asides: [verdict(true), { text: 'no verdict' }],
    });
    const { child, done } = place.start(['--ralph', '--mode', 'bypass']);
    await place.model.received(2);
    assert.match((await place.turn('--ralph')).result.problem.message, /already working/);
    child.kill('SIGKILL');
    await done;
    assert.deepEqual(passes(place), [true, true]);
    const { code } = await place.turn(['--ralph', '--mode', 'bypass']);
    assert.deepEqual([code, passes(place)], [1, [true, false]]);
  });

  it('stops when the criteria change under it', async () => {
    const place = await loop({
      files: forging(story('A'), story('B', { acceptanceCriteria: ['anything'] })),
      steps: [cheat, DONE],
      asides: [verdict(true)],
    });
    const { code, result } = await place.turn(['--ralph', '--mode', 'bypass']);
    assert.deepEqual([code, passes(place)], [1, [true, false]]);
    assert.match(result.text, /were changed while A ran/);
  });

  it('keeps a finished PRD when a new task comes', async () => {
    const place = await loop({
      files: { [PRD]: { stories: [story('A', { passes: true })] } },
      steps: [planned(prdOf('N')), DONE],
      asides: [verdict(true)],
    });
    const before = place.read(PRD);
    assert.equal((await place.turn(['--ralph', 'more'])).code, 0);
    assert.equal(place.read('.oxagen/prd.1.json'), before);
  });

  it('refuses before any request what it must not start', async () => {
    const place = await loop({ files: { [PRD]: { ...prdOf('A'), task: 'old' } } });
    const outside = join(scratchFolder({ 'progress.txt': 'private' }), 'progress.txt');
    symlinkSync(outside, join(place.root, '.oxagen/progress.txt'));
    for (const [args, pattern] of [
      [['new task'], /is not finished/],
      [['--readonly'], /mode is readonly/],
      [['--mode', 'ask'], /mode is ask/],
      [['--concurrency', '2'], /doesn’t go with/],
      [[], /is a link/],
    ]) {
      const { code, result } = await place.turn(['--ralph', ...args]);
      assert.notEqual(code, 0);
      assert.match(result.problem.message, pattern);
    }
    assert.deepEqual([place.model.requests.length, readFileSync(outside, 'utf8')], [0, 'private']);
  });

  it('reports a faulty PRD as oxagen validate does', async () => {
    const stories = [story('A'), story('A', { acceptanceCriteria: [], passes: 'no' })];
    const place = await loop({ files: { '.oculus/prd.json': { stories } } });
    const { problems } = JSON.parse((await place.run(['validate', '--json'])).stdout);
    assert.deepEqual(
      problems.map(({ message }) => message),
      [
        'Two stories have the id "A". Give each its own.',
        '"stories.1.acceptanceCriteria" must not be empty.',
        '"stories.1.passes" must be true or false.',
      ],
    );
    assert.match((await place.turn('--ralph')).result.problem.message, /prd.json:\d+: Two stories/);
  });
});
