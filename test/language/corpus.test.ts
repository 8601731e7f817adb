// Real repositories' files, when OXAGEN_CORPUS names a folder of `{ files, symlinks }` records.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { summaryOf } from '../../server/config/definitions/definition.ts';
import { Folders } from '../../server/language/subject.ts';
import { checkFiles, configurationFiles, validationOf } from '../../server/language/validate.ts';
import { workspace } from './support.ts';

const corpus = process.env.OXAGEN_CORPUS;
const DEFINITION =
  /^(.*?)\.(?:claude|oxagen|neoism|oculus)\/(?:(agent|command|rule)s\/.*\.md|skills\/.*\/SKILL\.md)$/;

/** A key's lines as they are written, found without the product's parser. */
function written(text, key) {
  const block = /^\s*---\r?\n([\s\S]*?)\n---/.exec(text)?.[1] ?? '';
  return new RegExp(`^${key}:(.*(?:\\r?\\n[ -].*)*)`, 'm').exec(block)?.[1];
}

const wordsOf = (text) => text.replace(/\\[nrt]/g, ' ').match(/[\p{L}\p{N}]+/gu) ?? [];

(corpus ? describe : describe.skip)('real repositories', () => {
  const records = corpus ? readdirSync(corpus).filter((name) => name.endsWith('.json')) : [];
  it('are there', () => assert.ok(records.length > 0));

  for (const record of records) {
    it(`${record} loads whole, with no error`, async () => {
      const { files, symlinks } = JSON.parse(readFileSync(join(corpus, record), 'utf8'));
      const { root, env } = workspace(files, { git: true });
      for (const [name, target] of Object.entries(symlinks)) {
        mkdirSync(dirname(join(root, name)), { recursive: true });
        symlinkSync(target, join(root, name));
      }
      const folders = new Folders([root], env);
      const paths = await configurationFiles(folders, root);
      const { problems } = validationOf(await checkFiles(folders, paths));
      assert.deepEqual(
        problems.filter(({ severity }) => severity === 'error'),
        [],
      );

      for (const [name, text] of Object.entries(files)) {
        const [, folder, kind = 'skill'] = DEFINITION.exec(name) ?? [];
        if (folder === undefined) continue;
        assert.ok(paths.includes(join(root, name)), name);
        const { all } = await (await folders.project(join(root, folder))).catalog(kind);
        const { description, tools = [] } = summaryOf(
          all.find(({ file }) => file?.path === join(root, name)),
        );
        const expected = wordsOf(written(text, 'description') ?? '');
        assert.deepEqual(wordsOf(description).slice(0, expected.length), expected, name);
        const limit = written(text, '(?:tools|allowedTools|allowed-tools)') ?? '';
        assert.deepEqual(wordsOf(tools.join(' ')), wordsOf(limit), name);
      }
    });
  }
});
