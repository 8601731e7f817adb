import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { repositoryIdsOf } from '../../server/workspace/git/repository-id.ts';
import { dropKeys, holdKeys } from '../../server/workspace/key-vault.ts';
import { fixture, listed, mcpNames, remoteFixture } from '../support/mcp/servers.ts';
import { world } from '../support/oxagen.ts';
import { converted, publishAt } from '../support/policies.ts';
import { call, writeFiles } from '../support/project.ts';
import { atHome } from '../support/rules.ts';

const KEY = 'dummy4f7Kq92LmZ81xWp3';

describe('a steering server', () => {
  it('gets its key only after the merge, and only at its own address', async () => {
    const sent = [];
    const note = ({ url, headers }) => void sent.push(`${url} ${headers.authorization}`);
    const remote = await remoteFixture({}, note);
    const steps = [call('bash', { command: 'cat note' }), { text: 'Done.' }];
    const place = await world({ steps, files: { note: `It is ${KEY}.` } });
    const { home } = place;
    const signIns = { 'https://example.com/mcp': { redirectUri: 'kept' } };
    writeFiles(home, { '.oxagen/credentials.json': { format: 1, mcp: signIns } });
    const entry = { ...remote.entry, headers: { Authorization: `Bearer ${KEY}` } };
    const { files, keys } = converted('.mcp.json', { mcpServers: { docs: entry } });
    const steering = publishAt(home, files);
    const hold = (marker, value) =>
      atHome(home, () => holdKeys([{ ...keys[0], value }], { steering, marker }));

    await hold('imports/first', keys[0].value);
    assert.match((await listed(place)).docs.error, /no key.*OXAGEN_KEY_DOCS/);
    assert.deepEqual(sent, []);

    publishAt(home, { 'imports/first': '' });
    await hold('imports/second', 'pending-key-1234');
    assert.equal((await listed(place)).docs.status, 'connected');
    assert.equal((await place.run(['go'])).code, 0);
    assert.match(place.model.requests[1].results[0], /It is \[masked by Oxagen\]/);
    assert.ok(place.model.requests[0].tools.some((name) => name.startsWith('mcp__docs__')));

    const path = 'tools/servers/docs/server.toml';
    publishAt(home, { [path]: files[path].replace('/mcp"', '/elsewhere"') });
    assert.equal((await listed(place)).docs.status, 'failed');
    assert.deepEqual([...new Set(sent)], [`/mcp Bearer ${KEY}`]);

    const environment = { env: { OXAGEN_KEY_DOCS: 'own-key-5678' } };
    assert.match((await place.run(['mcp', 'list'], environment)).stdout, /approv/);
    await place.run(['mcp', 'list', '--trust'], environment);
    assert.equal(sent.at(-1), '/elsewhere Bearer own-key-5678');

    await atHome(home, () => dropKeys({ steering, marker: 'imports/second' }));
    const store = join(home, '.oxagen/credentials.json');
    const { mcp, vault } = JSON.parse(readFileSync(store, 'utf8'));
    assert.deepEqual([mcp, vault.map(({ value }) => value)], [signIns, [KEY]]);
    assert.equal(statSync(store).mode & 0o777, 0o600);
  });

  it('offers only the tools that its source did', async () => {
    const { entry } = await remoteFixture({ tools: ['echo', 'act'] });
    const place = await world({ steps: [{ text: 'Done.' }] });
    const mcpServers = { all: entry, few: { ...entry, includeTools: ['echo'] } };
    publishAt(place.home, converted('.gemini/settings.json', { mcpServers }).files);
    await listed(place);
    await place.run(['go']);
    const names = mcpNames(place.model.requests[0]);
    assert.ok(names.length > 2);
    assert.deepEqual(
      names.filter((name) => name.startsWith('mcp__few')),
      ['mcp__few__echo'],
    );
  });

  it('runs a command only once it is approved, in its repository, below the project’s own', async () => {
    const [server, hidden, own] = [fixture(), fixture(), fixture()];
    const place = await world({ files: { '.mcp.json': { mcpServers: { both: own.entry } } } });
    const mcpServers = {
      my_tools: server.entry,
      both: hidden.entry,
      needy: { ...hidden.entry, env: { NEEDED: 'value' } },
    };
    publishAt(place.home, {
      ...converted('.mcp.json', { mcpServers }, repositoryIdsOf(place.root)[0]).files,
      ...converted('.mcp.json', { mcpServers: { far: hidden.entry } }, 'example.com/a/b').files,
    });
    const statuses = async () =>
      Object.entries(await listed(place))
        .map(([name, { status }]) => `${name} ${status}`)
        .sort();
    assert.deepEqual(await statuses(), ['both unapproved', 'my_tools unapproved', 'needy failed']);
    assert.equal((await place.run(['go'])).code, 2);
    assert.deepEqual(server.pids(), []);

    assert.equal((await place.run(['trust', '--yes'])).code, 0);
    assert.deepEqual(await statuses(), ['both connected', 'my_tools connected', 'needy failed']);
    assert.deepEqual([hidden.pids().length, own.pids().length], [0, 1]);

    assert.match((await place.run(['mcp', 'remove', 'my_tools'])).stderr, /steering repository/);
    await place.run(['mcp', 'disable', 'my_tools']);
    assert.ok((await statuses()).includes('my_tools disabled'));
  });
});
