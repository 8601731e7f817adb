import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import picomatch from 'picomatch';
import { documentGlobs } from '../../server/protocol/configuration-globs.ts';
import { startServer } from '../support/language-client.ts';
import { world } from '../support/oxagen.ts';
import { budget, record } from '../support/steering.ts';

const BROKEN = {
  'policy/a.cedar': '\nforbid (principal, action;',
  ...record('a', 'Text.', { force: 'mist' }),
  'steering/facts/plain.md': 'No frontmatter.',
  ...budget('many'),
  'tools/servers/a/server.toml': 'schema = "mcp-server/v1"\nname = "a"\n[source]\ntype = "local"\n',
  'workspace.toml':
    'schema = "workspace/v1"\norganization = "a"\nworkspace = "b"\n[[repositories]]\nurl = "a"\n[[repositories]]\nurl = 3\n',
};

describe('a steering repository’s files', () => {
  it('are checked by validate, and shown to the server by the editor', async () => {
    const { run } = await world({ files: BROKEN });
    const { code, stdout } = await run(['validate', '--json']);
    assert.equal(code, 1);
    assert.deepEqual(
      JSON.parse(stdout).problems.map(({ file, line, code }) => `${file}:${line} ${code}`),
      [
        'policy/a.cedar:2 cedar',
        'steering/code-rules/a.md:6 invalid-value',
        'steering/facts/plain.md:1 syntax',
        'steering/governance.toml:4 invalid-value',
        'tools/servers/a/server.toml:3 invalid-value',
        'workspace.toml:7 invalid-value',
      ],
    );
    const isShown = picomatch(documentGlobs());
    assert.deepEqual(
      Object.keys(BROKEN).filter((path) => !isShown(`/team/${path}`)),
      [],
    );
  });

  it('are told from a code repository’s files of the same names', async () => {
    const { run } = await world({
      files: {
        'workspace.toml': '[workspace',
        'steering/wheel.md': '# Wheel',
        '.kiro/steering/tech.md': '---\ninclusion: always\n---\nText.',
        'policy/photos.cedar': 'permit (principal, action, resource);',
      },
    });
    assert.deepEqual(JSON.parse((await run(['validate', '--json'])).stdout).problems, []);
  });

  it('get diagnostics, fixes, completion and hover while they are open', async () => {
    const place = await world();
    const { connection, diagnostics, until } = await startServer(place);
    const [[path, text]] = Object.entries(record('a', 'Text.', { force: 'mist' }));
    const textDocument = { uri: pathToFileURL(join(place.root, path)).href };
    await connection.sendNotification('textDocument/didOpen', {
      textDocument: { ...textDocument, languageId: 'markdown', version: 1, text },
    });
    const [{ range }] = (await until(() => diagnostics[0])).diagnostics;
    const ask = (what, params) =>
      connection.sendRequest(`textDocument/${what}`, { textDocument, ...params });
    const [fix] = await ask('codeAction', { range, context: { diagnostics: [] } });
    assert.equal(fix.title, 'Change to "must"');
    const choices = await ask('completion', { position: range.start });
    assert.deepEqual(
      choices.map(({ label }) => label),
      ['must', 'should', 'may', 'info'],
    );
    const { contents } = await ask('hover', { position: { ...range.start, character: 1 } });
    assert.match(contents.value, /How binding/);
  });
});
