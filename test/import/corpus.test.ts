// Real repositories' files, when OXAGEN_CORPUS names a folder of `{ files, symlinks }` records.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitIn, importWorld } from '../support/importing.ts';

const corpus = process.env.OXAGEN_CORPUS;

(corpus ? describe : describe.skip)('importing real repositories', () => {
  for (const record of corpus ? readdirSync(corpus).filter((name) => name.endsWith('.json')) : []) {
    it(`${record}: every line is accounted for, and a second import changes nothing`, async () => {
      const { files, symlinks } = JSON.parse(readFileSync(join(corpus, record), 'utf8'));
      const place = await importWorld(files, { links: symlinks });
      const scanned = await place.scan();
      const known = scanned.flatMap(({ path, items }) => [
        path,
        ...(items[0]?.files ?? []).map((file) => join(path, '..', file)),
      ]);
      assert.deepEqual(
        Object.keys(files).filter((path) => !known.includes(path)),
        [],
      );
      for (const { path, items, leftOut, isUnread } of scanned) {
        const lines = isUnread ? [] : (files[path]?.split(/\r?\n/) ?? []);
        const covers = (index) => (entry) => entry.line <= index + 1 && index < entry.endLine;
        const lost = lines.filter(
          (line, index) => line.trim() && ![...items, ...leftOut].some(covers(index)),
        );
        assert.deepEqual(lost, [], path);
      }

      const { repo } = await place.import();
      await place.merge();
      const before = gitIn(repo, 'show-ref');
      assert.deepEqual((await place.import()).branches, []);
      assert.equal(gitIn(repo, 'show-ref'), before);
      assert.equal((await place.run(['steering', 'show'])).code, 0);
    });
  }
});
