// Each input is far past a limit that docs/ states. Taking it in whole would exceed the memory given.
import assert from 'node:assert/strict';
import { readdirSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { git, recordsOf } from '../../server/workspace/git/git.ts';
import { codeRepository } from '../support/importing.ts';
import { serve } from '../support/mcp/servers.ts';
import { COMMAND, world } from '../support/oxagen.ts';
import { call, scratchFolder, writeFiles } from '../support/project.ts';

const MB = 1024 * 1024;
const HUGE = Symbol('3 GB, of which the disk holds nothing');
const MOST_RESIDENT_KB = 400 * 1024;
// The heap's cap doesn't cover buffers, so the process also reports its peak.
const REPORT_PEAK = `process.on('exit', () => console.error('Peak:', process.resourceUsage().maxRSS))`;
const CAPPED = [
  process.execPath,
  '--max-old-space-size=128',
  `--import=data:text/javascript,${REPORT_PEAK}`,
  COMMAND,
];

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

async function capped(place, args, command = CAPPED) {
  const { code, stdout, stderr } = await place.run(args, { command });
  assert.ok(Number(/Peak: (\d+)/.exec(stderr)?.[1]) < MOST_RESIDENT_KB, stderr);
  return { code, said: stdout + stderr, told: place.model.requests.at(-1)?.results.at(-1) };
}

function add(place, files) {
  for (const [name, content] of Object.entries(files)) {
    place.write({ [name]: content === HUGE ? 'text' : content });
    if (content === HUGE) truncateSync(join(place.root, name), 3000 * MB);
  }
}

async function runCapped({ files = {}, args = ['--trust', 'go'], command, ...options }) {
  const place = await world({ steps: [{ text: 'Done.' }], ...options });
  codeRepository({}, {}, place.root);
  add(place, files);
  return capped(place, args, command);
}

function endlessly(_request, response) {
  const more = () => response.write('word '.repeat(20_000), (error) => error || more());
  response.writeHead(200, { 'content-type': 'text/plain' });
  more();
}

const REFUSED = {
  'piped input that never ends': [
    { command: ['sh', '-c', 'yes | "$@"', 'sh', ...CAPPED] },
    /4(\.0)? MB/,
  ],
  'a settings file': [{ files: { '.oxagen/settings.json': HUGE } }, /1(\.0)? MB/],
  'settings that are nested without end': [
    { files: { '.oxagen/settings.json': `{"env":${'['.repeat(500_000)}` } },
    /settings\.json.*deep/s,
  ],
  'a rule file': [{ files: { '.oxagen/rules/a.md': HUGE } }, /1(\.0)? MB/],
  frontmatter: [
    { files: { '.oxagen/rules/a.md': `---\n${'a: b\n'.repeat(150_000)}---\n` } },
    /64 KB/,
  ],
  'an instruction file': [{ files: { 'AGENTS.md': HUGE } }, /256(\.0)? KB/],
  'instructions in all': [
    {
      files: {
        'AGENTS.md': many(40, (n) => `@${n}.md`).join('\n'),
        ...Object.fromEntries(many(40, (n) => [`${n}.md`, `${n} `.repeat(60_000)])),
      },
    },
    /over 1(\.0)? MB/,
  ],
  'includes of includes': [
    {
      files: {
        'AGENTS.md': '@0.md',
        ...Object.fromEntries(many(100, (n) => [`${n}.md`, `@${n + 1}.md`])),
      },
    },
    /10 includes deep/,
  ],
  'a fleet’s tasks': [
    {
      files: { 'tasks.json': many(5000, (n) => ({ id: `t${n}`, prompt: 'Go.' })) },
      args: ['agents', '--tasks', 'tasks.json'],
    },
    /1,?000/,
  ],
  'a fleet’s task file': [
    { files: { 'tasks.json': HUGE }, args: ['agents', '--tasks', 'tasks.json'] },
    /tasks\.json.* MB/s,
  ],
  'a fleet’s agents': [{ args: ['agents', 'go', '--concurrency', '100000'] }, /64/],
  'a loop’s stories': [
    {
      files: {
        '.oxagen/prd.json': { stories: many(3000, (n) => ({ id: `s${n}`, title: 'Go.' })) },
      },
      args: ['--ralph'],
    },
    /1,?000/,
  ],
  'a loop’s file': [{ files: { '.oxagen/prd.json': HUGE }, args: ['--ralph'] }, /prd\.json.* MB/s],
  'a memory': [{ args: ['memory', 'add', 'word '.repeat(20_000)] }, /holds up to 2/],
};

describe('input past a stated limit, with 128 MB of heap', function () {
  this.timeout(60_000);

  for (const [input, [options, limit]] of Object.entries(REFUSED)) {
    it(`is refused, and the limit named: ${input}`, async () => {
      const { code, said } = await runCapped(options);
      assert.match(said, limit);
      assert.ok([1, 2].includes(code), said);
    });
  }

  it('is listed by a scan, and not imported', async () => {
    const files = { '.cursor/rules/a.mdc': 'Be brief. '.repeat(3 * MB) };
    const place = await world();
    codeRepository(files, {}, place.root);
    const { stdout } = await place.run(['repo', 'scan', '--json'], { command: CAPPED });
    const [{ selected, reason }] = JSON.parse(stdout).files;
    assert.equal(selected, false);
    assert.match(reason, /1(\.0)? MB/);
  });

  const image = Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), Buffer.alloc(20 * MB)]);
  const edit = { old_string: 'text', new_string: 'more' };
  for (const [tool, input, files, expected] of [
    ['read_file', { path: 'huge' }, { huge: HUGE }, /limit of 100(\.0)? MB/],
    ['edit_file', { path: 'huge', ...edit }, { huge: HUGE }, /limit of 100(\.0)? MB/],
    ['read_file', { path: 'a.png' }, { 'a.png': image }, /too large to view/],
    ['read_file', { path: 'lines' }, { lines: 'a\n'.repeat(20 * MB) }, /2001/],
    ['read_file', { path: 'line' }, { line: 'a'.repeat(40 * MB) }, /aaa/],
    ['grep', { pattern: 'a' }, { lines: 'a\n'.repeat(MB) }, /200/],
    ['grep', { pattern: 'a' }, { line: 'a'.repeat(90 * MB) }, /line/],
    ['bash', { command: 'yes | head -c 400000000' }, {}, /Exit code 0/],
    ['bash', { command: 'echo new > a' }, { huge: HUGE }, /Exit code 0/],
  ]) {
    it(`gives a short result: ${tool} ${Object.values(input)[0]} ${Object.keys(files)}`, async () => {
      const { told } = await runCapped({ files, steps: [call(tool, input), { text: 'Done.' }] });
      assert.match(told, expected);
      assert.ok(told.length < 60_000);
    });
  }

  it('ends a page that never does', async () => {
    const url = await serve(createServer(endlessly));
    const steps = [call('web_fetch', { url }), { text: 'Done.' }];
    const { told } = await runCapped({ steps, args: ['--mode', 'bypass', 'go'] });
    assert.match(told, /5(\.0)? MB/);
  });

  it('ends a pull whose answer never does', async () => {
    const place = await world();
    const apiUrl = await serve(createServer(endlessly));
    const account = { apiUrl, token: 'dummy-0123456789', orgSlug: 'a', workspaceSlug: 'b' };
    writeFiles(place.home, { '.config/oxagen/config.json': account });
    const { code, said } = await capped(place, ['graph', 'pull']);
    assert.match(said, /longer than 64 MB/);
    assert.equal(code, 1);
  });

  it('keeps no skill of an address with a file too long, too many, or too much in all', async () => {
    const counts = { endless: 1, many: 2000, much: 1000 };
    const file = Buffer.alloc(5 * MB);
    const server = createServer((request, response) => {
      const [, site, name] = request.url.split('/');
      if (name !== 'index.json')
        return site === 'endless' ? endlessly(request, response) : response.end(file);
      const files = ['SKILL.md', ...many(counts[site], String)];
      response.end(JSON.stringify({ skills: [{ name: 'a', files }] }));
    });
    const origin = await serve(server);
    const urls = Object.keys(counts).map((site) => `${origin}/${site}`);
    const place = await world({ settings: { skills: { urls } } });
    const { said } = await capped(place, ['skill', 'list']);
    assert.match(said, /\/endless could not be fetched\. \S+ is over 5 MB\.$/m);
    assert.match(said, /\/many could not be fetched\. It lists over 2000 files/);
    assert.match(said, /\/much could not be fetched\. Its files are over 100 MB/);
    assert.deepEqual(readdirSync(join(place.home, '.cache/oxagen/skills')), []);
  });

  it('is not copied for a re-run: a project is refused, and an ignored folder left out', async () => {
    const place = await world({ steps: [call('bash', { command: 'true' }), { text: 'Done.' }] });
    codeRepository({ '.gitignore': 'node_modules' }, {}, place.root);
    await place.run(['--no-pipeline', 'go']);
    add(place, { 'node_modules/a': HUGE, 'node_modules/b': HUGE });
    const args = ['replay', '--rerun'];
    assert.match((await capped(place, args)).said, /node_modules is too large to copy/);
    add(place, { a: HUGE, b: HUGE });
    assert.match((await capped(place, args)).said, /holds over 4 GB/);
  });

  it('reports a change to a guarded file that is too large, though its size and time are kept', async () => {
    const script = 'touch -r huge.lock time; printf x 1<> huge.lock; touch -r time huge.lock';
    const { told } = await runCapped({
      files: { 'huge.lock': HUGE, 'change.sh': script },
      settings: { permissions: { deny: ['Edit(*.lock)'] }, sandbox: { enabled: false } },
      steps: [call('bash', { command: 'sh change.sh' }), { text: 'Done.' }],
    });
    assert.match(told, /huge\.lock was changed.*too large/);
  });

  it('stops reading a list of files from git soon after the most that are wanted', async () => {
    const cwd = scratchFolder();
    await git(['init', '--quiet'], { cwd });
    const input = many(100_000, (n) => `100644 ${'1'.repeat(40)}\tfolder/file-${1e6 + n}\n`).join(
      '',
    );
    await git(['update-index', '--index-info'], { cwd, input });
    const { length } = recordsOf(await git(['ls-files', '-z'], { cwd, mostRecords: 1000 }));
    assert.ok(length > 1000 && length < 100_000, `${length} records`);
  });
});
