// A project that has been worked in for a while: code, configuration, steering, memories and history.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { jsonLines } from '../support/oxagen.ts';
import { call, writeFiles } from '../support/project.ts';
import { commit, record, steeredWorld } from '../support/steering.ts';
import { range } from './measure.ts';

/** How many of each a usual project has. */
export const USUAL = {
  sources: 2000,
  definitions: 25,
  permissions: 50,
  records: 100,
  memories: 100,
  conversations: 100,
};

const NOUNS = 'invoice basket coupon tenant ledger parcel refund session token report'.split(' ');
const topic = (n) => `${NOUNS[n % 10]} ${NOUNS[Math.floor(n / 10) % 10]} ${n}`;
const many = (count, make) => Object.assign({}, ...range(count).map(make));

const source = (n) => ({
  [`src/area${n % 97}/part${n}.ts`]: range(8)
    .map(
      (k) => `/** Totals the ${topic(n + k)}. */
export function ${NOUNS[k]}Total${n}(items: number[]): number {
  return items.reduce((sum, item) => sum + item * ${k}, 0);
}
`,
    )
    .join('\n'),
});

function definitions(n) {
  const text = (head) =>
    `---\n${head}description: About the ${topic(n)}.\n---\n${`Check the ${topic(n)} with care.\n`.repeat(12)}`;
  return {
    [`.oxagen/agents/agent-${n}.md`]: text(''),
    [`.oxagen/commands/command-${n}.md`]: text(''),
    [`.oxagen/skills/skill-${n}/SKILL.md`]: text(`name: skill-${n}\n`),
    [`.claude/rules/rule-${n}.md`]: text(`paths: ["src/area${n}/**"]\n`),
  };
}

/** Reads, edits and runs a command. Each `round` makes an edit of its own. */
export const workingSteps = (round) => [
  call('read_file', { path: `src/area${round}/part${round}.ts` }),
  call('edit_file', {
    path: `src/area${round}/part${round}.ts`,
    old_string: 'item * 3',
    new_string: 'item * 33',
  }),
  call('bash', { command: 'touch built' }),
  { text: 'Done.' },
];

export async function livedIn(scale) {
  const count = (name) => USUAL[name] * scale;
  const deny = range(count('permissions')).map((n) =>
    n % 2 ? `Bash(tool${n} *)` : `Read(private${n}/**)`,
  );
  const place = await steeredWorld(
    many(count('records'), (n) => record(`acme.rule-${n}`, `Keep the ${topic(n)} consistent.`)),
    {
      files: {
        ...many(count('sources'), source),
        ...many(count('definitions'), definitions),
        'AGENTS.md': range(30 * scale)
          .map((n) => `- Name the ${topic(n)} plainly.\n`)
          .join(''),
        '.oxagen/settings.json': { permissions: { deny } },
      },
      env: { OXAGEN_CODE_GRAPH: '' },
    },
  );
  commit(place.root);
  assert.equal((await place.run(['graph', 'index'])).code, 0);
  place.model.play(workingSteps(90));
  assert.equal((await place.run(['--mode', 'bypass', 'Fix the total'])).code, 0);

  const [log] = place.logFiles();
  const [header, ...entries] = jsonLines(readFileSync(log, 'utf8'));
  for (const _conversation of range(count('conversations'))) {
    const id = randomUUID();
    const lines = [{ ...header, id }, ...entries].map((entry) => `${JSON.stringify(entry)}\n`);
    writeFileSync(join(dirname(log), `${id}.jsonl`), lines.join(''));
  }
  const memories = range(count('memories')).map((n) => ({
    id: n.toString(16).padStart(8, '0'),
    text: `The ${topic(n)} is rounded before tax.`,
    status: 'active',
    source: 'user',
    createdAt: new Date(header.time).toISOString(),
  }));
  writeFiles(place.home, { '.oxagen/memories.json': { format: 1, memories } });
  return place;
}
