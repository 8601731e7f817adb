import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { parseRecord } from '../../server/config/steering/record.ts';
import { renderRecord } from '../../server/config/steering/record-fields.ts';
import { fieldsOf } from '../support/steering.ts';

const PATH = 'steering/code-rules/tabs.md';
const textOf = (more, body = 'Use tabs.') => renderRecord(fieldsOf('tabs', more), body);
const messagesOf = (text) =>
  parseRecord(PATH, text).findings.map((f) => `${f.severity}: ${f.message}`);

describe('a steering record', () => {
  it('reads the same as we write it and as people save it', () => {
    const words = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 8 });
    const written = fc.oneof(words, fc.constantFrom('a: b', '#1', 'no', '*.ts', '[x]', '1.0', '"'));
    return fc.assert(
      fc.property(written, fc.array(written), words, (label, globs, word) => {
        const fields = fieldsOf('tabs', { label, applies_to: globs, from: 'AGENTS.md#L1' });
        const body = `## Style\n---\n- Say ${word}.`;
        const text = renderRecord(fields, body);
        const saved = `\uFEFF${text.replace('\n', '\n# Reviewed\n').replaceAll('\n', '\r\n')}`;
        for (const each of [text, saved])
          assert.deepEqual(parseRecord(PATH, each), {
            record: { path: PATH, fields, body },
            findings: [],
          });
      }),
      { seed: 9, numRuns: 100 },
    );
  });

  for (const [text, message] of [
    ['Use tabs.\n', /starts with frontmatter/],
    [textOf({}, ''), /no text/],
    [textOf({}, 'x'.repeat(300_000)), /256 KB/],
    [textOf().replace('force', 'aplies_to: [a]\nforce'), /Did you mean "applies_to"/],
    [textOf().replace('force', 'force: must\nforce'), /set twice/],
    [textOf().replace('"A record"', '&name Tabs'), /anchors/],
    [textOf().replace('"A record"', '!!str Tabs'), /tags/],
    [textOf({ label: 'x'.repeat(37) }), /at most 36/],
    [textOf({ description: 'x'.repeat(201) }), /at most 200/],
    [textOf({ lineage: 'Tabs-' }), /lower-case/],
    [textOf({ kind: 'constraint' }), /needs "effect"/],
    [textOf({ kind: 'skill', description: 'Tabs.' }), /needs "name"/],
    [textOf({ kind: 'fact' }), /one of: info/],
    [textOf({ kind: 'preference' }), /one of: may, info/],
    [textOf({ scope: 'repository' }), /needs "repos"/],
    [textOf({ repos: ['GitHub.com/a/b'] }), /host\/owner\/name/],
    [textOf({ tools: ['github'] }), /server__tool/],
    [textOf({ provenance: { source: 'run', uri: 'run:1' } }), /needs "memories"/],
  ]) {
    it(`is refused with ${message}`, () => {
      assert.equal(parseRecord(PATH, text).record, undefined);
      assert.equal(messagesOf(text).length, 1);
      assert.match(messagesOf(text)[0], new RegExp(`^error: .*${message.source}`));
    });
  }

  it('is still read when it is long, misnamed or sloppy', () => {
    for (const [text, message] of [
      [textOf({}, 'word '.repeat(121)), /120 words/],
      [textOf({ lineage: 'spaces' }), /should be "tabs"/],
      [textOf({ load: 'match' }), /no file matches/],
      [textOf().replace('force', 'applies_to:\n  - *.ts\nforce'), /quotes/],
    ]) {
      assert.ok(parseRecord(PATH, text).record);
      assert.match(messagesOf(text).join(), new RegExp(`^warning: .*${message.source}`));
    }
  });

  it('is named like its folder when it is a skill', () => {
    const text = textOf({ kind: 'skill', name: 'tabs', description: 'Tabs.' });
    assert.deepEqual(parseRecord('steering/skills/tabs/SKILL.md', text).findings, []);
  });
});
