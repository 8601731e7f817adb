import { setTimeout as delay } from 'node:timers/promises';
import { world } from '../support/oxagen.ts';
import { call, scratchFolder } from '../support/project.ts';
import { commitAll, hasBubblewrap } from '../support/sandbox.ts';
import { gapsOf, median, ms, percentile, range } from './measure.ts';

const COMMANDS = 41;
const THINKING_MS = 500;
const RUNS = 7;

/** The time that each of `count` trivial commands takes, and the time of the whole run. */
async function timeCommands(count, settings, cwd) {
  const stepFor = (n) => () =>
    delay(n === 0 ? THINKING_MS : 0, call('bash', { command: `echo ${n}` }));
  const steps = [...range(count).map(stepFor), { text: '.' }];
  const { run, model } = await world({ settings, steps });
  const started = performance.now();
  const { code, stderr } = await run(['go'], { cwd });
  const whole = performance.now() - started;
  if (code !== 0) throw new Error(stderr);
  const [first, ...later] = gapsOf(model.requests);
  return { whole, first, usual: median(later), slow: percentile(later, 0.95) };
}

async function added(base, settings, cwd) {
  const before = await timeCommands(COMMANDS, base, cwd);
  const after = await timeCommands(COMMANDS, settings, cwd);
  return ['usual', 'slow', 'first'].map((key) => ms(after[key] - before[key])).join(', ');
}

const OFF = { sandbox: { enabled: false } };
const ON = { sandbox: { enabled: true } };
const SHAPE = 'a command (median, p95, the first after 0.5 s of thought)';

export async function* measure() {
  const large = scratchFolder(
    Object.fromEntries(
      range(50_000).map((n) => [`p${n % 50}/d${n % 5000}/f${n}.${n % 5000 ? 'ts' : 'lock'}`, 'x']),
    ),
  );
  const denying = (settings, rule) => ({ ...settings, permissions: { deny: [rule] } });
  for (const rule of ['Edit(p1/**)', 'Edit(*.lock)']) {
    const label = `Guarding ${rule} among 50,000 files adds to ${SHAPE}`;
    yield [label, await added(OFF, denying(OFF, rule), large)];
  }
  if (!hasBubblewrap) return;

  const small = scratchFolder({ 'a.txt': 'a' });
  commitAll(small);
  yield [`The sandbox adds to ${SHAPE}`, await added(OFF, ON, small)];
  const hiding = await added(OFF, denying(ON, 'Read(*.lock)'), large);
  yield ['The same, hiding Read(*.lock) among 50,000 files', hiding];
  const extra = [];
  for (const _run of range(RUNS)) {
    const off = await timeCommands(0, OFF, small);
    extra.push((await timeCommands(0, ON, small)).whole - off.whole);
  }
  yield ['The sandbox’s probe adds to a run with no command', ms(median(extra))];
}
