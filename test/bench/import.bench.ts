import { execFileSync } from 'node:child_process';
import { codeRepository } from '../support/importing.ts';
import { COMMAND } from '../support/oxagen.ts';
import { cleanEnvironment, scratchFolder } from '../support/project.ts';
import { median, ms, range } from './measure.ts';

const body = (topic) =>
  `# Topic ${topic}\n\n${range(15)
    .map((n) => `- In area ${topic}, keep part ${n} short and name it for what it does.\n`)
    .join('')}`;

/** Two rules to every three agents and commands. */
function filesOf(total) {
  const entries = range(total - 1).map((n) => {
    if (n % 10 < 4) return [`rules/rule-${n}`, `paths:\n  - "src/area${n}/**"`];
    if (n % 10 < 7) return [`agents/agent-${n}`, `name: agent-${n}\ndescription: Reviews ${n}`];
    return [`commands/command-${n}`, `description: Checks area ${n}`];
  });
  return Object.fromEntries([
    ['CLAUDE.md', body('root')],
    ...entries.map(([name, head], n) => [`.claude/${name}.md`, `---\n${head}\n---\n${body(n)}`]),
  ]);
}

export async function* measure() {
  for (const [total, rounds] of [
    [1000, 7],
    [10_000, 3],
  ]) {
    const cwd = codeRepository(filesOf(total));
    const times = { 'repo scan': [], 'steering import --yes': [], 'steering merge': [] };
    for (const _round of range(rounds)) {
      const env = cleanEnvironment(scratchFolder());
      for (const [verb, list] of Object.entries(times)) {
        const start = performance.now();
        execFileSync(process.execPath, [COMMAND, ...verb.split(' ')], {
          cwd,
          env,
          stdio: 'ignore',
        });
        list.push(performance.now() - start);
      }
    }
    for (const [verb, list] of Object.entries(times))
      yield [`\`oxagen ${verb}\`, ${total.toLocaleString('en')} files`, ms(median(list))];
  }
}
