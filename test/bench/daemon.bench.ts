// Set OXAGEN_BENCH_REPO to measure a copy of a real repository, rather than generated files.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { daemonWorld } from '../support/daemon.ts';
import { median, ms, range, timeEach } from './measure.ts';

const QUESTION = 'where is the determinant of a matrix simplified?';
const ROUNDS = 4;

const generated = () =>
  Object.fromEntries(
    range(2000).map((file) => [
      `package${file % 40}/module${file}.py`,
      range(30)
        .map((n) => `def simplify_${file}_${n}(matrix):\n    return step_${n}(matrix)\n`)
        .join('\n'),
    ]),
  );

export async function* measure() {
  const { OXAGEN_BENCH_REPO } = process.env;
  const { run, daemon, model, root, found } = await daemonWorld({
    files: OXAGEN_BENCH_REPO ? {} : generated(),
    env: { OXAGEN_PIPELINE: 'true' },
  });
  if (OXAGEN_BENCH_REPO) cpSync(OXAGEN_BENCH_REPO, root, { recursive: true });
  await found(QUESTION);
  const commands = {
    '`graph search`': ['graph', 'search', '-q', QUESTION],
    'A lookup turn with no step': [QUESTION],
  };
  const times = new Map();
  for (const action of range(ROUNDS).flatMap(() => ['stop', 'start'])) {
    await daemon(action);
    await found(QUESTION);
    for (const [name, args] of Object.entries(commands)) {
      const figure = `${name}, ${action === 'start' ? 'with' : 'without'} the daemon`;
      const measured = await timeEach(3, async () => {
        model.play([{ text: 'Done.' }]);
        assert.equal((await run(args)).code, 0);
      });
      times.set(figure, [...(times.get(figure) ?? []), ...measured]);
    }
  }
  for (const [figure, measured] of times) yield [figure, ms(median(measured))];
  yield ['The daemon’s memory', `${Math.round((await daemon('status')).memoryBytes / 1e6)} MB`];
}
