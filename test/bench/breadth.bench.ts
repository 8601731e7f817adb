// Each verb, and each request behind the panel and the palette, in a usual project and one ten times its size.
import assert from 'node:assert/strict';
import { startServer } from '../support/language-client.ts';
import { livedIn, workingSteps } from './lived-in.ts';
import { median, ms, timeEach } from './measure.ts';

const ROUNDS = 5;
const QUESTION = 'Where is the refund total of a parcel worked out?';

const COMMAND_LINES = [
  '--version',
  'settings show',
  'settings set maxSteps 200 --scope user',
  'validate',
  'agent list',
  'rules check bash ls',
  'mcp list',
  'models list',
  'replay',
  'replay --list',
  'cost',
  'view',
  'share',
  'repo scan',
  'steering show',
  'memory list',
  'graph status',
  'graph search -q refund',
  'fleet ls',
];

const REQUESTS = {
  status: {},
  conversations: {},
  'conversations (search)': { query: 'refund' },
  findPaths: { query: 'part19' },
  definitions: { kind: 'command' },
  effectiveSettings: {},
  check: { kind: 'bash', subject: 'ls' },
  validate: {},
  turns: { limit: 50 },
  cost: { conversationId: undefined },
  activity: {},
  searchGraph: { query: QUESTION },
  'steering/overview': {},
  'steering/scan': {},
};

async function* timeCommand({ run, model }) {
  const time = async (work) => median(await timeEach(ROUNDS, work));
  async function succeed(args) {
    const { code, stderr } = await run(args);
    assert.equal(code, 0, `${args.join(' ')}: ${stderr}`);
  }
  for (const line of COMMAND_LINES)
    yield [`\`oxagen ${line}\``, await time(() => succeed(line.split(' ')))];
  const turn = (steps, prompt) => {
    model.play(steps);
    return succeed([prompt]);
  };
  yield ['`oxagen`: a question', await time(() => turn([{ text: 'There.' }], QUESTION))];
  yield [
    '`oxagen`: a read, an edit and a sandboxed command',
    await time((round) => turn(workingSteps(round), 'Fix the total')),
  ];
}

async function* timeServer(place) {
  const server = await startServer(place);
  const folders = [place.root];
  for (const [name, params] of Object.entries(REQUESTS)) {
    const times = await timeEach(ROUNDS, async () => {
      const { problem } = await server.ask(name.split(' ')[0], { folders, ...params });
      assert.equal(problem, undefined, `${name}: ${problem?.message}`);
    });
    yield [`Server: ${name}`, median(times)];
  }
  const waits = [];
  await timeEach(ROUNDS, async (round) => {
    const [start, first] = [performance.now(), place.model.requests.length];
    place.model.play([{ text: 'There.' }]);
    await server.ask('send', { text: QUESTION });
    await server.next('end', round + 1);
    waits.push(place.model.requests[first].time - start);
  });
  yield ['Server: message to first request', median(waits)];
}

export async function* measure() {
  const figures = new Map();
  for (const scale of [1, 10]) {
    const place = await livedIn(scale);
    for (const timing of [timeCommand, timeServer]) {
      for await (const [name, time] of timing(place))
        figures.set(name, [...(figures.get(name) ?? []), ms(time)]);
    }
  }
  for (const [name, times] of figures) yield [`${name}: usual, ten times`, times.join(', ')];
}
