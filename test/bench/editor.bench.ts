// In a real VS Code, with the packaged extension and every default on. Reads Linux's /proc.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { EditorWindow } from '../editor/support/editor-window.ts';
import { host } from '../editor/support/host.ts';
import { call, FAILING_PROJECT } from '../support/project.ts';
import { inEditor } from './in-editor.ts';
import { median, ms, range } from './measure.ts';

const SETTLE_MS = 15_000;
const IDLE_MS = 20_000;
const MS_PER_TICK = 10;

function residentMb(pid) {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  const mb = (field) => Math.round(new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1] / 1024);
  return `${mb('VmRSS')} MB (${mb('RssFile')} mapped from files)`;
}

function cpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1).split(' ');
  return (Number(fields[11]) + Number(fields[12])) * MS_PER_TICK;
}

async function atRest(pid) {
  await delay(SETTLE_MS);
  const before = cpuMs(pid);
  await delay(IDLE_MS);
  return `${residentMb(pid)}, ${cpuMs(pid) - before} ms`;
}

/** VS Code's own figure: loading our code and running `activate`. */
async function activationMs() {
  const editor = new EditorWindow();
  await editor.open({ files: FAILING_PROJECT });
  await editor.run('Developer: Show Running Extensions');
  const row = editor.page.locator('.runtime-extensions-editor .extension', { hasText: 'Oxagen' });
  const text = await row.locator('.activation-time', { hasText: /\dms/ }).textContent();
  assert.deepEqual(host.serverPids(), []);
  await editor.close();
  return Number(/(\d+)ms/.exec(text)[1]);
}

/** Plays a turn that reads a file, and gives the time from the key to the model's first request. */
async function enterToRequest({ panel }, turn) {
  const first = host.model.requests.length;
  host.model.play([call('read_file', { path: 'src/total.js' }), { text: `Answer ${turn}.` }]);
  await panel.idle();
  await panel.composer.fill(`What does total return in case ${turn}?`);
  await panel.composer.evaluate((box) =>
    box.addEventListener('keydown', () => Object.assign(window, { pressedAt: Date.now() })),
  );
  await panel.composer.press('Enter');
  // Playwright's polling for the answer would compete with what is measured.
  await delay(100);
  await panel.sees(`Answer ${turn}.`);
  const pressedAt = await panel.composer.evaluate(() => window.pressedAt);
  return Date.now() - (performance.now() - host.model.requests[first].time) - pressedAt;
}

export const measure = inEditor(async function* () {
  const activations = [];
  for (const _round of range(5)) activations.push(await activationMs());
  yield ['Editor: activation, with no server started', ms(median(activations))];

  // The first server leaves bytecode, as it does on a person's first day.
  const editor = new EditorWindow();
  await editor.open({ files: FAILING_PROJECT, codeGraph: true });
  await editor.openPanel();
  await editor.reload();
  const pid = host.serverPids().at(-1);
  yield ['Editor: the server with the panel open, and its CPU in 20 s', await atRest(pid)];

  const waits = [];
  for (const turn of range(200)) {
    if (turn % 20 === 0 && turn > 0) await editor.newConversation();
    waits.push(await enterToRequest(editor, turn));
    if ([20, 100, 200].includes(turn + 1))
      yield [`Editor: the server after ${turn + 1} turns`, residentMb(pid)];
  }
  yield ['Editor: the server at rest again, and its CPU in 20 s', await atRest(pid)];
  yield ['Editor: Enter to first request, first turn', ms(waits[0])];
  yield ['Editor: Enter to first request, later turns', ms(median(waits.slice(1)))];
  await editor.close();
});
