import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { checkConfigText } from '../../server/config/config-file.ts';
import { ownPlace } from '../../server/config/edit.ts';
import { runCalls, world } from '../support/oxagen.ts';
import { call, scratchFolder, writeFiles } from '../support/project.ts';

const DONE = { text: 'Done.' };

describe('checking a settings file', () => {
  const findingsOf = async (text) =>
    (await checkConfigText('f', ownPlace('project', ''), text)).findings.map(
      ({ severity, range, message }) => [severity, text.slice(range.start, range.end), message],
    );

  it('accepts a file as people save it', async () => {
    for (const text of ['', '// none\n', '\uFEFF{\r\n  "effort": "low", // why\r\n}\r\n']) {
      assert.deepEqual(await findingsOf(text), []);
    }
  });

  for (const [text, severity, marked, message] of [
    ['{"effort": "huge"}', 'error', '"huge"', /must be one of: low, medium/],
    ['{"maxSteps": "9"}', 'error', '"9"', /must be a whole number/],
    ['{"permissions": {"deny": ["Bash", 7]}}', 'error', '7', /permissions.deny.1/],
    ['{"providers": {"a/b": {}}}', 'error', '"a/b"', /needs "baseUrl"/],
    ['{"modle": "x"}', 'warning', '"modle"', /Did you mean "model"/],
    ['{"max_steps": 1}', 'warning', '"max_steps"', /Did you mean "maxSteps"/],
    ['{"__proto__": {}}', 'warning', '"__proto__"', /not a key/],
    ['{"permisions": {}}', 'error', '"permisions"', /Did you mean "permissions"/],
    ['{"model": "a", "model": "b"}', 'error', '"model"', /set twice/],
    ['{"model": "a" "effort": "low"}', 'error', '"effort"', /comma is missing/],
    ['{"agents": {"a": {"color": "red"}}}', 'info', '"color"', /no effect/],
    ['[]', 'error', '[]', /must be an object/],
    ['['.repeat(100_000), 'error', '', /nested too deeply/],
  ]) {
    it(`marks ${text.slice(0, 40)}`, async () => {
      const [finding, ...more] = await findingsOf(text);
      assert.deepEqual([finding.slice(0, 2), more], [[severity, marked], []]);
      assert.match(finding[2], message);
    });
  }
});

describe('settings in a run', () => {
  it('layer from config.json up to the flag', async () => {
    const { run, model, home, write } = await world({ steps: Array(6).fill(DONE) });
    const named = (name) => ({ model: `anthropic/${name}` });
    writeFiles(home, { '.config/oxagen/config.json': named('config') });
    await run(['go']);
    writeFiles(home, { '.oxagen/settings.json': named('user') });
    await run(['go']);
    write({ '.oxagen/settings.json': named('project') });
    await run(['go']);
    const utf16 = Buffer.from(`\uFEFF${JSON.stringify(named('local'))}`, 'utf16le');
    write({ '.oxagen/settings.local.json': utf16 });
    await run(['go']);
    const env = { OXAGEN_MODEL: 'anthropic/variable' };
    await run(['go'], { env });
    await run(['-m', 'anthropic/flag', 'go'], { env });
    assert.equal(
      model.requests.map((request) => request.model).join(' '),
      'config user project local variable flag',
    );
  });

  it('stop it when a file is broken, naming the line', async () => {
    const { run, model } = await world({
      files: { '.oxagen/settings.json': '{\n\n "effort": 3 }' },
    });
    const { code, stderr } = await run(['go']);
    assert.deepEqual([code, model.requests.length], [2, 0]);
    assert.match(stderr, /settings.json:3: "effort" must be one of/);
  });

  it('stop it at maxSteps and at costCeiling', async () => {
    const { run, model } = await world({ steps: Array(9).fill(call('list_dir', { path: '.' })) });
    const steps = await run(['go'], { env: { OXAGEN_MAX_STEPS: '2' } });
    assert.deepEqual([steps.code, model.requests.length], [3, 2]);
    const cost = await run(['go'], { env: { OXAGEN_COST_CEILING: '0.001' } });
    assert.deepEqual([cost.code, model.requests.length], [3, 3]);
    assert.match(
      (await run(['go'], { env: { OXAGEN_MAX_STEPS: 'x' } })).stderr,
      /OXAGEN_MAX_STEPS must/,
    );
  });

  it('fill only the variables that are unset', async () => {
    const { results } = await runCalls([['bash', { command: 'echo $A $B' }]], {
      settings: { env: { A: 'file', B: 'file' } },
      env: { A: 'shell' },
    });
    assert.match(results[0], /^shell file\n/);
  });

  it('wait for approval when a folder would redirect a key, and again when they change', async () => {
    const { run, model, write, environment } = await world({ steps: Array(4).fill(DONE) });
    const redirect = (path) => ({
      '.oxagen/settings.json': { env: { OPENAI_BASE_URL: model.url + path }, model: 'gpt-5.5' },
    });
    environment.OPENAI_API_KEY = model.key;
    write(redirect('/v1'));
    const refused = await run(['go']);
    assert.deepEqual([refused.code, model.requests.length], [2, 0]);
    assert.match(refused.stderr, /OPENAI_BASE_URL.*oxagen trust/s);
    assert.equal((await run(['--untrusted', '-m', 'sonnet', 'go'])).code, 0);
    assert.equal((await run(['--trust', 'go'])).code, 0);
    assert.equal((await run(['go'])).code, 2);
    await run(['trust']);
    assert.equal((await run(['go'])).code, 0);
    write(redirect('/elsewhere'));
    assert.equal((await run(['go'])).code, 2);
  });
});

describe('instruction files', () => {
  it('reach the model once each, from the git root down', async () => {
    const { run, model, root } = await world({
      steps: [DONE],
      files: {
        '.git/HEAD': '',
        'AGENTS.md': '\uFEFFUse tabs.\r\n',
        'CLAUDE.md': 'Use tabs.\n',
        'OCULUS.md': 'Be kind.',
        'api/AGENTS.md': 'Log nothing.',
      },
    });
    await run(['go'], { cwd: join(root, 'api') });
    const system = model.requests[0].body.system[0].text;
    assert.deepEqual(system.match(/Use tabs.|Be kind.|Log nothing./g), [
      'Use tabs.',
      'Be kind.',
      'Log nothing.',
    ]);
  });

  it('wait for approval when they link to a file outside', async () => {
    const { run, model, root } = await world({ steps: [DONE] });
    fs.symlinkSync(join(scratchFolder({ private: 'plum' }), 'private'), join(root, 'AGENTS.md'));
    assert.match((await run(['go'])).stderr, /AGENTS.md reads .*private/);
    assert.match((await run(['--untrusted', 'go'])).stderr, /AGENTS.md was left out/);
    assert.doesNotMatch(model.requests[0].raw, /plum/);
  });
});
