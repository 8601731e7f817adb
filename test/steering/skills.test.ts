import assert from 'node:assert/strict';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { limitText } from '../../server/policy/cedar/skill-limits.ts';
import { call, task } from '../support/project.ts';
import { commit, skill, steeredWorld } from '../support/steering.ts';

const DONE = { text: 'Done.' };
const listed = async ({ run }, kind) =>
  JSON.parse((await run([kind, 'list', '--json'])).stdout).filter(({ lineage }) => lineage);

describe('published skills', () => {
  it('bring their files, which can be read and run', async () => {
    const inFolder =
      (make) =>
      ({ results }) =>
        make(/files are in (\S+)\./.exec(results[0])[1]);
    const script = 'steering/skills/acme.deploy/bin/go.sh';
    const { run, model, steering } = await steeredWorld(
      {
        ...skill('deploy', 'Run bin/go.sh.', { from: '.claude/skills/deploy/SKILL.md' }),
        ...skill('secret', 'For people.', { load: 'mention' }),
        [script]: '#!/bin/sh\necho shipped\n',
        'steering/skills/acme.deploy/notes.md': 'Not a record.',
      },
      {
        steps: [
          call('skill', { name: 'deploy' }),
          inFolder((folder) => call('bash', { command: `${folder}/bin/go.sh` })),
          inFolder((folder) => call('read_file', { path: `${folder}/notes.md` })),
          DONE,
          DONE,
        ],
      },
    );
    chmodSync(join(steering, script), 0o755);
    commit(steering);
    await run(['go']);
    const { results, raw } = model.requests.at(-1);
    assert.match(results.join('\n'), /bin\/go\.sh, notes\.md\nshipped.*Not a record/s);
    assert.doesNotMatch(raw, /About secret/);
    await run(['/secret']);
    assert.match(model.requests.at(-1).raw, /For people/);
  });

  for (const [from, template, typed, expected] of [
    ['.claude/commands/ui/x.md', 'Move $0 to $1.', '/ui:x a b', 'Move a to b.'],
    ['.opencode/commands/x.md', 'Move $1 to $2.', '/x a b c', 'Move a to b c.'],
    [
      '.gemini/commands/x.toml',
      'Pay $1 for {{args}}: !{echo {{args}}}',
      '/x a; b',
      'Pay $1 for a; b: a; b',
    ],
    [
      '.github/prompts/x.prompt.md',
      `Move \${input:what:a file} to \${input:to}.`,
      '/x to=c a b',
      'Move a b to c.',
    ],
    ['.windsurf/workflows/x.md', 'Print $1.', '/x now', 'Print $1.\n\nnow'],
  ]) {
    it(`fill in ${from} as its own tool would`, async () => {
      const { run, model } = await steeredWorld(skill('named', template, { from }), {
        steps: [DONE],
      });
      await run([typed]);
      assert.equal(model.requests[0].body.messages[0].content[0].text, expected);
    });
  }

  it('work as subagents, within the limit that their policy sets', async () => {
    const limit = limitText('acme.reviewer', { only: ['Read'], never: [] }, 'claude');
    const place = await steeredWorld(
      {
        ...skill('reviewer', 'You review.', { from: '.claude/agents/reviewer.md' }),
        'policy/skill-acme.reviewer.cedar': limit,
      },
      { steps: [{ calls: [task('reviewer', 'look')] }, DONE, DONE] },
    );
    await place.run(['go']);
    const { body, tools } = place.model.requests[1];
    assert.match(body.system[0].text, /^You review\./);
    assert.deepEqual(tools.toSorted(), ['glob', 'grep', 'list_dir', 'read_file']);
    const [{ name, file }] = await listed(place, 'agent');
    assert.equal(name, 'reviewer');
    assert.match(readFileSync(file, 'utf8'), /^allowed-tools: "Read"$/m);
  });

  it('approve nothing in advance by having a limit', async () => {
    const { run, model } = await steeredWorld(
      {
        ...skill('mark', 'Mark it.'),
        'policy/skill-acme.mark.cedar': limitText(
          'acme.mark',
          { only: ['Bash'], never: [] },
          'claude',
        ),
      },
      { steps: [call('bash', { command: 'touch mark' }), DONE] },
    );
    await run(['--mode', 'ask', '/mark']);
    assert.match(model.requests[1].results[0], /approv/i);
  });

  it('give way to the project’s own, and stay in their repository', async () => {
    const place = await steeredWorld(
      { ...skill('ship', 'Theirs.'), ...skill('far', 'Far.', { repos: ['example.com/a/b'] }) },
      { files: { '.claude/commands/ship.md': 'Ours.' }, steps: [DONE] },
    );
    await place.run(['/ship']);
    assert.equal(place.model.requests[0].body.messages[0].content[0].text, 'Ours.');
    assert.deepEqual(
      (await listed(place, 'skill')).map(({ name }) => name),
      ['ship'],
    );
  });
});
