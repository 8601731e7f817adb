import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { codeRepository, commit, gitIn, textsAt } from '../support/importing.ts';
import { world } from '../support/oxagen.ts';
import { call, scratchFolder } from '../support/project.ts';
import { openWindow } from './support/window.ts';

const PRELOAD = resolve('test/faults/support/kill-preload.cjs');
const DONE = { text: 'Done.' };

/**
 * Starts a server `kills` times. Each must `recover` from what the last one left, and is then killed
 * at a point of `work`, which is repeated until it dies. Resolves with where each was killed.
 */
async function killRepeatedly(place, { kills, seed, amongFirst, recover, work }) {
  const points = await fc.sample(fc.noBias(fc.nat(amongFirst - 1)), { seed, numRuns: kills });
  const places = [];
  for (const point of [...points, undefined]) {
    const folder = scratchFolder();
    const [order, report] = [join(folder, 'order'), join(folder, 'report')];
    const window = await openWindow(place, {
      NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)}`,
      KILL_ORDER: order,
      KILL_REPORT: report,
    });
    await recover(window).catch((error) => {
      throw new Error(`After kill ${places.length}, ${places.at(-1)}`, { cause: error });
    });
    if (point === undefined) break;
    fs.writeFileSync(`${order}.draft`, String(point));
    fs.renameSync(`${order}.draft`, order);
    const working = async () => {
      for (;;) await work(window);
    };
    await Promise.race([once(window.child, 'exit'), working()]);
    window.connection.dispose();
    places.push(fs.readFileSync(report, 'utf8'));
  }
  return places;
}

function assertKilled(places, ...patterns) {
  for (const pattern of patterns) assert.match(places.join('\n'), pattern);
}

const filesIn = (folder) => fs.readdirSync(folder, { recursive: true }).sort();

/** Every stored record, such as the review and the memories, is whole. */
function assertRecordsParse(home) {
  for (const name of filesIn(home).filter((each) => each.endsWith('.json')))
    assert.doesNotThrow(() => JSON.parse(fs.readFileSync(join(home, name), 'utf8')), name);
}

describe('a server that is killed while it writes', function () {
  this.timeout(600_000);

  it('leaves edited files whole and conversations usable, 60 times', async () => {
    const textOf = (number) => `version ${number}\n`.repeat(number % 2 ? 300 : 200);
    const names = ['plain.txt', 'linked.txt'];
    const place = await world({ files: { 'plain.txt': textOf(0), 'linked.txt': textOf(0) } });
    fs.linkSync(join(place.root, 'linked.txt'), join(place.root, 'twin.txt'));
    const known = Object.fromEntries(names.map((name) => [name, textOf(0)]));
    let version = 0;
    let conversationId = 'chat-0';

    const places = await killRepeatedly(place, {
      kills: 60,
      seed: 1,
      amongFirst: 90,
      async work(window) {
        const content = textOf(++version);
        const each = (tool, input) => ({
          calls: names.map((path) => ({ tool, input: { path, ...input } })),
        });
        const steps = [each('read_file', { limit: 1 }), each('write_file', { content }), DONE];
        place.model.play(steps);
        conversationId = `chat-${version >> 2}`;
        assert.equal((await window.turn('write', { conversationId })).status, 'complete');
        for (const name of names) known[name] = content;
      },
      async recover(window) {
        place.model.play([DONE]);
        assert.equal((await window.turn('go on', { conversationId })).status, 'complete');
        assert.deepEqual(place.model.rejections, []);
        // A shell finishes a write into a file that has hard links.
        while (filesIn(place.root).some((name) => name.includes('-whole'))) await delay(10);
        for (const name of names) {
          assert.ok([known[name], textOf(version)].includes(place.read(name)), `${name} is torn`);
          known[name] = place.read(name);
        }
        assert.equal(place.read('twin.txt'), known['linked.txt']);
        assert.deepEqual(filesIn(place.root), [...names, 'twin.txt'].sort());
      },
    });
    assertKilled(places, /halfway appendFileSync/, /halfway writeFile /, /before rename /);
    assertRecordsParse(place.home);
    for (const log of place.logFiles())
      for (const line of fs.readFileSync(log, 'utf8').split('\n').slice(0, -1)) JSON.parse(line);
  });

  it('leaves settings, definitions, titles and forks whole, 125 times', async () => {
    const place = await world({
      files: { '.oxagen/settings.json': '{\n  // Ours.\n  "maxSteps": 1000\n}\n' },
      steps: [call('list_dir', { path: '.' }), DONE, DONE],
    });
    const first = await openWindow(place);
    await first.turn('one');
    await first.turn('two');
    const messageId = (await first.next('user', 2)).id;
    await first.succeed('renameConversation', { title: 'Title 1000' });
    const folder = join(place.root, '.oxagen');
    let number = 1000;

    const places = await killRepeatedly(place, {
      kills: 125,
      seed: 2,
      amongFirst: 70,
      async work(window) {
        number++;
        for (const name of ['settings.local.json', '.gitignore'])
          fs.rmSync(join(folder, name), { force: true });
        for (const scope of ['project', 'local'])
          await window.succeed('setSetting', { key: 'maxSteps', text: `${number}`, scope });
        const rule = { kind: 'rule', name: `r${number}`, scope: 'project' };
        await window.succeed('newDefinition', rule);
        await window.succeed('renameConversation', { title: `Title ${number}` });
        await window.succeed('fork', { messageId, forkId: `fork-${number}` });
      },
      async recover(window) {
        const project = place.read('.oxagen/settings.json');
        assert.match(project, /^{\n {2}\/\/ Ours.\n {2}"maxSteps": \d{4}\n}\n$/);
        const names = filesIn(folder);
        if (names.includes('settings.local.json'))
          assert.equal(parse(place.read('.oxagen/settings.local.json')).maxSteps, number);
        if (names.some((name) => /^(settings.local.json|.gitignore)$/.test(name)))
          assert.equal(place.read('.oxagen/.gitignore'), 'settings.local.json\n');
        for (const name of names.filter((each) => each.endsWith('.md'))) {
          assert.match(place.read(`.oxagen/${name}`), /^---\n.*checks you ran.\n$/s);
        }
        const { conversations } = await window.succeed('conversations');
        for (const { title } of conversations) assert.match(title, /^(Fork of )?Title \d{4}$/);
        for (const log of place.logFiles())
          assert.match(fs.readFileSync(log, 'utf8'), /"type":"end"[^\n]*\n$/);
        await window.succeed('setSetting', { key: 'maxSteps', text: '1000', scope: 'project' });
        assert.doesNotMatch(fs.readdirSync(folder).join(' '), /\.tmp|settings.json.lock/);
      },
    });
    assertKilled(places, /halfway writeFile /, /before rename /);
    const last = await openWindow(place);
    for (const { id } of (await last.succeed('conversations')).conversations) {
      place.model.play([DONE]);
      assert.equal((await last.turn('go on', { conversationId: id })).status, 'complete');
    }
  });

  it('publishes all of an import or none, and completes it afterwards, 15 times', async () => {
    const commands = (number) => ({
      '.cursor/rules/a.mdc': `Keep a${number} short.`,
      '.cursor/rules/b.mdc': `Test b${number} first.`,
    });
    const place = await world();
    codeRepository(commands(0), {}, place.root);
    const repository = join(place.home, '.oxagen/steering/local');
    function publishedVersion() {
      const texts = Object.values(textsAt(repository, 'main', 'steering/')).join();
      const latest = (letter) =>
        Math.max(...Array.from(texts.matchAll(` ${letter}(\\d+) `), ([, each]) => Number(each)));
      assert.equal(latest('a'), latest('b'));
      return latest('a');
    }
    let version = 0;

    const places = await killRepeatedly(place, {
      kills: 15,
      seed: 3,
      amongFirst: 110,
      async work(window) {
        commit(place.root, commands(++version));
        await window.importAll();
      },
      async recover(window) {
        if (version > 0) assert.ok([version - 1, version].includes(publishedVersion()));
        await window.importAll();
        assert.equal(publishedVersion(), version);
        assert.equal(gitIn(repository, 'status', '--porcelain'), '');
      },
    });
    assertKilled(places, /before execFile/, /halfway/);
    assertRecordsParse(place.home);
    gitIn(repository, 'fsck');
  });
});
