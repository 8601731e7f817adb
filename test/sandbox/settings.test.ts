import assert from 'node:assert/strict';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { seatbeltPrefix } from '../../server/workspace/sandbox/seatbelt.ts';
import { bash } from '../support/calls.ts';
import { jsonLines, world } from '../support/oxagen.ts';
import { call, scratchFolder } from '../support/project.ts';
import { describeSandboxed } from '../support/sandbox.ts';

async function tryToWriteHome({ user, project = {}, args = [], env }) {
  const { run, home, model } = await world({
    env,
    settings: { sandbox: user, permissions: { allow: ['Bash'] } },
    files: { '.oxagen/settings.json': { sandbox: project }, 'escape.sh': 'touch ~/escaped' },
    steps: [call(...bash('sh escape.sh')), { text: 'Done.' }],
  });
  const result = await run([...args, '--json', 'go']);
  const words = jsonLines(result.stdout).find(({ type }) => type === 'turn')?.sandbox;
  return { ...result, model, words, escaped: existsSync(join(home, 'escaped')) };
}

const ON = 'on (bubblewrap)';
const SWITCHED_OFF = 'off (sandbox.enabled is false)';
const ASK = ['--mode', 'ask'];

describeSandboxed('when the sandbox applies', () => {
  for (const [title, given, words, escaped] of [
    ['in ask mode', { args: ASK }, 'off (sandbox.enabled is not set)', true],
    ['in ask mode, enabled', { args: ASK, user: { enabled: true } }, ON, false],
    [
      'enabled by an untrusted folder, without its widening',
      { args: ASK, project: { enabled: true, allowWrite: ['~'] } },
      ON,
      false,
    ],
    [
      'in bypass mode',
      { args: ['--mode', 'bypass'], user: { enabled: true } },
      'off (bypass mode)',
      true,
    ],
    ['switched off by the user', { user: { enabled: false } }, SWITCHED_OFF, true],
    ['switched off by an untrusted folder', { project: { enabled: false } }, ON, false],
    [
      'switched off by a trusted folder',
      { args: ['--trust'], project: { enabled: false } },
      SWITCHED_OFF,
      true,
    ],
    [
      'widened by a trusted folder',
      { args: ['--trust'], project: { allowWrite: ['~'] } },
      ON,
      true,
    ],
  ]) {
    it(`is ${words} ${title}`, async () => {
      const result = await tryToWriteHome(given);
      assert.deepEqual([result.words, result.escaped], [words, escaped]);
    });
  }

  function failingBubblewrap() {
    const folder = scratchFolder({ bwrap: '#!/bin/sh\necho "bwrap: no namespaces" >&2; exit 1' });
    chmodSync(join(folder, 'bwrap'), 0o755);
    return { PATH: `${folder}:${process.env.PATH}` };
  }

  it('says why it is off when the probe fails', async () => {
    const { words, escaped } = await tryToWriteHome({ env: failingBubblewrap() });
    assert.deepEqual([words, escaped], ['off (unavailable: bwrap: no namespaces)', true]);
  });

  it('stops the run when it is demanded and the probe fails', async () => {
    const given = { env: failingBubblewrap(), user: { enabled: true } };
    const { code, stderr, model } = await tryToWriteHome(given);
    assert.notEqual(code, 0);
    assert.match(stderr, /sandbox\.enabled is true.*bwrap: no namespaces/);
    assert.equal(model.requests.length, 0);
  });
});

describe('the Seatbelt profile', () => {
  it('names the paths, lets commands signal each other, and keeps the command out of its text', () => {
    const [, , script] = seatbeltPrefix(
      new Map([
        ['/work/app', 'writable'],
        ['/work/app/secret', 'hidden'],
      ]),
    );
    assert.match(script, /\(allow file-write\*[^;]*"\/work\/app"/);
    assert.match(script, /\(deny file-read\*[^;]*"\/work\/app\/secret"/);
    assert.match(script, /\(allow signal\).*"\$@"$/s);
  });
});
