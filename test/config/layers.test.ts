import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { applyEdits } from '../../server/config/document.ts';
import { editsToSet } from '../../server/config/json-edit.ts';
import { world } from '../support/oxagen.ts';
import { writeFiles } from '../support/project.ts';

async function shown({ run }, options) {
  const { stdout, stderr } = await run(['settings', 'show', '--json'], options);
  assert.equal(stderr, '');
  return JSON.parse(stdout);
}

describe('the one settings model', () => {
  it('ranks every tool’s files, and knows each value’s file and line', async () => {
    const place = await world();
    const model = (name) => ({ model: `anthropic/${name}` });
    const files = [
      ['~/.oculus/settings.json', 'user'],
      ['~/.config/neoism/config.json', 'user'],
      ['~/.config/oxagen/config.json', 'user'],
      ['~/.oxagen/settings.json', 'user'],
      ['.claude/settings.json', 'project'],
      ['neoism.json', 'project'],
      ['.neoism/config.json', 'project'],
      ['.oxagen/settings.json', 'project'],
      ['.oculus/settings.local.json', 'local'],
      ['.oxagen/settings.local.json', 'local'],
    ];
    for (const [index, [name, scope]] of files.entries()) {
      const isWrapped = name.includes('neoism/');
      const content = isWrapped ? { agent: model(index) } : model(index);
      writeFiles(name.startsWith('~') ? place.home : place.root, {
        [name.replace('~/', '')]: content,
      });
      const { settings, origins } = await shown(place);
      assert.equal(settings.model, `anthropic/${index}`);
      assert.deepEqual(origins.model, {
        scope,
        file: name.replace('~', place.home),
        line: isWrapped ? 3 : 2,
      });
    }
  });

  it('reads a root neoism.json with an "agent" block around it, and refuses one that is half in it', async () => {
    const place = await world();
    const permission = { bash: 'deny' };
    const agents = { formatter: { prompt: 'Format.' } };
    for (const [content, expected] of [
      [{ agent: { model: 'haiku', agent: agents } }, { model: 'haiku', agents }],
      [{ agent: { permission } }, { permission }],
      [{ agent: agents }, { agents }],
    ]) {
      place.write({ 'neoism.json': content });
      const { settings } = await shown(place);
      for (const key in expected) assert.deepEqual(settings[key], expected[key]);
    }
    place.write({ 'neoism.json': { agent: { permission }, model: 'haiku' } });
    const { stderr } = await place.run(['go']);
    assert.match(stderr, /neoism\.json:2: "permission" is inside the "agent" block, but "model"/);
    assert.deepEqual(place.model.requests, []);
  });

  it('reads Neoism’s and Oculus’s keys under our names', async () => {
    const place = await world({
      env: { WHO: 'me', OCULUS_CONFIG_DIR: '~/lens' },
      files: {
        '.neoism/config.json': {
          appearance: {},
          agent: {
            variant: 'high',
            small_model: 'haiku',
            username: '{env:WHO}{env:NONE}',
            instructions: ['b'],
            mcp: { a: { type: 'local', enabled: true } },
          },
        },
        '.neoism/mcp.json': { a: { enabled: false } },
      },
    });
    writeFiles(place.home, {
      '.config/neoism/config.json': { agent: { instructions: ['a'], textVerbosity: 'low' } },
      'lens/settings.json': {
        theme: 'dark',
        defaultMode: 'plan',
        maxQueryDuration: '1m30s',
        allowedTools: ['Read'],
        permissions: { allow: [{ tool: 'Bash', content: 'ls' }] },
      },
    });
    const { settings, origins } = await shown(place);
    const { maxSteps, costCeiling, maxRetries, stallTimeout, ...set } = settings;
    assert.deepEqual([maxSteps, costCeiling, maxRetries, stallTimeout], [500, 20, 5, 180]);
    assert.deepEqual(set, {
      effort: 'high',
      smallModel: 'haiku',
      username: 'me',
      instructions: ['b'],
      textVerbosity: 'low',
      mcpServers: { a: { enabled: false } },
      maxQueryDuration: '1m30s',
      maxRevisions: 2,
      pipeline: false,
      codeGraph: false,
      permissions: { defaultMode: 'plan', allow: ['Read', 'Bash(ls)'] },
    });
    assert.deepEqual(
      [origins['permissions.allow.0'].line, origins['permissions.allow.1'].line],
      [6, 10],
    );
  });

  it('takes each of the manual’s variables, and shows no secret', async () => {
    const env = {
      OXAGEN_API_TOKEN: 'token-0123456789',
      OXAGEN_ORG_ID: 'acme',
      OXAGEN_LLM_ADVISOR: 'opus',
      OXAGEN_ONDEVICE_MODEL: 'auto',
      OXAGEN_CONFIRM_SCOPE: '1',
      DEMO_TOKEN: 'fake-0123456789',
    };
    const settings = {
      env: { MY_KEY: 'plain' },
      apiUrl: `https://\${HOST:-api.test}/?t=\${DEMO_TOKEN}`,
    };
    const { settings: got, origins } = await shown(await world({ env, settings }));
    assert.deepEqual(
      [got.org, got.judgeModel, got.runtime.onDevice.modelId, got.confirmScope],
      ['acme', 'opus', 'auto', true],
    );
    assert.deepEqual(origins.org, { scope: 'environment', variable: 'OXAGEN_ORG_ID' });
    assert.match(got.apiUrl, /^https:\/\/api.test/);
    assert.doesNotMatch(JSON.stringify(got), /0123456789|plain/);
  });

  it('copies the older user file once', async () => {
    const place = await world();
    const current = join(place.home, '.oxagen/settings.json');
    fs.rmSync(current);
    writeFiles(place.home, { '.config/oxagen/settings.json': { effort: 'low' } });
    assert.equal((await shown(place)).settings.effort, 'low');
    fs.rmSync(current);
    assert.equal((await shown(place)).settings.effort, undefined);
  });
});

