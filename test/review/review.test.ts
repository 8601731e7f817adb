import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { Review } from '../../server/runtime/review/review.ts';
import { BlobStore, checkpointFolder } from '../../server/workspace/checkpoints/blob-store.ts';
import { localWorkspace } from '../../server/workspace/local-workspace.ts';
import { scratchFolder } from '../support/project.ts';
import { atHome } from '../support/rules.ts';

/** One file under review. Undefined content is no file. */
async function reviewed(...versions) {
  const root = scratchFolder();
  const path = join(root, 'f');
  const store = new BlobStore(root);
  const read = () => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);
  const write = (text) =>
    text === undefined ? rmSync(path, { force: true }) : writeFileSync(path, text);
  const stateOf = (text) =>
    text === undefined ? undefined : { blob: store.put(Buffer.from(text)) };
  const latest = {};
  const publish = ({ files }) => {
    [latest.shown] = files;
  };
  const file = {
    root,
    read,
    shown: () => latest.shown,
    removed: () => latest.shown?.hunks.map(({ removedText }) => removedText.join()) ?? [],
    async reopen() {
      latest.review = await Review.open({ workspace: localWorkspace(root, {}), publish });
      await latest.review.refresh();
    },
    async agentWrites(text) {
      const before = stateOf(read());
      write(text);
      await latest.review.record('chat', [{ path, before, after: stateOf(text) }], 'edit');
    },
    async personWrites(text) {
      write(text);
      await latest.review.refresh([path]);
    },
    decide: (verdict, index) => latest.review.decide(verdict, path, latest.shown.hunks[index]?.id),
    review: () => latest.review,
    original: () => latest.review.original(path),
    notes: async () =>
      (await latest.review.takeNotes('chat', async () => {})).map(({ text }) => text),
  };
  write(versions[0]);
  await file.reopen();
  for (const text of versions.slice(1)) await file.agentWrites(text);
  return file;
}

const check = (title, test) => it(title, () => atHome(scratchFolder(), test));

describe('the agent’s text coming back', () => {
  const [BASE, AGENT] = ['a\nb\nc\n', 'A\nb\nC\n'];

  check('lists an undone hunk again, and tells the model', async () => {
    const file = await reviewed(BASE, AGENT);
    await file.decide('undo', 0);
    assert.deepEqual(file.removed(), ['c']);
    await file.personWrites(AGENT);
    assert.deepEqual(file.removed(), ['a', 'c']);
    assert.match((await file.notes()).at(-1), /is back in f/);
    await file.decide('undo');
    assert.equal(file.read(), BASE);
  });

  for (const [what, base, agent] of [
    ['changed file', BASE, AGENT],
    ['new file', undefined, AGENT],
    ['new empty file', undefined, ''],
    ['deletion', BASE, undefined],
    ['binary file', '\0a', '\0b'],
  ]) {
    check(`lists an undone ${what} again, after a restart too`, async () => {
      const file = await reviewed(base, agent);
      const listed = file.shown();
      await file.decide('undo');
      assert.deepEqual([file.read(), file.shown()], [base, undefined]);
      await file.reopen();
      await file.personWrites(agent);
      assert.deepEqual(file.shown(), listed);
      await file.decide('undo');
      assert.equal(file.read(), base);
    });
  }

  check('lists what came back while the editor was closed, unless days have passed', async () => {
    for (const [age, expected] of [
      [0, ['a', 'c']],
      [2 * 24 * 60 * 60 * 1000, []],
    ]) {
      const file = await reviewed(BASE, AGENT);
      await file.decide('undo');
      const path = join(checkpointFolder(file.root), 'review.json');
      const stored = readFileSync(path, 'utf8');
      writeFileSync(
        path,
        stored.replace(/(?<="time":)\d+/, (time) => time - age),
      );
      writeFileSync(join(file.root, 'f'), AGENT);
      await file.reopen();
      assert.deepEqual(file.removed(), expected);
    }
  });

  check('lists a redo after the model has heard of the Ctrl+Z', async () => {
    const file = await reviewed(BASE, AGENT);
    await file.personWrites(BASE);
    assert.match((await file.notes())[0], /took back/);
    await file.personWrites(AGENT);
    assert.deepEqual(file.removed(), ['a', 'c']);
  });

  check('lists a version that the agent had itself replaced', async () => {
    const file = await reviewed('a\n', 'B\n', 'C\n', 'a\n');
    for (const text of ['C\n', 'B\n']) {
      await file.personWrites(text);
      assert.deepEqual([file.removed(), file.shown().isOutdated], [['a'], false]);
    }
  });

  check('leaves out what was kept, and the person’s own lines', async () => {
    const file = await reviewed(BASE, AGENT);
    await file.decide('undo', 0);
    await file.decide('keep');
    await file.personWrites('mine\nb\nC\n');
    assert.equal(file.shown(), undefined);
    await file.personWrites('A\nb\nC\nmine\n');
    assert.equal(await file.original(), 'a\nb\nC\nmine\n');
  });

  check('doesn’t list a change that was made again and kept', async () => {
    const file = await reviewed(BASE, AGENT);
    await file.decide('undo');
    await file.agentWrites(AGENT);
    await file.decide('keep');
    await file.personWrites(`${AGENT}mine\n`);
    assert.equal(file.shown(), undefined);
  });

  check('opens a stored review that has no withdrawn changes', async () => {
    const file = await reviewed(BASE, AGENT);
    const path = join(checkpointFolder(file.root), 'review.json');
    const { format, files, notes } = JSON.parse(readFileSync(path, 'utf8'));
    writeFileSync(path, JSON.stringify({ format, files, notes }));
    await file.reopen();
    await file.decide('undo');
    assert.equal(file.read(), BASE);
  });
});

