import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { startServer } from '../support/language-client.ts';
import { fixture } from '../support/mcp/servers.ts';
import { afterTest } from '../support/oxagen.ts';
import {
  byPrompt,
  call,
  FAILING_PROJECT,
  FIX_REQUEST,
  FIX_STEPS,
  scratchFolder,
  task,
  writeFiles,
} from '../support/project.ts';
import { DONE, replayWorld } from '../support/replay.ts';
import { bash, write } from '../support/replies.ts';
import { COMMIT, hasBubblewrap } from '../support/sandbox.ts';

const itSandboxed = hasBubblewrap ? it : it.skip;
const deny = (...rules) => ({ '.oxagen/settings.json': { permissions: { deny: rules } } });

/** With no key, and no model to reach. */
async function rerun(place, ...args) {
  const asked = place.model.requests.length;
  const env = { ANTHROPIC_API_KEY: '' };
  const { stdout, stderr, code } = await place.run(['replay', ...args, '--rerun', '--json'], {
    env,
  });
  const report = JSON.parse(stdout);
  assert.equal(code, report.same ? 0 : 1, stderr);
  assert.equal(place.model.requests.length, asked);
  return report;
}

async function assertSame(place, ...args) {
  const report = await rerun(place, ...args);
  assert.deepEqual([report.same, report.step], [true, null], JSON.stringify(report));
  assert.deepEqual(report.files, (await place.json('replay', ...args)).files);
  return report;
}

