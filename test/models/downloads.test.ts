import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { runtimeFolder } from '../../server/models/device/install-runtime.ts';
import { startHub } from '../support/hub.ts';
import { afterTest, jsonLines, world } from '../support/oxagen.ts';
import { call } from '../support/project.ts';
import { atHome } from '../support/rules.ts';

const filled = (word) => Buffer.alloc(300_000, word);
const FILES = {
  'mmproj-Q8_0.gguf': filled('sight'),
  'tiny-Q8_0.gguf': filled('eight'),
  'big/tiny-Q4_K_M-00002-of-00002.gguf': filled('second'),
  'big/tiny-Q4_K_M-00001-of-00002.gguf': filled('first'),
};
const NAME = 'hf:acme/tiny';
const NO_KEY = { ANTHROPIC_API_KEY: '' };

/** The runtime's folder is there but empty, so nothing is installed and nothing can be loaded. */
async function withHub({ onDevice, env, hasRuntime = true, ...options } = {}) {
  const hub = await startHub({ ...FILES });
  afterTest(hub.close);
  const settings = { runtime: { onDevice }, ...options.settings };
  const place = await world({ ...options, settings, env: { HF_ENDPOINT: hub.url, ...env } });
  if (hasRuntime) mkdirSync(await atHome(place.home, runtimeFolder), { recursive: true });
  const folder = join(place.home, '.oxagen/models/acme-tiny');
  return {
    ...place,
    hub,
    folder,
    stored: () => readdirSync(folder).sort(),
    pull: (name = NAME) => place.run(['models', 'pull', name]),
  };
}

