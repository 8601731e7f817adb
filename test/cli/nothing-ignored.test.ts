import assert from 'node:assert/strict';
import { parseArguments } from '../../server/cli/arguments.ts';
import { unusedFlagNotes } from '../../server/cli/flag-use.ts';
import { VERBS } from '../../server/cli/verbs.ts';
import { world } from '../support/oxagen.ts';
import { writeFiles } from '../support/project.ts';

const notesOf = (...argv) => unusedFlagNotes(parseArguments(argv));

describe('an option', () => {
  it('that nothing reads is named, with every verb', () => {
    for (const verb of VERBS.keys()) {
      const flag = verb === 'cost' ? '--undo' : '--session';
      assert.deepEqual(notesOf(verb, flag, '--json'), [
        `Note: ${flag} has no effect with "oxagen ${verb}".`,
      ]);
    }
  });

  it('is judged by the verb’s action', () => {
    for (const [flag, reads, ignores] of [
      ['--force', 'fleet clean', 'fleet ls'],
      ['--yes', 'steering import', 'steering merge'],
      ['--readonly', 'rules check bash ls', 'rules list'],
      ['--effort=low', 'replay 1 --fork 1', 'replay 1 --rerun'],
      ['--scope=user', '/remember this', 'remember this'],
      ['--yes', '/fleet go', 'go'],
      ['--detach', '--plan agents go', '--ralph go'],
    ]) {
      const counts = [reads, ignores].map((line) => notesOf(flag, ...line.split(' ')).length);
      assert.deepEqual(counts, [0, 1], flag);
    }
    assert.deepEqual(notesOf('fleet clean', '-m', 'sonnet'), []);
  });

  it('that was meant to hold work back stops it', async () => {
    const { run, model } = await world();
    for (const [args, message] of [
      [['--dry-run', 'delete the cache'], /--dry-run doesn’t go with a prompt/],
      [['--dry-run', 'fleet', 'clean'], /--dry-run doesn’t go with "oxagen fleet clean"/],
      [['--mode', 'ask', 'agents', 'go'], /The mode is ask/],
      [['--mode', 'auto-edit', '/fleet go'], /The mode is auto-edit/],
      [['--mode', 'ask', 'go &'], /The mode is ask/],
      [['--mode', 'auto-edit', '--ralph', 'go'], /the mode is auto-edit/],
    ]) {
      const { code, stderr } = await run(args);
      assert.match(stderr, message);
      assert.notEqual(code, 0);
    }
    assert.equal(model.requests.length, 0);
  });
});

describe('an OXAGEN_ variable', () => {
  it('sets a nested key or a switch', async () => {
    const env = { OXAGEN_SANDBOX_ENABLED: 'false', OXAGEN_FORMATTER: 'on' };
    const { run } = await world({ env });
    const { settings } = JSON.parse((await run(['settings', 'show', '--json'])).stdout);
    assert.deepEqual([settings.sandbox, settings.formatter], [{ enabled: false }, true]);
  });

  it('that sets nothing is named, unless the settings use it', async () => {
    const { run } = await world({
      steps: [{ text: 'Hello.' }],
      settings: { username: '{env:OXAGEN_MINE}' },
      env: { OXAGEN_MAX_STEP: '3', OXAGEN_MINE: 'me', OXAGEN_NO_TUI: '1', OXAGEN_OWNER: '1-1' },
    });
    const note = 'The variable OXAGEN_MAX_STEP has no effect. Did you mean OXAGEN_MAX_STEPS?\n';
    assert.equal((await run(['hi'])).stderr, `Note: ${note}`);
    assert.equal((await run(['settings', 'show'])).stderr, note);
  });
});