describe('an encoding', () => {
  check('that the person chose after the change outlasts its undoing', async () => {
    const file = await reviewed('é\na\n', 'é\nA\n');
    const wide = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
    await file.personWrites(wide('é\nA\n'));
    await file.decide('undo');
    assert.deepEqual(readFileSync(join(file.root, 'f')), wide('é\na\n'));
  });
});

describe('line ends', () => {
  check('stay as they were in a file that mixes them', async () => {
    const file = await reviewed('a\r\nb\nc\nd\n', 'A\r\nb\nC\nd\n');
    await file.decide('undo', 0);
    assert.equal(file.read(), 'a\r\nb\nC\nd\n');
  });

  check('follow the person who converted the file', async () => {
    const file = await reviewed('a\nb\nc', 'A\nb\nC');
    await file.personWrites('A\r\nb\r\nC');
    await file.decide('undo');
    assert.equal(file.read(), 'a\r\nb\r\nc');
  });
});

describe('any review', () => {
  const layout = fc.record({
    mark: fc.constantFrom('', '\uFEFF'),
    lineEnd: fc.constantFrom('\n', '\r\n'),
    hasLastEnd: fc.boolean(),
  });
  const laidOut = (lines, { mark, lineEnd, hasLastEnd }) =>
    mark + lines.join(lineEnd) + (hasLastEnd ? lineEnd : '');
  // Few different lines, so that a diff has many ways to align them.
  const lines = fc.array(fc.constantFrom('', '}', 'a', 'b', 'é'), { maxLength: 9 });
  const picks = fc.iterator(fc.nat(), { minLength: Infinity });
  const forAny = (title, inputs, test) =>
    check(title, () => fc.assert(fc.asyncProperty(...inputs, test), { seed: 1, numRuns: 60 }));

  const twoTexts = fc
    .tuple(lines, lines, layout, layout)
    .map(([base, agent, first, second]) => [laidOut(base, first), laidOut(agent, second)]);

  const plain = (text) => text.replaceAll(/[\uFEFF\r]/g, '');

  async function decideEach(file, verdict, order, afterEach = () => {}) {
    for (let left = 20; file.shown(); left--) {
      assert.ok(left > 0 && !file.shown().isOutdated);
      await file.decide(verdict, order.next().value % file.shown().hunks.length);
      afterEach();
    }
  }

  forAny(
    'gives the baseline when undone, whole or in any order',
    [twoTexts, picks],
    async ([base, agent], order) => {
      const file = await reviewed(base, agent);
      await decideEach(file, 'undo', order);
      assert.equal(file.read(), base);
      await file.agentWrites(agent);
      if (file.shown()) await file.decide('undo');
      assert.equal(file.read(), base);
    },
  );

  forAny(
    'leaves the text alone when kept in any order',
    [twoTexts, picks],
    async ([base, agent], order) => {
      const file = await reviewed(base, agent);
      await decideEach(file, 'keep', order, () => assert.equal(file.read(), agent));
    },
  );

  forAny(
    'follows Ctrl+Z back through undone hunks',
    [twoTexts, picks],
    async ([base, agent], order) => {
      const file = await reviewed(base, agent);
      const history = [agent];
      await decideEach(file, 'undo', order, () => history.push(file.read()));
      for (const text of [...history.toReversed(), base]) {
        await file.personWrites(text);
        assert.equal(file.shown()?.isOutdated, text === base ? undefined : false);
        if (text !== base) assert.equal(plain(await file.original()), plain(base));
      }
    },
  );

  // Each place is changed by one side, and has lines of its own around it.
  const place = fc.record({
    by: fc.constantFrom('person', 'keep', 'undo'),
    sizes: fc.constantFrom([0, 1], [0, 2], [1, 0], [2, 0], [1, 1], [1, 3], [3, 2]),
  });
  const inputs = [fc.array(place, { minLength: 1, maxLength: 6 }), layout, picks];
  forAny(
    'ends with what was kept and all that the person wrote',
    inputs,
    async (places, layout, order) => {
      const textWith = (...sides) => {
        const parts = places.map(({ by, sizes }, index) => {
          const version = Number(sides.includes(by));
          const own = Array.from(
            { length: sizes[version] },
            (_, n) => `${by} ${index}.${version}.${n}`,
          );
          return index === 0 ? [...own, 'between'] : [`before ${index}`, ...own];
        });
        return laidOut(parts.flat(), layout);
      };
      const file = await reviewed(textWith(), textWith('keep', 'undo'));
      await file.personWrites(textWith('keep', 'undo', 'person'));
      const verdicts = places.map(({ by }) => by).filter((by) => by !== 'person');
      while (verdicts.length > 0) {
        assert.equal(file.shown().hunks.length, verdicts.length);
        const index = order.next().value % verdicts.length;
        await file.decide(verdicts.splice(index, 1)[0], index);
      }
      assert.deepEqual([file.read(), file.shown()], [textWith('keep', 'person'), undefined]);
    },
  );
});