describe('pulling a model', () => {
  it('tells the size and licence, lists it, chooses it and removes it', async () => {
    const { run, pull, hub, folder, stored, home } = await withHub({
      env: { HF_TOKEN: 'hf_dummy' },
    });
    const { stdout, stderr } = await pull();
    assert.match(stderr, /tiny-Q8_0.gguf: 1 MB, licence apache-2.0[\s\S]*100% of 1 MB/);
    assert.equal(stdout, 'on-device/acme-tiny is ready.\n');
    assert.deepEqual(stored(), ['tiny-Q8_0.gguf', 'weights.json']);
    assert.deepEqual(
      [hub.authorization, hub.downloads[0].authorization],
      ['Bearer hf_dummy', undefined],
    );
    await pull();
    assert.equal(hub.downloads.length, 1);

    const [first] = JSON.parse((await run(['models', 'list', '--json'])).stdout);
    assert.deepEqual([first.id, first.status, first.bytes], ['acme-tiny', 'in-use', 300_000]);
    await run(['models', 'use', 'acme-tiny']);
    assert.deepEqual(JSON.parse(readFileSync(join(home, '.config/oxagen/config.json'))).runtime, {
      onDevice: { modelId: 'acme-tiny' },
      coordinator: 'on-device',
    });
    writeFileSync(join(folder, 'mine.txt'), '');
    await run(['models', 'remove', 'acme-tiny']);
    assert.deepEqual(stored(), ['mine.txt']);
    assert.equal((await run(['models', 'remove', '../..'])).code, 2);
  });

  it('takes a name as it is printed, and keeps modelId for "use on-device"', async () => {
    const { run, pull, home } = await withHub();
    await pull();
    assert.equal((await pull('on-device/acme-tiny')).stdout, 'on-device/acme-tiny is ready.\n');
    for (const name of ['acme/tiny', 'on-device/acme-tiny', 'on-device'])
      assert.equal((await run(['models', 'use', name])).code, 0);
    assert.deepEqual(JSON.parse(readFileSync(join(home, '.config/oxagen/config.json'))).runtime, {
      onDevice: { modelId: 'acme-tiny' },
      coordinator: 'on-device',
    });
    assert.equal((await run(['models', 'remove', 'on-device/acme-tiny'])).code, 0);
  });

  it('tells a file of one’s own from downloaded weights of the same name', async () => {
    const { pull, home } = await withHub();
    await pull();
    const own = join(home, 'acme-tiny.gguf');
    writeFileSync(own, '');
    assert.equal((await pull(own)).stdout, `on-device/${own} is ready.\n`);
  });

  it('finds a relative cacheDir from any working folder', async () => {
    const { pull, home } = await withHub({ onDevice: { cacheDir: 'weights' } });
    await pull();
    assert.deepEqual(readdirSync(join(home, 'weights')), ['acme-tiny']);
  });

  it('names a cacheDir that can’t be used, which stops no other model', async () => {
    const { run, pull, home } = await withHub({ onDevice: { cacheDir: '~/a-file' } });
    writeFileSync(join(home, 'a-file'), '');
    assert.match((await pull()).stderr, /can’t be written in .*a-file[\s\S]*cacheDir/);
    assert.equal((await run(['models', 'use', 'haiku'])).code, 0);
  });

  it('takes the preferred quantization in all its parts, into cacheDir', async () => {
    const onDevice = { quantizationPreference: ['q5', 'q4'], cacheDir: '~/weights' };
    const { pull, home } = await withHub({ onDevice });
    await pull();
    assert.deepEqual(readdirSync(join(home, 'weights/acme-tiny')).sort(), [
      'tiny-Q4_K_M-00001-of-00002.gguf',
      'tiny-Q4_K_M-00002-of-00002.gguf',
      'weights.json',
    ]);
  });

  for (const ignoresRanges of [false, true]) {
    it(`goes on after a cut, from a server that ${ignoresRanges ? 'ignores' : 'takes'} ranges`, async () => {
      const { pull, hub, folder } = await withHub();
      // A cut loses what is still in the streams' buffers, so it comes well after those are full.
      const whole = Buffer.alloc(2_000_000, 'eight');
      hub.files['tiny-Q8_0.gguf'] = whole;
      Object.assign(hub, { stopsAt: 1_000_000, cuts: true, ignoresRanges });
      const { code, stderr } = await pull();
      assert.deepEqual([code, /cut off at/.test(stderr)], [1, true]);
      hub.stopsAt = undefined;
      assert.equal((await pull()).code, 0);
      assert.match(hub.downloads[1].range, /^bytes=[1-9]/);
      assert.ok(readFileSync(join(folder, 'tiny-Q8_0.gguf')).equals(whole));
    });
  }

  it('stops at Ctrl+C, and lets no second pull write meanwhile', async () => {
    const { start, pull, hub, stored } = await withHub();
    hub.stopsAt = 200_000;
    const { child, printed, done } = start(['models', 'pull', NAME]);
    await printed('stderr', /60%/);
    assert.match((await pull()).stderr, /being downloaded already/);
    child.kill('SIGINT');
    assert.equal((await done).code, 130);
    assert.match(stored().join(), /^tiny-Q8_0.gguf.\w+.part$/);
  });

  it('keeps nothing that differs from the publisher’s checksum, unless told not to check', async () => {
    const { pull, hub, stored } = await withHub();
    hub.tampered = filled('wrong');
    assert.match((await pull()).stderr, /does not match its publisher’s checksum/);
    assert.deepEqual(stored(), []);
    const unchecked = await withHub({ onDevice: { verifyChecksum: false } });
    unchecked.hub.tampered = filled('wrong');
    assert.equal((await unchecked.pull()).code, 0);
  });

  it('never loads a file that has changed, and holds a new copy to the first one’s checksum', async () => {
    const { run, pull, hub, folder, model } = await withHub();
    hub.hasChecksums = false;
    await pull();
    writeFileSync(join(folder, 'tiny-Q8_0.gguf'), filled('rotten'));
    const { stderr } = await run(['-m', 'on-device', 'hi']);
    assert.match(
      stderr,
      /does not match its checksum, so acme-tiny was not loaded.\n.*pull hf:acme\/tiny/,
    );
    assert.deepEqual(model.requests, []);
    hub.tampered = filled('wrong');
    assert.match((await pull()).stderr, /checksum of its first download/);
    hub.tampered = undefined;
    assert.equal((await pull()).code, 0);
  });

  it('names a lack of memory, of a file, or of a network', async () => {
    const { run, pull, hub, environment } = await withHub();
    assert.match((await pull('hf:acme/tiny:Q2_K')).stderr, /no GGUF file for Q2_K/);
    assert.match((await pull('hf:acme/missing')).stderr, /answered 404/);
    assert.match((await pull('qwen9')).stderr, /not a model that can be pulled/);
    hub.claimedSize = 1e15;
    assert.match((await pull()).stderr, /needs about .* of memory, and this machine can spare/);
    const env = { HF_ENDPOINT: `http://${environment.OLLAMA_HOST}` };
    assert.match((await run(['models', 'pull', NAME], { env })).stderr, /Could not reach 127/);
    assert.deepEqual(hub.downloads, []);
  });

  it('installs no runtime whose packages differ from the pinned ones', async () => {
    const registry = createServer((_request, response) => response.end('not that package'));
    await new Promise((listening) => registry.listen(0, '127.0.0.1', listening));
    afterTest(() => registry.close());
    const env = { npm_config_registry: `http://127.0.0.1:${registry.address().port}` };
    const { pull, home, folder } = await withHub({ env, hasRuntime: false });
    assert.match(
      (await pull()).stderr,
      /could not be installed.*does not match its pinned checksum/,
    );
    assert.deepEqual([readdirSync(join(home, '.oxagen/runtime')), existsSync(folder)], [[], false]);
  });
});

