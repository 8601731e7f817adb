import assert from 'node:assert/strict';
import { join } from 'node:path';
import { bash } from '../support/calls.ts';
import { runCalls, whenWritten, world } from '../support/oxagen.ts';
import { isRunning, whenEnded } from '../support/processes.ts';
import { call } from '../support/project.ts';

// Each sleep is longer than a test may take, so waiting for one fails the test.
describe('bash', () => {
  it('gives both streams in order, and the exit code', async () => {
    const { results } = await runCalls([
      bash('echo a; echo b >/dev/stderr; echo c; exit 3'),
      bash('if'),
    ]);
    assert.equal(results[0], 'a\nb\nc\n[Exit code 3.]');
    assert.match(results[1], /syntax error.*Exit code 2/s);
  });

  it('never waits for a pager, a keyboard or an editor', async () => {
    const commit =
      'git init -q && git add . && git -c user.name=t -c user.email=t@example.test commit';
    const { results } = await runCalls(
      [
        bash('seq 200 > n; $PAGER n'),
        bash('read answer'),
        bash('read answer </dev/tty'),
        bash(commit),
      ],
      { env: { PAGER: 'sleep 100 #', EDITOR: 'sleep 100 #', GIT_EDITOR: 'sleep 100 #' } },
    );
    assert.match(results[0], /^1\n.*200\n\[Exit code 0/s);
    for (const result of results.slice(1)) assert.match(result, /Exit code 1/);
  });

  it('returns while a child holds the pipe, and ends that child on exit', async () => {
    const { results } = await runCalls([bash('sleep 100 & echo $!')]);
    await whenEnded(Number(/^(\d+)\n\[Exit code 0/.exec(results[0])[1]));
  });

  it('keeps the start and end of a huge output, and the whole of it in a file', async () => {
    const { run, model } = await world({
      steps: [
        call(...bash('seq 1 5000000')),
        ({ results }) =>
          call('grep', { pattern: '^2500000$', path: /is in (\S+)\. /.exec(results[0])[1] }),
        call(...bash('head -c 20000000 /dev/zero | tr "\\0" x')),
        call(...bash('printf x; yes 🌱 | head -n 50000 | tr -d "\\n"')),
        { text: 'Done.' },
      ],
    });
    // Gathering the output in one string would not fit in this heap.
    assert.equal((await run(['go'], { env: { NODE_OPTIONS: '--max-old-space-size=36' } })).code, 0);
    const { results } = model.requests.at(-1);
    assert.match(results[0], /^1\n2\n.*\[… 37 MB omitted …\].*\n5000000\n\[Exit code 0/s);
    assert.match(results[1], /:2500000:2500000$/);
    assert.match(results[2], /^x+\n\[… 19 MB omitted …\]\nx+\n/);
    assert.doesNotMatch(results[3], /\uFFFD/);
    assert.ok(results.every((result) => result.length < 32_000));
  });

  it('leaves a background command running for later calls', async () => {
    const { run, model } = await world({
      steps: [
        call(...bash('echo up; exec sleep 100', { background: true })),
        ({ results }) => call(...bash(/End it with: (.*)\]/.exec(results[0])[1])),
        { text: 'Done.' },
      ],
    });
    await run(['go']);
    const { results } = model.requests.at(-1);
    assert.match(results[0], /^up\n\[Still running/);
    assert.equal(results[1], '[Exit code 0.]');
  });

  const TREE = 'trap "" TERM; set -m; (sleep 100; touch late) & echo $! | tee pid; wait';

  it('ends the whole tree on a timeout', async () => {
    const { results, read } = await runCalls([bash(TREE, { timeout_ms: 1000 })]);
    assert.match(results[0], /Timed out after 1000 ms/);
    await whenEnded(Number(read('pid')));
  });

  for (const [signal, command, code] of [
    ['SIGINT', TREE, 130],
    ['SIGTERM', TREE, 130],
    ['SIGKILL', TREE.replace('set -m; ', ''), null],
  ]) {
    it(`ends the whole tree when oxagen gets ${signal}`, async () => {
      const { start, root } = await world({ steps: [call(...bash(command))] });
      const { child, done, printed } = start(['--json', 'go']);
      await printed('stdout', /"type":"output"/);
      const pid = Number(await whenWritten(join(root, 'pid')));
      assert.ok(isRunning(pid));
      child.kill(signal);
      assert.equal((await done).code, code);
      await whenEnded(pid);
    });
  }
});
