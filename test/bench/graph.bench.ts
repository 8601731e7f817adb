// With OXAGEN_BENCH_REPO, a clone of that git repository is measured too.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitIn } from '../support/importing.ts';
import { startServer } from '../support/language-client.ts';
import { world } from '../support/oxagen.ts';
import { editToDiagnostics, settings } from './language.bench.ts';
import { median, ms, range, timeEach } from './measure.ts';

const env = { OXAGEN_CODE_GRAPH: 'true' };
const WORDS = 'parse matrix order solve print cache limit value series token queue format'.split(
  ' ',
);
const QUESTION = 'where is the order of a series limited?';
const REPORT = `Printing a matrix fails\n${range(40)
  .map((n) => `When ${WORDS[n % 12]}_${WORDS[n % 7]}(x${n}) is called, the value is wrong.`)
  .join('\n')}`;

const nameOf = (n) => `${WORDS[n % 12]}_${WORDS[(n >> 4) % 12]}_${n % 5000}`;
const moduleOf = (file) =>
  range(20)
    .map((n) => file * 20 + n)
    .map(
      (n) =>
        `def ${nameOf(n)}(x):\n    """Gives the ${WORDS[n % 11]} of x."""\n    return ${nameOf(n * 7)}(x) + ${n}\n`,
    )
    .join('\n');
const generated = (count) =>
  Object.fromEntries(range(count).map((n) => [`src/p${n % 50}/m${n}.py`, moduleOf(n)]));

/** Of the command and its indexing processes together. */
async function firstIndex(place) {
  const start = performance.now();
  const { child, done } = place.start(['graph', 'index']);
  let peak = 0;
  const timer = setInterval(() => {
    const rows = execFileSync('ps', ['-eo', 'pid=,ppid=,rss=']).toString().trim().split('\n');
    const family = rows
      .map((row) => row.trim().split(/\s+/).map(Number))
      .filter(([pid, parent]) => [pid, parent].includes(child.pid));
    peak = Math.max(
      peak,
      family.reduce((sum, [, , size]) => sum + size, 0),
    );
  }, 300);
  assert.equal((await done).code, 0);
  clearInterval(timer);
  return `${ms(performance.now() - start)}, ${Math.round(peak / 1024)} MB`;
}

async function* measureIn(title, place, changed) {
  yield [`${title}: the first index`, await firstIndex(place)];
  const { ask } = await startServer(place);
  const time = async (work) => ms(median(await timeEach(15, work)));
  const update = async () =>
    assert.deepEqual((await ask('updateGraph', { isAsked: true })).problem, undefined);
  yield [`${title}: finding that nothing changed`, await time(update)];
  yield [
    `${title}: one changed file, finding it included`,
    await time((n) => appendFileSync(join(place.root, changed), `# ${n}\n`) ?? update()),
  ];
  for (const [what, query] of Object.entries({ question: QUESTION, 'long report': REPORT })) {
    const search = async () => assert.ok((await ask('searchGraph', { query })).results.length > 0);
    yield [`${title}: a warm search for a ${what}`, await time(search)];
  }
  yield [
    `${title}: \`oxagen graph search\`, with no daemon`,
    await time(() => place.run(['graph', 'search', '-q', QUESTION])),
  ];
}

export async function* measure() {
  for (const count of [1000, 10_000])
    yield* measureIn(
      `${count.toLocaleString('en')} files`,
      await world({ files: generated(count), env }),
      'src/p0/m0.py',
    );
  if (process.env.OXAGEN_BENCH_REPO) {
    const place = await world({ env });
    gitIn(place.root, 'clone', '--quiet', '--shared', process.env.OXAGEN_BENCH_REPO, '.');
    const sources = gitIn(place.root, 'ls-files', '*.py').split('\n');
    yield* measureIn('The repository', place, sources[sources.length >> 1]);
  }
  for (const isIndexing of [false, true]) {
    const place = await world({ files: generated(10_000), env });
    const index = ({ ask }) => isIndexing && ask('updateGraph');
    const time = await editToDiagnostics(place, '.oxagen/settings.json', settings(50), index);
    yield [`Edit to diagnostics, p95, ${isIndexing ? 'while indexing' : 'at rest'}`, time];
  }
}