describe('writing settings', () => {
  for (const [before, path, value, after] of [
    ['{\n  "a": 1 // why\n}\n', ['b'], 2, '{\n  "a": 1, // why\n  "b": 2\n}\n'],
    [
      '{\r\n\t"a": [\r\n\t\t"x", // one\r\n\t],\r\n}',
      ['a', 1],
      'y',
      '{\r\n\t"a": [\r\n\t\t"x", // one\r\n\t\t"y",\r\n\t],\r\n}',
    ],
    ['{ "a": [], /* keep */ "b": 1 }', ['a', 0], 'x', '{ "a": ["x"], /* keep */ "b": 1 }'],
    ['{ "a":   1 }', ['a'], 'x', '{ "a":   "x" }'],
    ['{}', ['a', 'b'], 1, '{\n  "a": {\n    "b": 1\n  }\n}'],
    ['// only this', ['a'], 1, '// only this\n{\n  "a": 1\n}\n'],
  ]) {
    it(`changes only its span of ${JSON.stringify(before).slice(0, 30)}`, () => {
      assert.equal(applyEdits(before, editsToSet(before, path, value)), after);
    });
  }

  it('keeps a placeholder and a BOM, and never touches a file that doesn’t parse', async () => {
    const file = '.oxagen/settings.json';
    const text = `\uFEFF{ "apiUrl": "\${DEMO_TOKEN}", "model": "a/b", "other": 1 }`;
    const { run, read, write } = await world({
      files: { [file]: text },
      env: { DEMO_TOKEN: 'fake123' },
    });
    await run(['settings', 'set', 'model', 'c/d']);
    assert.equal(read(file), text.replace('a/b', 'c/d'));
    for (const args of [
      ['effort', 'huge'],
      ['modle', 'x'],
      ['permissions.deny', 'Bash(touch'],
      ['env.A_KEY', 'x', '--scope', 'project'],
    ]) {
      assert.equal((await run(['settings', 'set', ...args])).code, 2);
    }
    assert.equal(read(file), text.replace('a/b', 'c/d'));
    write({ [file]: '{ "model": ' });
    assert.match((await run(['settings', 'set', 'model', 'c/d'])).stderr, /settings.json:1:/);
    assert.equal(read(file), '{ "model": ');
  });

  it('loses nothing when processes write at once', async () => {
    const { run, read } = await world();
    const rules = Array.from({ length: 12 }, (_, n) => `Bash(job${n})`);
    await Promise.all(rules.map((rule) => run(['settings', 'set', 'permissions.allow', rule])));
    assert.deepEqual(
      JSON.parse(read('.oxagen/settings.json')).permissions.allow.sort(),
      rules.sort(),
    );
  });

  it('starts files that load, and overwrites none', async () => {
    const { run } = await world();
    for (const args of [
      ['settings', 'init'],
      ...['agent', 'command', 'rules', 'skill'].map((verb) => [verb, 'new', '審査']),
    ]) {
      assert.equal((await run(args)).code, 0);
      assert.match((await run(args)).stderr, /already exists/);
      const { stdout } = await run([args[0], args[2] ? 'list' : 'path']);
      assert.match(stdout, args[2] ? /審査 +\.oxagen\/.* What this/ : /project +present/);
    }
    assert.equal((await run(['agent', 'new', '../x'])).code, 2);
  });

  it('keeps keys and defaults in config.json', async () => {
    const { run, home } = await world();
    for (const pair of [
      ['org', 'acme'],
      ['gatewayKey', 'vck_1'],
      ['runtime.onDevice.autoDownload', 'false'],
    ])
      await run(['config', ...pair]);
    const stored = JSON.parse(fs.readFileSync(join(home, '.config/oxagen/config.json'), 'utf8'));
    assert.deepEqual(stored, {
      orgSlug: 'acme',
      gatewayKey: 'vck_1',
      runtime: { onDevice: { autoDownload: false } },
    });
    assert.equal((await run(['config', 'org'])).stdout, 'acme\n');
    assert.doesNotMatch((await run(['config'])).stdout, /vck_1/);
  });
});