describe('a role on this device', () => {
  it('is the one command away when there is no key', async () => {
    const { code, stderr } = await (await withHub({ env: NO_KEY })).run(['hi']);
    assert.deepEqual([code, /run: oxagen models pull\n$/.test(stderr)], [2, true]);
  });

  const ROLES = {
    worker: { workerModel: 'on-device' },
    lens: { lenses: { craft: { model: 'on-device' } } },
    judge: { judgeModel: 'on-device' },
    coordinator: { runtime: { coordinator: 'on-device' } },
  };
  for (const [role, settings] of Object.entries(ROLES)) {
    it(`stops the run when it is the ${role}’s and has no weights`, async () => {
      const { run, model } = await withHub({ settings, env: { OXAGEN_PIPELINE: '' } });
      const { code, stderr } = await run(['delete a.txt']);
      assert.match(stderr, /Run: oxagen models pull\n/);
      assert.deepEqual([code > 0, model.requests], [true, []]);
    });
  }

  it('is moved by /coordinator at once, with nothing to approve', async () => {
    const { run, pull } = await withHub();
    await pull();
    const set = async (to) => (await run([`/coordinator ${to}`])).stdout;
    assert.match(await set('local'), /^runtime.coordinator is on-device, from/);
    assert.match(await set('remote'), /^runtime.coordinator is anthropic.*haiku/);
    assert.match(await set('default'), /^runtime.coordinator is not set/);
  });

  it('says why its own process ended', async () => {
    const { run, pull, model } = await withHub();
    await pull();
    assert.match(
      (await run(['-m', 'on-device', 'hi'])).stderr,
      /on-device model stopped.*status 1/s,
    );
    assert.deepEqual(model.requests, []);
  });

  it('is the judge’s once there are weights', async () => {
    const steps = [call('write_file', { path: 'a.txt', content: '' }), { text: 'Done.' }];
    const { run, pull, model } = await withHub({ steps, env: { OXAGEN_PIPELINE: '' } });
    await pull();
    const { verdict } = jsonLines((await run(['--json', 'create a.txt'])).stdout).at(-1);
    assert.deepEqual([verdict.opinions[0].model, model.requests.length], ['on-device', 2]);
  });
});

describe('a small context window', () => {
  it('gets fewer tools, and instructions and results that fit', async () => {
    const files = { 'AGENTS.md': 'Be brief. '.repeat(2000), big: 'line\n'.repeat(5000) };
    const steps = [call('read_file', { path: 'big' }), { text: 'Done.' }];
    const { run, write, model } = await world({ files, steps, format: 'compatible' });
    write({
      '.oxagen/settings.local.json': {
        providers: { local: { baseUrl: `${model.url}/v1`, contextWindow: 8192 } },
      },
    });
    const { stderr } = await run(['--trust', 'go']);
    assert.match(stderr, /only the file and shell tools[\s\S]*only the start of AGENTS.md/);
    const { tools, raw } = model.requests[1];
    assert.deepEqual([tools.length, raw.length < 8192 * 2.5], [7, true]);
  });
});
