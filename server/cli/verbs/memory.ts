import { displayPath } from '../../core/paths.ts';
import { forcesOf, RECORD_KINDS } from '../../protocol/steering.ts';
import type { ListedMemory } from '../../protocol/steering-requests.ts';
import { describeMemory } from '../../runtime/memory/commands.ts';
import {
  accept,
  findMemory,
  forget,
  memoriesIn,
  remember,
  requirePerson,
} from '../../runtime/memory/manage.ts';
import { type Host, loadSetup } from '../../runtime/setup.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { printJson, printLines } from '../output.ts';
import { tell } from '../terminal.ts';
import type { Verb } from '../verbs.ts';
import { proposalLine } from './import-text.ts';

const USAGE =
  'Use: oxagen memory list | add TEXT | accept ID | forget ID | promote ID [rule [NAME] | record [KIND [FORCE]]]';

interface Answer {
  json: unknown;
  lines: string[];
}

const jsonOf = ({ project, ...memory }: ListedMemory): object => ({
  ...memory,
  scope: project === undefined ? 'user' : 'project',
});

const done = (what: string, memory: ListedMemory): Answer => ({
  json: jsonOf(memory),
  lines: [`${what} ${describeMemory(memory)}`],
});

function oneOf<Word extends string>(known: readonly Word[], typed: string, what: string): Word {
  const word = known.find((each) => each === typed);
  if (!word) throw usageFailure(`${what} must be one of: ${known.join(', ')}.`);
  return word;
}

async function toRecord(host: Host, memory: ListedMemory, words: string[]): Promise<Answer> {
  const { id, project, text: procedure, skill } = memory;
  const [typedKind = 'code-rule', typedForce] = words;
  if (words.length > (skill ? 0 : 2)) throw usageFailure(USAGE);
  const kinds = RECORD_KINDS.filter((each) => each !== 'skill');
  const kind = oneOf(kinds, typedKind, 'The kind');
  const forces = forcesOf(kind);
  const usual = forces.find((each) => each !== 'must') ?? '';
  const force = oneOf(forces, typedForce ?? usual, `The force of a ${kind}`);

  const { promoteMemory, writeSkill } = await import('../../importer/authoring.ts');
  const steering = await (await import('../../importer/steering.ts')).openSteering(host);
  const place = { id, project };
  const proposal = skill
    ? await writeSkill(steering, { ...skill, procedure, tools: '', project, memory: place })
    : await promoteMemory(steering, place, { kind, force });
  const repo = steering.location.folder;
  return {
    json: { id, repo, ...proposal },
    lines: [
      `Opened ${proposalLine(proposal)}`,
      `Review it in ${repo}, then run oxagen steering merge.`,
    ],
  };
}

async function promote(
  host: Host & { root: string },
  memory: ListedMemory,
  [target = memory.skill ? 'record' : 'rule', ...words]: string[],
): Promise<Answer> {
  requirePerson();
  if (target === 'record') return toRecord(host, memory, words);
  if (target !== 'rule' || words.length > 1) throw usageFailure(USAGE);
  const { promoteToRule } = await import('../../importer/memory-rule.ts');
  const file = displayPath(host.root, await promoteToRule(memory, words[0]));
  return { json: { id: memory.id, file }, lines: [`Wrote ${file}, in the memory’s place.`] };
}

async function answerTo(args: Arguments): Promise<Answer> {
  const [action = 'list', ...words] = args.words;
  if (args.scope === 'local') throw usageFailure('A memory belongs to the user or the project.');
  const host = await commandHost(args);
  const project = args.scope === 'user' ? undefined : host.root;
  if (action === 'list' && words.length === 0) {
    const memories = memoriesIn(args.scope ? [project] : [project, undefined]);
    if (memories.length === 0 && !args.json) tell('Nothing is remembered here yet.');
    return { json: memories.map(jsonOf), lines: memories.map(describeMemory) };
  }
  const [id, ...rest] = words;
  if (id === undefined) throw usageFailure(USAGE);
  if (action === 'add') {
    const { secrets } = await loadSetup(host);
    return done('Remembered', await remember(project, words.join(' '), secrets));
  }
  if (action === 'promote') return promote(host, findMemory(project, id), rest);
  if (action === 'accept' && rest.length === 0) return done('Accepted', await accept(project, id));
  if (action === 'forget' && rest.length === 0) return done('Forgot', await forget(project, id));
  throw usageFailure(USAGE);
}

export const memoryVerb: Verb = async (args) => {
  const { json, lines } = await answerTo(args);
  if (args.json) printJson(json);
  else printLines(lines);
  return 0;
};
