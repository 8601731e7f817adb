import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { byProgress, DONE, fleetWorld, write } from '../support/fleet.ts';
import { startServer } from '../support/language-client.ts';
import { world } from '../support/oxagen.ts';
import { task, writeFiles } from '../support/project.ts';
import { bash } from '../support/replies.ts';

const flat = (nodes) => nodes.flatMap((node) => [node, ...flat(node.children)]);
const WAIT = bash('sleep 60');

async function watching(place) {
  const server = await startServer(place);
  const changes = new EventEmitter();
  const sent = [];
  server.connection.onNotification('oxagen/agents', (news) => {
    sent.push(news);
    changes.emit('change');
  });
  await server.ask('agents/watch', { folders: [place.root] });
  async function until(find) {
    while (!(sent.length > 0 && find(sent.at(-1)))) await once(changes, 'change');
    return find(sent.at(-1));
  }
  const row = (wanted) =>
    until(({ agents }) =>
      flat(agents).find((node) => Object.entries(wanted).every(([key, is]) => node[key] === is)),
    );
  return { server, sent, until, row };
}

describe('the Agents view’s data', () => {
  it('stops one subagent and messages another, while their parent goes on', async () => {
    const steps = byProgress({
      lead: [{ calls: [task('general', 'first'), task('general', 'second')] }, DONE],
      first: [bash('touch never')],
      second: [
        write('b.txt', 'b'),
        ({ raw }) => ({ text: `Heard: ${raw.includes('use tabs')}`, usage: { input: 100_000 } }),
      ],
    });
    const place = await world({ steps });
    const { server, until, row } = await watching(place);
    await server.ask('send', { text: 'lead', mode: 'ask' });
    await until(({ approvals }) => approvals.length > 0);
    const [first, second] = [await row({ title: 'first' }), await row({ title: 'second' })];
    await server.ask('agents/message', { id: second.id, text: 'use tabs' });
    await server.ask('agents/stop', { id: first.id });
    await row({ title: 'first', state: 'stopped' });

    const { approvals } = await until((news) => news.approvals.length === 1 && news);
    assert.match(approvals[0].preview.patch, /\+b/);
    await server.ask('answer', { callId: approvals[0].callId, allow: true });
    const lead = await row({ kind: 'turn', state: 'complete' });
    const results = server.events().filter(({ type }) => type === 'tool-result');
    assert.match(results.map(({ text }) => text).join(), /user stopped this.*Heard: true/);
    const paid = server.events().reduce((sum, { costUsd = 0 }) => sum + costUsd, 0);
    assert.equal(lead.costUsd, paid);
    assert.ok(lead.children.find(({ title }) => title === 'second').costUsd > 0.1);
    const late = await server.ask('agents/message', { id: second.id, text: 'more' });
    assert.match(late.problem.message, /has ended/);
  });

  it('keeps a background command after its turn, and stops it', async () => {
    const place = await world({ steps: [bash('sleep 60', { background: true }), DONE] });
    const { server, row } = await watching(place);
    await server.ask('send', { text: 'serve', mode: 'bypass' });
    const { children } = await row({ kind: 'turn', state: 'complete' });
    assert.deepEqual([children[0].title, children[0].can], ['sleep 60', ['stop']]);
    await server.ask('agents/stop', { id: children[0].id });
    await row({ kind: 'command', state: 'ended' });
  });

  it('follows a terminal’s fleet, and stops one task of it', async () => {
    const place = await fleetWorld({}, { slow: [WAIT], quick: [write('q.txt', 'q')] });
    const { server, row } = await watching(place);
    const ended = place.fleet('--no-pipeline');
    await row({ name: 'quick', state: 'done' });
    await server.ask('agents/stop', { id: (await row({ name: 'slow', state: 'running' })).id });
    await ended;
    const fleet = await row({ kind: 'fleet', state: 'incomplete' });
    assert.deepEqual(fleet.can, ['resume']);
    assert.deepEqual(
      fleet.children.map(({ state }) => state),
      ['cancelled', 'done'],
    );
  });

  it('ends a fleet whose planner is stopped', async () => {
    const scripts = { 'Plan this goal': [{ text: 'Thinking', stall: true }] };
    const { server, row } = await watching(await fleetWorld({}, {}, { scripts }));
    await server.ask('send', { text: '/fleet tidy up', mode: 'ask' });
    await server.ask('agents/stop', { id: (await row({ name: 'planner', state: 'running' })).id });
    assert.match((await server.next('end')).problem.message, /stopped the planner/);
  });

  it('resumes a stopped fleet on Continue', async () => {
    const place = await fleetWorld({}, { slow: [WAIT, write('s.txt', 's')] });
    const { server, row, until } = await watching(place);
    await server.ask('send', { text: `/fleet --tasks ${place.agents[2]}`, mode: 'bypass' });
    const { callId } = await until(({ approvals }) => approvals[0]);
    await server.ask('answer', { callId, allow: true });
    await server.until(() => server.events().some(({ tail }) => tail?.includes('sleep 60')));
    await server.ask('stop');
    const { fleetId } = await row({ kind: 'fleet', state: 'stopped' });
    await server.ask('send', { mode: 'bypass' });
    assert.equal((await server.next('end', 2)).status, 'complete');
    const fleet = await row({ fleetId, state: 'complete' });
    assert.equal(fleet.costUsd, fleet.children[0].costUsd);
    assert.ok(existsSync(join(place.root, 's.txt')));
  });
});

describe('the activity report', () => {
  it('gives runs and sign-ins with no key, and keeps a prompt as text', async () => {
    const place = await world({ steps: [{ text: 'Hi.', usage: { input: 100_000 } }] });
    const mcpServers = { wiki: { url: `${place.model.url}/mcp` } };
    await place.run(['![x](y) | <b>']);
    writeFiles(place.home, { '.oxagen/settings.json': { mcpServers } });
    const { stdout } = await place.run(['view', '--json']);
    const { runs, totalUsd, signIn, daemon, graph, problems } = JSON.parse(stdout);
    assert.ok(runs[0].durationMs > 0 && runs[0].costUsd > 0.1 && runs[0].costUsd === totalUsd);
    assert.deepEqual(signIn.keys, [{ provider: 'anthropic', source: 'ANTHROPIC_API_KEY' }]);
    assert.deepEqual([daemon.state, graph.files, problems], ['stopped', 0, []]);
    assert.deepEqual(signIn.mcp, [{ name: 'wiki', state: 'not signed in' }]);
    assert.ok(!stdout.includes(place.environment.ANTHROPIC_API_KEY));
    assert.match((await place.run(['view'])).stdout, /complete +anthropic\/\S+ +[\d.]+ m?s +\$0\./);
    const { markdown } = await (await startServer(place)).ask('activity');
    assert.ok(markdown.includes(String.raw`| \!\[x\]\(y\) \| \<b\> |`), markdown);
  });

  it('still reports when the settings are broken', async () => {
    const place = await world({ files: { '.oxagen/settings.json': '{ "model": ' } });
    const { stdout } = await place.run(['view']);
    assert.match(stdout, /^Problems\n.*settings\.json.*Nothing has run here.*not running/s);
  });
});
