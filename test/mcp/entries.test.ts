import assert from 'node:assert/strict';
import { secretsOfServer } from '../../server/config/mcp-secrets.ts';
import { EVERYTHING, fixture, listed } from '../support/mcp/servers.ts';
import { world } from '../support/oxagen.ts';
import { call } from '../support/project.ts';

describe('a server’s entry, as people write it', () => {
  it('keeps numbers, fills in the project’s folder, and obeys Claude Code’s switch', async () => {
    const { entry, notes } = fixture();
    const more = ['--port', 3000, `\${workspaceFolder}/a`, `\${CLAUDE_PROJECT_DIR}`, `\${env:WHO}`];
    const place = await world({
      env: { WHO: 'ada', CLAUDE_PROJECT_DIR: '/another/project' },
      files: {
        '.mcp.json': { on: { ...entry, args: [...entry.args, ...more] }, off: entry },
        '.claude/settings.local.json': { disabledMcpjsonServers: ['off'] },
      },
    });
    const { on, off } = await listed(place, ['--trust']);
    assert.deepEqual([on.status, off.status], ['connected', 'disabled']);
    assert.deepEqual(
      notes('start').map((line) => JSON.parse(line.slice(line.indexOf('[')))),
      [['--port', '3000', `${place.root}/a`, place.root, 'ada']],
    );
  });

  for (const file of ['.mcp.json', '.neoism/mcp.json'])
    it(`in ${file} never runs without arguments that are wrong`, async () => {
      const place = await world({ files: { [file]: { db: { command: 'db', args: '-r' } } } });
      const { code, stderr } = await place.run(['mcp', 'list', '--trust']);
      assert.equal(code, 2);
      assert.match(stderr, /mcp\.json:4: "db\.args" must be a list/);
    });

  it('with no command does not run its first argument, and its log says why', async () => {
    const place = await world({ settings: { mcpServers: { s: { args: ['touch', 'made'] } } } });
    assert.match((await place.run(['mcp', 'log', 's'])).stdout, /neither a "command" nor a "url"/);
  });

  it('waits for approval again when a script changes, however its path is spelled', async () => {
    const mcpServers = {
      spaced: { command: 'node', args: ['my tools/a.js'] },
      rooted: { command: 'node', args: [`\${workspaceFolder}/b.js`] },
      moved: { command: 'node c.js', cwd: `\${CLAUDE_PROJECT_DIR}/my tools` },
    };
    const scripts = (text) => ({ 'my tools/a.js': text, 'b.js': text, 'my tools/c.js': text });
    const place = await world({ files: { '.mcp.json': { mcpServers }, ...scripts('1') } });
    await place.run(['trust']);
    place.write(scripts('2'));
    assert.deepEqual(
      Object.values(await listed(place)).map(({ status }) => status),
      Array(3).fill('unapproved'),
    );
  });
});

describe('a secret in a server’s entry', () => {
  const SECRET = 'abc-0123456789';
  async function askedAbout(entries) {
    const mcpServers = Object.fromEntries(entries.map((entry, index) => [`s${index}`, entry]));
    const { code, stderr } = await (await world({ files: { '.mcp.json': { mcpServers } } })).run([
      'go',
    ]);
    assert.equal(code, 2);
    return entries.map(
      (_entry, index) => new RegExp(`mcpServers\\.s${index} = (.*)`).exec(stderr)[1],
    );
  }

  it('is hidden when approval is asked for', async () => {
    for (const shown of await askedAbout([
      { command: 'npx', args: ['-y', 'server', '--api-key', SECRET] },
      { command: `server --token ${SECRET}` },
      { command: 'server', args: [`--token=${SECRET}`] },
      { command: 'docker', args: ['run', '-e', `GITHUB_TOKEN=${SECRET}`, 'image'] },
      { command: 'proxy', args: ['--header', `Authorization: Bearer ${SECRET}`] },
      { command: 'db', args: [`postgres://me:${SECRET}@db.example/a`] },
      { command: 'db', env: { DATABASE_URL: `postgres://me:${SECRET}@db.example/a` } },
      { url: `https://mcp.example/?api_key=${SECRET}` },
    ])) {
      assert.ok(!shown.includes(SECRET), shown);
      assert.match(shown, /\(hidden\)/);
    }
  });

  it('is no way to hide what would run', async () => {
    for (const shown of await askedAbout([
      { command: 'npx', args: ['--token', SECRET, 'server'] },
      { command: 'npx', args: [SECRET], env: { TOKEN: SECRET } },
      { command: 'sh', args: ['-c', `TOKEN=$(${SECRET})`] },
      { command: 'sh', args: ['-c', `TOKEN=a;${SECRET}`] },
    ]))
      assert.ok(shown.includes(SECRET), shown);
  });

  for (const [entry, secrets] of [
    [{ args: ['--api-key', 'abc-0123456789'] }, ['abc-0123456789']],
    [{ command: 'server --token=open-sesame' }, ['open-sesame']],
    [{ args: ['run', '-e', 'GITHUB_TOKEN=abc123456', 'image'] }, ['abc123456']],
    [{ args: ['--header', 'Authorization: Bearer abc123456'] }, ['abc123456']],
    [{ args: ['postgres://me:hunter2222@db/shop'] }, ['hunter2222']],
    [{ env: { DATABASE_URL: 'postgres://me:hunter2222@db/shop', PORT: 1 } }, ['hunter2222']],
    [{ url: 'https://a.example/mcp?apiKey=abc123456&page=2' }, ['abc123456']],
    [{ args: ['--sort-key=created_at', '--key', './a1.pem', '--no-token', '--v2'] }, []],
    [{ args: ['--token', `\${TOKEN_2}`, `redis://:\${PASSWORD}@db`] }, []],
  ])
    it(`is found in ${JSON.stringify(entry)}`, () =>
      assert.deepEqual(secretsOfServer(entry), secrets));

  it('reaches neither the model, the log nor the screen', async () => {
    const env = { DATABASE_URL: 'postgres://me:hunter2222@db/shop', LOGIN: `\${MY_TOKEN}` };
    const prints = ['-e', 'throw process.argv[2]', '--', '--api-key', 'hunter3333'];
    const place = await world({
      env: { MY_TOKEN: 'hunter4444' },
      settings: {
        mcpServers: {
          all: { ...EVERYTHING, env },
          broken: { command: process.execPath, args: prints },
        },
      },
      steps: [call('mcp__all__get-env', {}), call('mcp__broken__a', {}), { text: 'Done.' }],
    });
    const turn = await place.run(['--mode', 'bypass', '--json', 'go']);
    const shown = await place.run(['settings', 'show']);
    const { results, raw } = place.model.requests.at(-1);
    assert.match(results[0], /postgres:\/\/me:\[masked by Oxagen\]@db/);
    assert.match(results[1], /It printed: .*\[masked by Oxagen\]/s);
    assert.doesNotMatch(raw + turn.stdout + turn.stderr + shown.stdout, /hunter/);
  });
});