describe('oxagen replay --rerun', () => {
  it('gives the same diff with the model off, and names the step that a new rule stops', async () => {
    const place = await replayWorld({ files: FAILING_PROJECT });
    place.commit();
    const build = "printf '\\0%s' $RANDOM$RANDOM > x.bin";
    await place.turn([FIX_REQUEST], [bash(`git status; ls -la; ${build}`), ...FIX_STEPS]);
    place.model.close();
    const fixed = place.read('src/total.js');
    const { files, caveats } = await assertSame(place);
    assert.match(files[0].patch, /^\+.*item\.quantity/m);
    assert.deepEqual(caveats, []);

    place.write(deny('Bash(node --test)'));
    const { step, difference } = await rerun(place);
    assert.equal(step, 4);
    assert.match(difference.reason, /Bash\(node --test\) \(\.oxagen\/settings\.json:4\)/);
    place.write(deny(`Edit(/${place.root}/src/**)`));
    assert.match(
      (await place.run(['replay', '--rerun'])).stdout,
      /^Step 3 differs, at Edit src\/total\.js/,
    );

    assert.equal(place.read('src/total.js'), fixed);
    assert.equal(readdirSync(join(place.home, '.oxagen/workspaces')).length, 1);
    assert.deepEqual(
      readdirSync(place.environment.TMPDIR).filter((name) => /rerun/.test(name)),
      [],
    );
  });

  itSandboxed('starts from how things were, after edits, commits and later turns', async () => {
    const files = {
      'read.txt': 'one\n',
      'catted.txt': 'two\n',
      'gone.txt': 'three\n',
      'dirty.txt': 'old\n',
    };
    const place = await replayWorld({ files });
    place.commit('first');
    place.write({ 'read.txt': 'uncommitted\r\n', 'dirty.txt': 'uncommitted\n' });
    await place.turn(
      ['go'],
      [
        call('read_file', { path: 'read.txt' }),
        bash('ls; cat *.txt; git log --oneline; git status --short'),
        bash('echo more >> dirty.txt && mkdir made && echo new > made/file'),
        DONE,
      ],
    );
    await place.turn(['again'], [bash('echo later >> dirty.txt'), DONE]);
    place.write({ 'read.txt': 'mine\n', 'catted.txt': 'mine\n', 'added/new.txt': 'mine\n' });
    rmSync(join(place.root, 'gone.txt'));
    place.commit('second');
    const { caveats } = await assertSame(place, '2');
    assert.match(caveats.join(), /: added\/new\.txt, catted\.txt, gone\.txt\.$/);
    assert.equal(place.git('status', '--short'), '');
  });

  itSandboxed('reports output and files that differ, but not timings', async () => {
    const place = await replayWorld({ env: { SHADE: 'red', SIZE: 'small' } });
    await place.turn(
      ['go'],
      [
        bash('echo "took 0.$RANDOM s at $(date +%T.%N), in $(mktemp -u), from $PWD"'),
        bash('echo "$SHADE" > shade.txt'),
        bash('echo "it is $SIZE"'),
        DONE,
      ],
    );
    await assertSame(place);
    place.environment.SIZE = 'large';
    const { step, difference } = await rerun(place);
    assert.deepEqual(
      [step, difference.recorded, difference.now],
      [3, 'it is small', 'it is large'],
    );
    place.environment.SHADE = 'blue';
    const earlier = await rerun(place);
    assert.deepEqual([earlier.step, earlier.difference.now], [2, 'blue']);
  });

  itSandboxed('changes nothing outside the copy, however a call spells its way there', async () => {
    let hits = 0;
    const service = createServer((_request, response) => response.end(`hit ${++hits}`));
    await once(service.listen(0, '127.0.0.1'), 'listening');
    afterTest(() => service.close());
    const url = `http://127.0.0.1:${service.address().port}/`;
    const [outside, remote] = [scratchFolder(), scratchFolder()];
    const place = await replayWorld({ files: { 'a.txt': 'a\n' } });
    place.commit();
    place.git('init', '-q', '--bare', remote);
    place.write({ where: place.root });
    await place.turn(
      ['--mode', 'bypass', 'go'],
      [
        write(join(place.root, 'absolute.txt'), `I am in ${place.root}\n`),
        bash(`echo x >> ${place.root}/log.txt`),
        write(join(outside, 'out.txt'), 'out\n'),
        call('web_fetch', { url }),
        bash(`git push -q ${remote} HEAD:refs/heads/pushed && echo pushed > pushed.txt`),
        bash(
          `{ echo x >> "$(cat where)/hidden.txt"; node -e "fetch('${url}')"; } > /dev/null 2>&1`,
        ),
        DONE,
      ],
    );
    rmSync(join(outside, 'out.txt'));
    place.git('--git-dir', remote, 'branch', '-D', 'pushed');
    const { step, difference, caveats, files } = await rerun(place);
    assert.deepEqual([step, difference.now], [6, 'error: exit 1']);
    assert.match(caveats.join(), /Write .*out\.txt, Fetch http.*, Run git push/);
    assert.deepEqual(
      files.map(({ path }) => path),
      ['absolute.txt', 'log.txt', 'pushed.txt'],
    );
    assert.deepEqual(
      [hits, readdirSync(outside), place.git('--git-dir', remote, 'branch')],
      [2, [], ''],
    );
    assert.deepEqual([place.read('log.txt'), place.read('hidden.txt')], ['x\n', 'x\n']);
  });

  itSandboxed(
    'commits in a repository of its own, from a subfolder of a linked worktree',
    async () => {
      const place = await replayWorld({
        files: { 'api/a.txt': 'a\n', '.gitignore': 'dist\nnode_modules\n' },
      });
      place.commit();
      const tree = join(scratchFolder(), 'my tree');
      place.git('worktree', 'add', '-q', '-b', 'feature', tree);
      writeFiles(tree, { 'node_modules/dep/index.js': 'console.log("dep")' });
      const inside = {
        ...place,
        run: (args, options) => place.run(args, { ...options, cwd: join(tree, 'api') }),
      };
      place.model.play([
        bash('ls; node -e "require(\'dep\')"; mkdir dist; echo b >> a.txt'),
        bash(COMMIT),
        bash('git log --format=%s; git branch --show-current; pwd'),
        DONE,
      ]);
      await inside.run(['--no-pipeline', 'go']);
      const history = place.git('log', '--all', '--oneline');
      assert.match(history, /Work/);
      const report = await rerun(inside);
      assert.deepEqual(
        [report.same, report.files.map(({ path }) => path)],
        [true, ['a.txt']],
        JSON.stringify(report),
      );
      assert.equal(place.git('log', '--all', '--oneline'), history);
    },
  );

  itSandboxed('goes back to before a repository’s first commit', async () => {
    const place = await replayWorld({ files: { 'a.txt': 'a\n' } });
    place.git('init', '-q');
    await place.turn(['go'], [bash('git status --short; echo b >> a.txt'), DONE]);
    place.commit();
    await assertSame(place);
  });

  it('plays subagents, a command’s own calls, and trusted hooks', async () => {
    const place = await replayWorld({
      files: {
        '.oxagen/commands/ship.md': 'lead !`true`',
        'guard.sh': 'exit 0\n',
        '.oxagen/settings.json': {
          hooks: {
            PreToolUse: [
              { matcher: 'Write', hooks: [{ type: 'command', command: 'sh guard.sh' }] },
            ],
          },
        },
      },
    });
    await place.run(['trust']);
    await place.turn(
      ['/ship'],
      byPrompt({
        lead: [bash('true'), { calls: [task('general', 'left'), task('general', 'right')] }, DONE],
        left: [bash('echo left >> both.txt'), DONE],
        right: [bash('echo right >> both.txt'), write('right.txt', 'r\n'), DONE],
      }),
    );
    assert.equal((await assertSame(place)).files.length, 2);
    place.write({ 'guard.sh': 'echo Not today >&2; exit 2\n' });
    assert.equal((await place.run(['replay', '--rerun'])).code, 2);
    await place.run(['trust']);
    const { step, difference } = await rerun(place);
    assert.deepEqual([step, difference], [2, { call: 'Write right.txt', reason: 'Not today' }]);
  });

  it('repeats the person’s answers, and never runs what they declined', async () => {
    const marker = join(scratchFolder(), 'ran');
    const place = await replayWorld({
      steps: [bash('touch yes'), bash(`touch no ${marker}`), DONE],
      settings: { pipeline: false },
    });
    const server = await startServer(place);
    await server.ask('send', { text: 'go' });
    for (const [index, allow] of [true, false].entries())
      await server.ask('answer', {
        callId: (await server.next('approval', index + 1)).callId,
        allow,
      });
    await server.next('end');
    const { rerun: report } = await server.ask('rerun', { turn: '1' });
    assert.deepEqual([report.same, report.files.map(({ path }) => path)], [true, ['yes']]);
    const bypassed = await rerun(place, '--mode', 'bypass');
    assert.deepEqual([bypassed.step, bypassed.files.length, existsSync(marker)], [2, 1, false]);
  });

  it('gives each change to its call, with a formatter at work', async () => {
    const formatter = {
      shout: { command: ['sh', '-c', 'echo ! >> "$0"', '$FILE'], extensions: ['.txt'] },
    };
    const place = await replayWorld({ settings: { formatter } });
    const calls = [bash('touch one'), write('a.txt', 'a\n'), bash('ls'), bash('touch two')].flatMap(
      ({ calls }) => calls,
    );
    await place.turn(['go'], [{ calls }, write('b.txt', 'b\n'), DONE]);
    assert.equal(place.read('b.txt'), 'b\n!\n');
    assert.equal((await assertSame(place)).files.length, 4);
  });

  it('judges an MCP call without starting its server', async () => {
    const server = fixture();
    const place = await replayWorld({ settings: { mcpServers: { shop: server.entry } } });
    await place.turn(['--mode', 'bypass', 'go'], [call('mcp__shop__act', { text: 'hi' }), DONE]);
    assert.match((await assertSame(place)).caveats.join(), /shop act/);
    place.write(deny('mcp__shop'));
    assert.equal((await rerun(place)).step, 1);
    assert.equal(server.pids().length, 1);
  });

  it('runs only commands that read where there is no sandbox', async () => {
    const place = await replayWorld();
    const bin = scratchFolder();
    writeFileSync(join(bin, 'bwrap'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    place.environment.PATH = `${bin}:${place.environment.PATH}`;
    place.environment.PLACE = place.root;
    await place.turn(['go'], [bash('echo x >> "$PLACE/log.txt"'), bash('cat log.txt'), DONE]);
    assert.match((await assertSame(place)).caveats.join(), /The sandbox is off/);
    assert.equal(place.read('log.txt'), 'x\n');
  });
});
