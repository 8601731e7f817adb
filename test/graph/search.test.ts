import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import {
  closeSync,
  cpSync,
  globSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { cluesOf } from '../../server/graph/search/clues.ts';
import { commit, gitIn, importWorld } from '../support/importing.ts';
import { runCalls } from '../support/oxagen.ts';
import { call, scratchFolder } from '../support/project.ts';

const SHOP = {
  '.gitignore': 'build/\n',
  'src/cart.ts': `import { convert } from './money';
export class Cart {
  total(): number {
    return convert(1);
  }
}
export class GiftCart extends Cart {}
`,
  'src/money.ts': `export function convert(amount: number) {
  if (amount < 0) throw new Error(\`cannot take \${amount} as a sum of money\`);
}
`,
  'src/tenant.py': 'def enforce_isolation(row):\n    return row\n',
  'src/queue.kt': 'fun drainMailbox() {}\n',
  'docs/案内.md': '請求書の発行について\n',
  'test/cart.test.ts': "import { Cart } from '../src/cart';\nnew Cart().total();\n",
};
const env = { OXAGEN_CODE_GRAPH: 'true' };

async function shop(options) {
  const place = await importWorld(SHOP, { env, ...options });
  const search = (query) => place.json('graph', 'search', '-q', query);
  return {
    ...place,
    search,
    found: async (query) => (await search(query)).results.map(({ path }) => path),
    indexFile: () => globSync(join(place.home, '.oxagen/**/code-*.db'))[0],
  };
}

describe('the code graph', () => {
  it('finds a file by words, a name, a message, a trace, its text or its history', async () => {
    const place = await shop();
    commit(place.root, { 'src/tenant.py': `${SHOP['src/tenant.py']}\n` });
    gitIn(
      place.root,
      'commit',
      '--amend',
      '--message=Stop a row from leaking between organisations',
    );
    for (const [query, path] of [
      ['where do we enforce tenant isolation?', 'src/tenant.py'],
      ['Error: cannot take -3 as a sum of money', 'src/money.ts'],
      ['It crashes\n    at f (C:\\app\\src\\cart.js:4:12)', 'src/cart.ts'],
      ['drain the mailbox', 'src/queue.kt'],
      ['請求書', 'docs/案内.md'],
      ['data is leaking between organisations', 'src/tenant.py'],
    ])
      assert.equal((await place.found(query))[0], path, query);
    const { stdout } = await place.run(['graph', 'search', '-q', '-', '-n', '1', '--json'], {
      stdin: 'Cart.total',
    });
    const [{ score, ...hit }, ...more] = JSON.parse(stdout).results;
    assert.deepEqual(
      [hit, more],
      [{ path: 'src/cart.ts', line: 3, name: 'Cart.total', kind: 'method' }, []],
    );
    assert.equal(typeof score, 'number');
    assert.deepEqual(await place.found('zebra'), []);
  });

  it('follows edits, deletions and a branch switch, and honours ignore files', async () => {
    const place = await shop();
    assert.deepEqual(await place.found('zebra'), []);
    gitIn(place.root, 'switch', '--create', 'zoo');
    rmSync(join(place.root, 'src/tenant.py'));
    commit(place.root, { 'src/money.ts': 'const zebra = 1;' });
    place.write({ 'build/zebra.js': 'const zebra = 1;' });
    assert.deepEqual(await place.found('zebra isolation'), ['src/money.ts']);
    gitIn(place.root, 'switch', 'main');
    assert.deepEqual(await place.found('zebra isolation'), ['src/tenant.py']);
  });

  it('builds itself again when it is damaged', async () => {
    const place = await shop();
    const before = await place.search('convert');
    for (const share of [0, 0.3, 0.6]) {
      const { size } = statSync(place.indexFile());
      const file = openSync(place.indexFile(), 'r+');
      writeSync(file, Buffer.alloc(size * 0.4, 7), 0, undefined, Math.floor(size * share));
      closeSync(file);
      assert.deepEqual(await place.search('convert'), before);
    }
  });

  it('gives neither the name nor the text of a file that was denied after indexing', async () => {
    const asks = [
      ['search', 'convert money'],
      ['definition', 'convert'],
      ['outline', 'src/money.ts'],
    ];
    const steps = asks.map(([action, query]) => call('code_graph', { action, query }));
    const place = await shop({ steps: [...steps, { text: 'Done.' }] });
    place.write({ '.env': 'convert=hunter2' });
    assert.deepEqual(await place.found('convert hunter2'), ['src/money.ts', 'src/cart.ts']);
    place.write({ '.oxagen/settings.json': { permissions: { deny: ['Read(src/money.ts)'] } } });

    await place.run(['where is the amount converted?'], { env: { OXAGEN_PIPELINE: 'true' } });
    const { requests } = place.model;
    assert.match(JSON.stringify(requests[0].body.messages), /src\/cart\.ts/);
    assert.doesNotMatch(
      JSON.stringify([requests[0].body.messages, requests.at(-1).results.slice(0, 2)]),
      /money|sum of/,
    );
    assert.doesNotMatch(requests.at(-1).results[2], /function convert/);
    assert.doesNotMatch(JSON.stringify(await place.search('convert money')), /money\.ts/);
    assert.ok(!readFileSync(place.indexFile()).includes('hunter2'));
  });

  it('gives no commit whose subject names a denied file, even without its folder', async () => {
    const place = await shop();
    commit(place.root, { 'secrets/merger.py': '', 'secrets/acme deal.txt': '' });
    for (let filler = 0; filler < 20; filler++) commit(place.root, { 'log.txt': `${filler}` });
    for (const source of ['merger.py.', '"acme deal.txt"', 'cart.ts']) {
      place.write({ 'src/tenant.py': `# quokka narwhal wombat ${source.length}` });
      const subject = `Take quokka, narwhal, wombat, ibex, lemur and okapi from ${source}`;
      gitIn(place.root, 'commit', '--all', `--message=${subject}`);
    }
    const words = 'quokka narwhal wombat ibex lemur okapi';
    const subjects = async () =>
      (await place.search(words)).commits.map(({ subject }) => subject.split(' from ').pop());
    assert.equal((await subjects()).length, 3);
    place.write({ '.oxagen/settings.json': { permissions: { deny: ['Read(secrets/**)'] } } });
    assert.deepEqual(await subjects(), ['cart.ts']);
    const further = await place.run(['graph', 'search', '-q', words], {
      cwd: join(place.root, 'src'),
    });
    assert.deepEqual(further.stdout.match(/from .*/g), ['from cart.ts']);
  });

  it('reads as plain text a file that ends its parser, and loses no other', async () => {
    const place = await shop();
    // Parsing Python fails in this copy of the program, whose grammar is damaged.
    const dist = join(scratchFolder(), 'dist');
    cpSync('dist', dist, { recursive: true });
    writeFileSync(join(dist, 'grammars/tree-sitter-python.wasm'), 'damaged');
    execFileSync(process.execPath, [join(dist, 'oxagen.cjs'), 'graph', 'index'], {
      cwd: place.root,
      env: { PATH: process.env.PATH, HOME: place.home },
      stdio: 'pipe',
    });
    const first = async (query) => (await place.search(query)).results[0];
    const { path, kind } = await first('enforce_isolation');
    assert.deepEqual([path, kind], ['src/tenant.py', 'file']);
    assert.equal((await first('GiftCart')).kind, 'class');
  });

  it('gives a lookup its leads, and holds up no turn while there is no index', async () => {
    const place = await shop({ steps: [{ text: 'One.' }, { text: 'Two.' }] });
    const ask = () =>
      place.run(['where do we enforce isolation?'], { env: { OXAGEN_PIPELINE: 'true' } });
    await ask();
    await place.json('graph', 'index');
    await ask();
    const [first, second] = place.model.requests.map(({ body }) => JSON.stringify(body.messages));
    assert.doesNotMatch(first, /tenant/);
    assert.match(second, /src\/tenant\.py:1 function enforce_isolation/);
    assert.match((await place.run(['replay'])).stdout, /the code graph/);
  });

  it('tells the model definitions, heirs, callers and outlines, of what it has just written too', async () => {
    const ask = (action, query) => ['code_graph', { action, query }];
    const { results } = await runCalls(
      [
        ask('definition', 'Cart'),
        ['write_file', { path: 'src/pay.py', content: 'def pay(cart):\n    cart.total()\n' }],
        ask('callers', 'Cart.total()'),
        ask('outline', 'src/cart.ts'),
      ],
      { files: SHOP, env },
    );
    assert.deepEqual(
      results.toSpliced(1, 1).map((text) => text.split('\n')),
      [
        [
          'src/cart.ts:2 (Cart): export class Cart {',
          'src/cart.ts:7 (extended by GiftCart): export class GiftCart extends Cart {}',
        ],
        ['src/pay.py:2 (in pay): cart.total()', 'test/cart.test.ts:2: new Cart().total();'],
        ['imports ./money', '2-6 class Cart', '3-5 method Cart.total', '7-7 class GiftCart (Cart)'],
      ],
    );
  });
});

describe('a stack trace', () => {
  for (const trace of [
    'Traceback (most recent call last):\n  File "/x/outer.py", line 1, in f\n  File "/x/inner.py", line 2, in g',
    '    at g (/x/inner.js:2:5)\n    at f (/x/outer.js:1:5)',
    '\tat a.B.g(inner.java:2)\n\tat a.B.f(outer.java:1)',
    'main.g()\n\t/x/inner.go:2 +0x1d\nmain.f()\n\t/x/outer.go:1 +0x2',
    "/x/inner.rb:2:in `g'\n/x/outer.rb:1:in `f'",
    '   at A.G() in C:\\x\\inner.cs:line 2\n   at A.F() in C:\\x\\outer.cs:line 1',
    '#0 /x/inner.php(2): g()\n#1 /x/outer.php(1): f()',
  ]) {
    it(`is read innermost first: ${/inner\.\w+/.exec(trace)}`, () => {
      const frames = cluesOf(trace).frames.map(
        ({ path, line }) => `${/(\w+)\.\w+$/.exec(path)[1]} ${line}`,
      );
      assert.deepEqual(frames, ['inner 2', 'outer 1']);
    });
  }
});