describe('Claude Code’s disableAllHooks', () => {
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'exit 2' }] }] };
  for (const [project, local, runs] of [
    [undefined, true, false],
    [true, undefined, false],
    [true, false, true],
  ]) {
    it(`of ${project} in the project’s file and ${local} in the local one`, async () => {
      const files = {
        '.claude/settings.json': { hooks, disableAllHooks: project },
        '.claude/settings.local.json': { hooks, disableAllHooks: local },
      };
      const { run, model } = await world({ files, steps: [{ text: 'Hello.' }] });
      await run(['--trust', 'hi']);
      assert.equal(model.requests.length, runs ? 0 : 1);
    });
  }
});

describe('--continue with no prompt', () => {
  it('sends nothing when all of the conversation was rewound', async () => {
    const { run, model } = await world({ steps: [{ text: 'Hello.' }] });
    await run(['hi']);
    await run(['rewind', '--yes']);
    const { code, stderr } = await run(['--continue']);
    assert.deepEqual([code, /needs a prompt/.test(stderr), model.rejections], [2, true, []]);
  });
});

describe('an on-device coordinator with no weights', () => {
  it('stops a run before any request, as the worker’s would', async () => {
    const settings = { runtime: { coordinator: 'on-device' } };
    const { run, model } = await world({ settings, env: { OXAGEN_PIPELINE: 'true' } });
    const { code, stderr } = await run(['refactor the date helpers into a single module']);
    assert.deepEqual([code, /oxagen models pull/.test(stderr), model.requests], [2, true, []]);
  });
});

describe('oxagen validate', () => {
  it('names what another tool would have acted on', async () => {
    const files = {
      '.oculus/settings.json': { costCeiling: 0, maxSteps: 5 },
      '.claude/agents/bold.md': '---\npermissionMode: acceptEdits\n---\nGo.',
      '.oxagen/agents/reviewer.toml': 'kind = "agent"',
      '.oxagen/skills/pdf/settings.toml': 'mine = true',
    };
    const { run, home } = await world({ files });
    const permissions = { deny: ['Bash(rm:*)'], ask: ['Bash(git push:*)'] };
    writeFiles(home, { '.claude/settings.json': { permissions, env: { A: 'b' } } });
    const { problems } = JSON.parse((await run(['validate', '--json'])).stdout);
    assert.deepEqual(problems.map(({ message }) => message.split('. ')[0]).sort(), [
      '"acceptEdits" has no effect',
      '"env" is left to Claude Code',
      '"permissions.ask" is left to Claude Code',
      `0 is taken as unset, so Oxagen's default for "costCeiling" holds.`,
      'A definition in TOML is not read',
    ]);
  });
});

describe('a command of the panel, in the terminal', () => {
  it('does what its verb does', async () => {
    const { run, model } = await world({ steps: [{ text: 'Hello.' }] });
    await run(['hi']);
    for (const [command, verb] of [
      [['/cost'], ['cost']],
      [
        ['/replay 1', '--json'],
        ['replay', '--json'],
      ],
      [['/traces'], ['replay', '--list']],
      [
        ['/config', '--scope', 'user'],
        ['settings', 'show', '--scope', 'user'],
      ],
      [['/help'], ['--help']],
      [['/model'], ['/worker-model']],
    ]) {
      const [ours, theirs] = await Promise.all([run(command), run(verb)]);
      assert.deepEqual(ours, { ...theirs, code: 0 });
    }
    assert.equal(model.requests.length, 1);
  });

  it('names the option when it has no verb, and gives way to the project’s own', async () => {
    const files = {
      '.oxagen/commands/cost.md': 'Estimate it.',
      '.oxagen/commands/mode.md': 'Pick one.',
    };
    const { run } = await world({ files, steps: [{ text: 'Little.' }, { text: 'This.' }] });
    const { code, stderr } = await run(['/effort high']);
    assert.deepEqual([code, /use --effort LEVEL/.test(stderr)], [2, true]);
    assert.equal((await run(['/cost'])).stdout, 'Little.\n');
    assert.equal((await run(['/mode'])).stdout, 'This.\n');
  });
});
