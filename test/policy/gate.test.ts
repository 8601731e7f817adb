import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { bash } from '../support/calls.ts';
import { runCalls, world } from '../support/oxagen.ts';
import { call, scratchFolder } from '../support/project.ts';

const write = (path, content = 'x') => ['write_file', { path, content }];
const THREE = [['read_file', { path: 'f' }], write('written'), bash('touch ran')];

describe('modes, with nobody to ask', () => {
  for (const [args, defaultMode, made] of [
    [[], undefined, ['ran', 'written']],
    [['--mode', 'bypass'], undefined, ['ran', 'written']],
    [['--mode', 'auto-edit'], undefined, ['written']],
    [['--mode', 'ask'], undefined, []],
    [['--readonly'], undefined, []],
    [[], 'default', ['ran', 'written']],
    [[], 'plan', []],
    [[], 'deny', []],
  ]) {
    it(`[${args}] with defaultMode ${defaultMode} makes [${made}]`, async () => {
      const settings = { permissions: { defaultMode } };
      const { root, results } = await runCalls(THREE, { files: { f: 'text' }, args, settings });
      assert.deepEqual(fs.readdirSync(root).sort(), ['f', ...made]);
      assert.equal(results[0] === '1\ttext', defaultMode !== 'deny');
    });
  }

  it('offers a read-only run neither the tools that change things nor advice on them', async () => {
    const { model } = await runCalls([], { args: ['--readonly'] });
    assert.deepEqual(model.requests[0].tools, [
      'read_file',
      'list_dir',
      'glob',
      'grep',
      'web_fetch',
      'todo',
      'task',
    ]);
    assert.doesNotMatch(model.requests[0].body.system[0].text, /bash|smallest change/);
  });

  it('never runs a call that a deny rule could cover, even in bypass mode', async () => {
    const settings = { permissions: { deny: ['Bash(touch ran)'] } };
    const { root, results } = await runCalls(THREE, { settings, args: ['--mode', 'bypass'] });
    assert.deepEqual(fs.readdirSync(root), ['written']);
    assert.match(results[2], /Refused: The rule Bash\(touch ran\)/);
  });
});

describe('built-in asks', () => {
  it('sees where a path really leads', async () => {
    const outside = scratchFolder({ private: 'plum' });
    const { results } = await runCalls(
      [
        write('out/new'),
        write('dangling'),
        write(`../${outside.split('/').at(-1)}/new`),
        ['read_file', { path: 'out/private' }],
        ['grep', { pattern: 'plum', path: outside }],
        ['list_dir', { path: '~' }],
      ],
      {
        prepare({ root }) {
          fs.symlinkSync(outside, join(root, 'out'));
          fs.symlinkSync(join(outside, 'new'), join(root, 'dangling'));
        },
      },
    );
    for (const result of results) assert.match(result, /^Refused: .* is outside the workspace/);
    assert.ok(results[0].includes(join(outside, 'new')));
    assert.deepEqual(fs.readdirSync(outside), ['private']);
  });

  it('guards configuration and secrets on every route, but not templates', async () => {
    const files = { '.env': 'A=plum\n', 'k/id_rsa': 'plum\n', '.env.example': 'A=pear\n' };
    const { results } = await runCalls(
      [
        write('.git/hooks/pre-commit'),
        write('.oxagen/settings.json'),
        ['read_file', { path: '.env' }],
        ['grep', { pattern: 'A', path: '.env' }],
        ['edit_file', { path: '.env', old_string: 'A=plu?', new_string: '' }],
        ['grep', { pattern: 'p(lum|ear)' }],
      ],
      { files },
    );
    for (const result of results.slice(0, 5)) assert.match(result, /^Refused/);
    assert.equal(results[5], '.env.example:1:A=pear');
  });

  it('guards a link that is named like a secret', async () => {
    const { results } = await runCalls([['read_file', { path: '.env.local' }]], {
      files: { dev: 'A=plum' },
      prepare: ({ root }) => fs.symlinkSync('dev', join(root, '.env.local')),
    });
    assert.match(results[0], /^Refused/);
  });

  it('is lifted by bypass', async () => {
    const options = { files: { '.env': 'A=plum' }, args: ['--mode', 'bypass'] };
    const { results } = await runCalls([['read_file', { path: '.env' }]], options);
    assert.equal(results[0], '1\tA=plum');
  });
});

describe('keys', () => {
  it('are withheld from the shell, masked everywhere, and never overwritten by the mask', async () => {
    const place = await world({
      steps: [
        call(...bash('env')),
        call('read_file', { path: 'notes' }),
        ({ results }) => call(...write('notes', results[1])),
        { text: 'Done.' },
      ],
    });
    const { key, requests } = place.model;
    place.write({ notes: `key ${key}\n` });
    const { stdout, stderr } = await place.run(['--json', `my key is ${key}`], {
      env: { COPY: key },
    });
    const { results, raw } = requests.at(-1);
    assert.doesNotMatch(results[0], /API_KEY|COPY/);
    assert.equal(results[1], '1\tkey [masked by Oxagen]');
    assert.match(results[2], /Nothing was written/);
    assert.equal(place.read('notes'), `key ${key}\n`);
    for (const text of [raw, stdout, stderr, fs.readFileSync(place.logFiles()[0], 'utf8')]) {
      assert.ok(!text.includes(key));
    }
  });

  it('are masked where a line is cut, and placeholders are left alone', async () => {
    const key = 'sk-0123456789-0123456789-0123456789';
    const { results } = await runCalls([['grep', { pattern: 'placeholder' }]], {
      files: { f: `placeholder ${'x'.repeat(260)}${key}` },
      env: { GEMINI_API_KEY: key, OPENAI_API_KEY: 'placeholder' },
    });
    assert.match(results[0], /^f:1:placeholder x+\[masked by Oxagen\] /);
  });

  it('reach the shell when a setting passes them on', async () => {
    const settings = { passKeysToShell: ['ANTHROPIC_API_KEY'] };
    const { results } = await runCalls([bash('printenv ANTHROPIC_API_KEY')], { settings });
    assert.equal(results[0], '[masked by Oxagen]\n[Exit code 0.]');
  });
});
