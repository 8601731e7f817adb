import assert from 'node:assert/strict';
import { parse } from 'smol-toml';
import { cedarFindings } from '../../server/language/steering/cedar.ts';
import { converted } from '../support/policies.ts';

const KEY = 'dummy4f7Kq92LmZ81xWp3';
const variable = (name) => `\${${name}}`;
const ranges = (entries) => entries.map(({ text, line, endLine }) => `${line}-${endLine} ${text}`);
const conditions = ({ items }) =>
  items.map(({ detail }) =>
    detail
      .slice(detail.indexOf('forbid'))
      .replace(/^.*\n|\s+/g, ' ')
      .trim(),
  );

describe('importing a settings file', () => {
  it('accounts for each line, and names hooks one by one', () => {
    const { items, leftOut } = converted(
      '.claude/settings.json',
      `{ // Ours.
        "permissions": {
          "deny": ["Bash(npm publish:*)", "mcp__db__drop",
            "Bash(npm publish:*)", "Bash(oops"],
          "allow": ["Bash(curl -H 'Authorization: Bearer ${KEY}' *)"],
          "defaultMode": "plan"
        },
        "hooks": { "Stop": [{ "hooks": [{ "command": "a ${KEY}" },
          { "command": "b" }] }] },
      }`,
    );
    assert.deepEqual(ranges(items), ['3-3 Bash(npm publish:*)']);
    assert.deepEqual(ranges(leftOut), [
      '3-3 mcp__db__drop',
      '4-4 Bash(oops',
      '4-4 Bash(npm publish:*)',
      "5-5 Bash(curl -H 'Authorization: Bearer (hidden)' *)",
      '6-6 permissions.defaultMode',
      '8-8 Stop hook 1',
      '9-9 Stop hook 2',
      '1-10 Brackets, headings and comments',
    ]);
  });

  it('reads Codex’s two settings, its servers and its rules', async () => {
    const config = converted(
      '.codex/config.toml',
      'sandbox_mode = "read-only"\napproval_policy = "untrusted"\n\n[mcp_servers.a]\ncommand = "a"\nargs = [\n "b",\n]\n\n[tui]\nx = 1\n',
    );
    assert.deepEqual(ranges([...config.items, ...config.leftOut]), [
      '1-1 sandbox_mode = "read-only"',
      '2-2 approval_policy = "untrusted"',
      '4-8 a b',
      '10-11 tui',
    ]);
    assert.match(config.items[0].detail, /builtin__write_file", resource\);\n$/);
    assert.match(config.items[1].detail, /require_approval.*\n.*builtin__shell/);

    const rules = converted(
      '.codex/rules/team.rules',
      `prefix_rule(\n pattern = ["git", ['push', "pull"]], # Both.\n decision = "prompt",\n)\nprefix_rule(pattern=["ls"])\nprefix_rule(pattern=WORDS, decision="forbidden")\n`,
    );
    assert.deepEqual(ranges([...rules.items, ...rules.leftOut]), [
      '1-4 git push, git pull',
      '5-5 ls',
      '6-6 Starlark code',
    ]);
    assert.match(rules.items[0].detail, /like "git push \*"[\s\S]*like "git pull \*"/);
    for (const { items } of [rules, config])
      assert.deepEqual(await cedarFindings(items[0].detail), []);
  });

  it('follows each tool’s own conventions', () => {
    const rm =
      'when { context.args has command && (context.args.command like "rm *" || context.args.command == "rm") };';
    const matches = (rule) => `when { context.matches.contains("${rule}") }`;
    const map = { permission: { bash: 'deny', '*': 'allow' } };
    for (const [path, settings, expected] of [
      [
        '.cursor/cli.json',
        { permissions: { deny: ['Shell(rm)', 'Write(*.key)'] } },
        [rm, `${matches('Edit(*.key)')};`],
      ],
      ['.gemini/settings.json', { tools: { exclude: ['run_shell_command(rm)'] } }, [rm]],
      [
        '.oculus/settings.json',
        { permissions: { deny: [{ tool: 'Bash', content: 'rm *' }] } },
        [rm],
      ],
      ['.neoism/config.json', { agent: map }, [`${matches('bash')};`]],
      [
        'opencode.json',
        map,
        [`${matches('bash')} unless { context.matchesAsWritten.contains("*") };`],
      ],
    ])
      assert.deepEqual(conditions(converted(path, settings)), expected, path);
  });

  it('gives the cause of a file that can’t be read, and none of its text', () => {
    for (const [path, text, reason] of [
      ['.mcp.json', `{\n"a": ${KEY}}`, /^Line 2 .*not valid JSON/],
      ['.codex/config.toml', `a = 1\nb = ${KEY}`, /^Line 2 .*not valid TOML/],
      ['.mcp.json', '['.repeat(100_000), /nested too deeply/],
      ['.mcp.json', 'null', /not an object/],
    ]) {
      const { items, leftOut } = converted(path, text);
      assert.deepEqual([items.length, leftOut.length], [0, 1]);
      assert.match(leftOut[0].reason, reason);
      assert.ok(!JSON.stringify(leftOut).includes(KEY));
    }
  });
});

describe('importing an MCP server', () => {
  const url = 'https://mcp.example.com/mcp';
  for (const [what, entry, standing, keys = 0] of [
    ['a key in a header', { url, headers: { Authorization: `Bearer ${KEY}` } }, 'ticked', 1],
    ['a key in an odd header', { url, headers: { 'X-Tenant': KEY } }, 'ticked', 1],
    [
      'a variable in a header',
      { url, headers: { Authorization: `Bearer ${variable('T')}` } },
      'ticked',
    ],
    ['a key in its variables', { command: 'a', env: { ANYTHING: KEY } }, 'ticked'],
    [
      'a versioned package',
      { command: 'npx', args: ['-y', '@a/context7-mcp@2.1.8', '--api-key', variable('K')] },
      'ticked',
    ],
    ['SSE', { type: 'sse', url }, 'unticked'],
    ['a query string', { url: `${url}?tools=docs` }, 'unticked'],
    ['a switch', { command: 'a', disabled: true }, 'unticked'],
    ['a key in its query', { url: `${url}?k=${KEY}` }, 'locked'],
    ['a key in its path', { url: `${url}/${KEY}/x` }, 'locked'],
    ['a login in its URL', { url: `https://me:${KEY}@example.com` }, 'locked'],
    ['a key as a fallback', { url, headers: { Authorization: variable(`T:-${KEY}`) } }, 'locked'],
    ['two keys', { url, headers: { 'X-Api-Key': KEY, Cookie: KEY } }, 'locked'],
    ['a client’s secret', { url, oauth: { clientId: 'a', clientSecret: KEY } }, 'locked'],
    ['a key as an argument', { command: 'a', args: [KEY] }, 'locked'],
    ['a password as an argument', { command: 'a', args: ['--password', 'plum'] }, 'locked'],
    ['a database’s password', { command: 'a', args: ['postgres://me:plum@db/x'] }, 'locked'],
  ]) {
    it(`with ${what} starts ${standing}, and no file has the key`, () => {
      const { items, leftOut, write } = converted('.mcp.json', { mcpServers: { a: entry } });
      const [{ selected, isLocked, reason }] = items;
      assert.equal(isLocked ? 'locked' : selected ? 'ticked' : 'unticked', standing);
      assert.equal(reason === undefined, selected);
      const written = write(items);
      assert.deepEqual(written.keys, Array(keys).fill({ name: 'a', value: KEY, url }));
      assert.doesNotMatch(
        JSON.stringify([items, leftOut, written.outputs]),
        new RegExp(`${KEY}|plum`),
      );
    });
  }

  it('is read in each tool’s spelling', () => {
    const local = { type: 'local', command: 'npx', args: ['a b'], env: ['TOKEN'] };
    const headers = { Authorization: `Bearer ${variable('API_TOKEN')}` };
    const remote = { type: 'remote', url, transport: 'http', headers };
    for (const [path, settings, source] of [
      [
        'opencode.json',
        { mcp: { a: { type: 'local', command: ['npx', 'a b'], environment: { TOKEN: 'x' } } } },
        local,
      ],
      [
        '.roo/mcp.json',
        { mcpServers: { a: { command: 'npx "a b"', env: { TOKEN: 'x' } } } },
        local,
      ],
      [
        '.vscode/mcp.json',
        {
          servers: {
            a: { url, headers: { Authorization: `Bearer ${variable('input:api-token')}` } },
          },
        },
        remote,
      ],
      [
        '.gemini/settings.json',
        { mcpServers: { a: { httpUrl: url, headers: { Authorization: 'Bearer $API_TOKEN' } } } },
        remote,
      ],
      ['.windsurf/mcp_config.json', { mcpServers: { a: { serverUrl: url, headers } } }, remote],
      [
        '.codex/config.toml',
        `[mcp_servers.a]\nurl = "${url}"\nbearer_token_env_var = "API_TOKEN"`,
        remote,
      ],
    ]) {
      const written = parse(converted(path, settings).files['tools/servers/a/server.toml']);
      assert.deepEqual(structuredClone(written.source), source, path);
    }
    assert.match(
      converted('.gemini/settings.json', { mcpServers: { a: { url } } }).items[0].reason,
      /SSE/,
    );
  });
});