describe('a file under review', () => {
  check('is followed to its new name, and with its folder', async () => {
    const file = await reviewed('a\nb\nc\n', 'A\nb\nC\n');
    mkdirSync(join(file.root, 'old'));
    for (const names of [
      ['f', 'old/g'],
      ['old', 'new'],
    ]) {
      const [from, to] = names.map((name) => join(file.root, name));
      renameSync(from, to);
      await file.review().followMoves([{ from, to }]);
    }
    await file.review().followMoves([{ from: join(file.root, 'ne'), to: join(file.root, 'x') }]);
    await file.reopen();
    assert.deepEqual([file.shown().name, file.removed()], ['new/g', ['a', 'c']]);
    assert.deepEqual(await file.review().decide('undo'), []);
    assert.equal(readFileSync(join(file.root, 'new/g'), 'utf8'), 'a\nb\nc\n');
    assert.equal(file.read(), undefined);
  });

  check('is described when it is binary, and undone whole', async () => {
    const file = await reviewed('\0\0\0one', '\0\0\0two');
    const { type, before, now } = file.shown().summary;
    assert.equal(type, 'Binary');
    assert.match(before, /^A binary file of 6 /);
    assert.notEqual(now, before);
    await file.decide('undo');
    assert.equal(file.read(), '\0\0\0one');
  });
});
