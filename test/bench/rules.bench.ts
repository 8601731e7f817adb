import { gateOf, permissions } from '../support/rules.ts';
import { percentile, range, timeEach } from './measure.ts';

const COMMANDS = [
  'npm test',
  'git -C packages/api log --oneline -n 20 | head',
  'cd src && cat a.ts > /dev/null && tool7 run --fast',
  'for f in a b c; do timeout 5 node "$f.js" 2>&1; done',
];

export async function* measure() {
  const rules = (offset) =>
    range(250).flatMap((n) => [
      `Bash(tool${n + offset} run *)`,
      `Read(area${n + offset}/**/*.key)`,
    ]);
  const gate = await gateOf({
    'src/a.ts': '',
    ...permissions({ allow: rules(0), deny: rules(250) }),
  });
  const p99 = async (decide) =>
    `${percentile((await timeEach(3000, decide)).slice(1000), 0.99).toFixed(2)} ms`;
  yield ['Deciding a read with 1,000 rules, p99', await p99((n) => gate.read(`src/f${n}.ts`))];
  yield [
    'Deciding a command with 1,000 rules, p99',
    await p99((n) => gate.run(COMMANDS[n % 4], 'ask')),
  ];
}
