import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { edit, write } from '../support/calls.ts';
import { runCalls, world } from '../support/oxagen.ts';
import { whenEnded } from '../support/processes.ts';

const bin = (name) => resolve('node_modules/.bin', name);
const installing =
  (name) =>
  ({ root }) => {
    mkdirSync(join(root, 'node_modules/.bin'), { recursive: true });
    symlinkSync(bin(name), join(root, 'node_modules/.bin', name));
  };
/** What the model heard between each call's result and its next reply. */
const heard = ({ model }) =>
  model.requests.slice(1).map(({ body }) =>
    body.messages
      .at(-1)
      .content.flatMap(({ text }) => text ?? [])
      .join('\n'),
  );

describe('the formatter setting', () => {
  it('formats with the project’s own Prettier, tells the model, and rewinds', async () => {
    const name = "it's $(a) b.js";
    const place = await runCalls(
      [
        edit(name, 'let a = 1;', "let  b='x'"),
        edit(name, 'let b = "x";', 'let c = 3;'),
        write('bad.js', 'let = (\n'),
      ],
      {
        files: { [name]: 'let a = 1;\n', '.neoism/config.json': { agent: { formatter: true } } },
        args: ['--trust'],
        prepare: installing('prettier'),
      },
    );
    assert.match(place.results[0], /It was then formatted:.*\+let b = "x";/s);
    assert.deepEqual([place.read(name), place.read('bad.js')], ['let c = 3;\n', 'let = (\n']);
    assert.match(heard(place)[2], /formatter prettier failed on bad\.js.*SyntaxError/s);
    await place.run(['rewind', '--yes']);
    assert.equal(place.read(name), 'let a = 1;\n');
  });

  it('runs a formatter of the user’s in place of a built-in one, on its files alone', async () => {
    const formatter = {
      loud: { command: ['sed', '-i.bak', 's/a/A/', '$FILE'], extensions: ['js'] },
      prettier: {},
    };
    const place = await runCalls([write('x.js', 'a  =1\n'), write('x.txt', 'a\n')], {
      settings: { formatter },
      args: ['--trust'],
      prepare: installing('prettier'),
    });
    assert.deepEqual([place.read('x.js'), place.read('x.txt')], ['A  =1\n', 'a\n']);
  });

  it('runs nothing of a folder that is not trusted, or that is turned off', async () => {
    const cases = [
      { settings: { formatter: true } },
      { settings: { formatter: { prettier: { disabled: true } } }, args: ['--trust'] },
    ];
    for (const options of cases) {
      const place = await runCalls([write('x.js', 'a  =1\n')], {
        ...options,
        prepare: installing('prettier'),
      });
      assert.equal(place.read('x.js'), 'a  =1\n');
    }
    for (const key of ['formatter', 'lsp']) {
      const { code, stderr } = await (
        await world({ files: { '.oxagen/settings.json': { [key]: true } } })
      ).run(['go']);
      assert.equal(code, 2);
      assert.match(stderr, new RegExp(`${key} = true`));
    }
  });
});

describe('the lsp setting', function () {
  this.timeout(60_000);

  it('gives the judge the errors that the last edit left', async () => {
    const command = [bin('tsc'), '--lsp', '--stdio'];
    const { model } = await runCalls([edit('a.ts', '= 1', '= "one"')], {
      files: { 'a.ts': 'export const n: number = 1;\n' },
      settings: { lsp: { native: { command, extensions: ['.ts'] } } },
      env: { OXAGEN_PIPELINE: '' },
    });
    assert.match(model.requests.at(-1).raw, /<diagnostics>\\nAfter the last edit: .*a\.ts:1: /);
  });

  it('reports only new errors, from the built-in Pyright, which pushes them', async () => {
    const files = { 'a.py': 'old: int = "x"\nnew: str = "y"\n' };
    const place = await runCalls(
      [edit('a.py', 'new: str = "y"', '\nnew: str = 2'), edit('a.py', '= 2', '= "z"')],
      {
        files,
        settings: { lsp: true },
        args: ['--trust'],
        prepare: installing('pyright-langserver'),
      },
    );
    const [first, second] = heard(place);
    assert.match(
      first,
      /^The language server pyright reports 1 new error since your edits:\na\.py:3: .*"str"/,
    );
    assert.equal(second, '');
  });

  it('asks a server that waits to be asked, and leaves no process behind', async () => {
    const command = ['sh', '-c', 'echo $$ > pid; exec "$0" --lsp --stdio', bin('tsc')];
    const files = { 'tsconfig.json': {}, 'lib.ts': 'export const twice = (n: number) => 2 * n;\n' };
    const place = await runCalls(
      [write('use.ts', "import { twice } from './lib';\ntwice('2');\n")],
      { files, settings: { lsp: { native: { command, extensions: ['.ts'] } } } },
    );
    assert.match(heard(place)[0], /use\.ts:2: Argument of type 'string'/);
    await whenEnded(place.read('pid').trim());
  });

  for (const [command, cause] of [
    [['sh', '-c', 'echo no licence >&2; exit 3'], /status 3\. no licence/],
    [['no-such-server'], /ENOENT/],
    [undefined, /lsp.broken needs "command"/],
  ]) {
    it(`says why ${command?.at(-1) ?? 'no command'} fails, and goes on`, async () => {
      const calls = [{ tool: 'write_file', input: { path: 'a.txt', content: 'a' } }];
      const place = await world({
        steps: [{ calls }, { text: 'Done.' }],
        settings: { lsp: { broken: { command, extensions: ['.txt'] } } },
      });
      const { code, stderr } = await place.run(['go']);
      assert.equal(code, 0, stderr);
      assert.match(stderr, cause);
    });
  }
});
