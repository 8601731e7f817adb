import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { startServer } from '../support/language-client.ts';
import { runCalls, world } from '../support/oxagen.ts';
import { median, ms, percentile, range, timeEach } from './measure.ts';

const BODY = 'Study the change, and report what you find with its file and line.\n'.repeat(40);
const KINDS = [
  (n) => [`agents/a${n}.md`, 'tools: Read, Grep, Bash(git diff *)\nmodel: sonnet'],
  (n) => [`commands/c${n}.md`, `argument-hint: "[topic]"\nagent: a${n - 1}`],
  (n) => [`rules/r${n}.md`, `paths:\n  - "src/m${n}/**"`],
  (n) => [`skills/s${n}/SKILL.md`, `name: s${n}\nallowed-tools: Read, Edit`],
];

const definitions = (count) =>
  Object.fromEntries(
    range(count).map((n) => {
      const [name, fields] = KINDS[n % KINDS.length](n);
      return [`.oxagen/${name}`, `---\ndescription: Does task ${n} well.\n${fields}\n---\n${BODY}`];
    }),
  );

export const settings = (ruleCount) => (round) => {
  const allow = range(ruleCount * 0.8).map((n) => `Bash(tool${n % 40} run${n} *)`);
  const deny = range(ruleCount * 0.2).map((n) => `Read(private${n}/**)`);
  return JSON.stringify(
    { model: `m${round}`, defaultAgent: 'plan', permissions: { allow, deny } },
    null,
    2,
  );
};
const command = (round) => `---\ndescription: Edit ${round}\nagent: b${round}\n---\n${BODY}`;

/** `meanwhile` starts other work in the server. */
export async function editToDiagnostics(place, name, textOf, meanwhile) {
  const server = await startServer(place);
  const { connection, diagnostics, until } = server;
  const uri = pathToFileURL(join(place.root, name)).href;
  const textDocument = { uri, languageId: '', version: 0, text: textOf(0) };
  await connection.sendNotification('textDocument/didOpen', { textDocument });
  await until(() => diagnostics[0]);
  await meanwhile?.(server);
  const times = await timeEach(200, async (round) => {
    await connection.sendNotification('textDocument/didChange', {
      textDocument: { uri, version: round + 1 },
      contentChanges: [{ text: textOf(round + 1) }],
    });
    const published = await until(() => diagnostics[round + 1]);
    assert.equal(published.diagnostics.length, 1);
  });
  return ms(percentile(times, 0.95));
}

async function validation(place, count) {
  return median(
    await timeEach(5, async () => {
      const { stdout } = await place.run(['validate', '--json']);
      assert.deepEqual(JSON.parse(stdout), { files: count + 1, problems: [] });
    }),
  );
}

async function firstLens() {
  const place = await runCalls([['bash', { command: 'true' }]]);
  const replies = range(4999).map((n) => {
    const input = { command: `tool${n % 40} run${n % 40} x${n} | head` };
    const parts = [{ type: 'call', callId: `c${n}`, tool: 'bash', input }];
    return `${JSON.stringify({ type: 'reply', id: 100 + n, time: n, parts })}\n`;
  });
  appendFileSync(place.logFiles()[0], replies.join(''));
  const { connection } = await startServer(place);
  const uri = pathToFileURL(join(place.root, '.oxagen/settings.json')).href;
  const textDocument = { uri, languageId: '', version: 0, text: settings(50)(0) };
  await connection.sendNotification('textDocument/didOpen', { textDocument });
  const [lens] = await connection.sendRequest('textDocument/codeLens', { textDocument });
  const [time] = await timeEach(1, async () => {
    const { command } = await connection.sendRequest('codeLens/resolve', lens);
    assert.equal(command.title, 'Would have allowed 125 of 5000 recorded calls');
  });
  return ms(time);
}

export async function* measure() {
  yield ['The first rule lens, over 5,000 different commands', await firstLens()];
  const small = await world();
  const large = await world({ files: definitions(1000) });
  for (const [title, place, name, textOf] of [
    ['settings with 50 rules', small, '.oxagen/settings.json', settings(50)],
    ['settings with 1,000 rules', small, '.oxagen/settings.json', settings(1000)],
    ['settings, among 1,000 definitions', large, '.oxagen/settings.json', settings(50)],
    ['a command, among 1,000 definitions', large, '.oxagen/commands/c1.md', command],
  ]) {
    yield [`Edit to diagnostics, p95: ${title}`, await editToDiagnostics(place, name, textOf)];
  }
  const thousand = await validation(large, 1000);
  yield ['`oxagen validate`, 1,000 definitions', ms(thousand)];
  const more = await validation(await world({ files: definitions(10_000) }), 10_000);
  yield [
    '`oxagen validate`, 10,000 definitions',
    `${ms(more)} (${(more / thousand).toFixed(1)} times)`,
  ];
}
