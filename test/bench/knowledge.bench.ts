import assert from 'node:assert/strict';
import { importWorld } from '../support/importing.ts';
import { startServer } from '../support/language-client.ts';
import { afterTest } from '../support/oxagen.ts';
import { startPlatform } from '../support/platform.ts';
import { writeFiles } from '../support/project.ts';
import { median, ms, percentile, range, timeEach } from './measure.ts';

const wordOf = (n) => `w${n.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit])}`;
/** Some words are in most entities and most are in few, as in real text. */
const textOf = (n, length) =>
  range(length)
    .map((k) => wordOf(Math.floor(20_000 ** (((n * 7919 + k * 104_729) % 10_007) / 10_007))))
    .join(' ');

export async function* measure() {
  for (const count of [10_000, 100_000]) {
    const platform = await startPlatform();
    afterTest(platform.close);
    const nodes = range(count).map((n) => ({
      id: `n${n}`,
      name: textOf(n, 3),
      body: textOf(n, 40),
    }));
    platform.put(...nodes);
    for (const n of range(count)) platform.link(`n${n}`, 'FOLLOWS', `n${(n * 31) % count}`);
    const place = await importWorld({ 'a.txt': 'a' });
    writeFiles(place.home, { '.config/oxagen/config.json': platform.config });
    const pulls = await timeEach(2, () => place.json('graph', 'pull'));
    const server = await startServer(place);
    const [, ...searches] = await timeEach(41, async (round) => {
      const { results } = await server.ask('searchGraph', {
        query: textOf(round, 1 + (round % 8)),
      });
      assert.ok(results.length > 0);
    });
    yield [
      `A knowledge graph of ${count.toLocaleString('en')} entities: first pull, a pull with no change, then median and slowest search`,
      [...pulls, median(searches), percentile(searches, 1)].map(ms).join(', '),
    ];
  }
}
