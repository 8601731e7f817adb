// Which options each verb reads, so that none is ignored in silence.
import { withoutAmpersand } from '../protocol/fleet.ts';
import { type Arguments, usageFailure } from './arguments.ts';
import { COMMAND_LINES } from './verbs.ts';

type Flag = Exclude<keyof Arguments, 'words'>;

const SETTINGS: Flag[] = ['trust', 'trust-ref'];
const SETUP: Flag[] = [...SETTINGS, 'debug'];
const CHOICES: Flag[] = ['model', 'effort', 'no-pipeline'];
const WORK: Flag[] = [...SETUP, ...CHOICES, 'untrusted', 'mode', 'agent', 'verbose', 'yes'];
const TURN: Flag[] = [...WORK, 'continue', 'resume'];
const FLEET: Flag[] = [...TURN, 'concurrency', 'tasks', 'task', 'no-isolate', 'detach', 'dry-run'];
const SCAN: Flag[] = [...SETUP, 'harness', 'include', 'exclude', 'verbose'];
const DEFINITIONS: Flag[] = [...SETTINGS, 'scope'];

/** By the command line's first words. The longest match counts. */
const FLAGS_OF: Record<string, Flag[]> = {
  agent: DEFINITIONS,
  command: DEFINITIONS,
  rules: DEFINITIONS,
  'rules check': [...SETTINGS, 'mode', 'agent'],
  skill: [...DEFINITIONS, 'debug'],
  agents: FLEET,
  config: [],
  cost: ['session', 'continue', 'resume'],
  daemon: [],
  'daemon start': SETTINGS,
  fleet: [],
  'fleet dispatch': FLEET,
  'fleet resume': [...TURN, 'detach'],
  'fleet send': ['task'],
  'fleet cancel': ['task'],
  'fleet clean': ['force'],
  graph: SETTINGS,
  'graph pull': [...SETUP, 'untrusted', 'force'],
  'graph search': [...SETUP, 'untrusted', 'query', 'limit', 'remote'],
  lsp: ['stdio', 'clientProcessId'],
  mcp: SETUP,
  'mcp add': [...SETTINGS, 'scope', 'transport', 'env', 'header'],
  'mcp remove': DEFINITIONS,
  'mcp enable': DEFINITIONS,
  'mcp disable': DEFINITIONS,
  memory: DEFINITIONS,
  models: SETTINGS,
  'models pull': [...SETUP, 'yes'],
  replay: ['verbose', 'resume'],
  'replay --list': ['list', 'resume'],
  'replay --step': ['step', 'resume'],
  'replay --rerun': ['rerun', ...SETUP, 'untrusted', 'mode', 'resume'],
  'replay --fork': ['fork', ...WORK, 'restore', 'resume'],
  repo: SCAN,
  rewind: ['yes', 'force', 'undo', 'only', 'resume'],
  settings: [...DEFINITIONS, ...CHOICES],
  'settings init': ['scope'],
  'settings path': ['scope'],
  'settings set': ['scope'],
  'settings validate': ['scope'],
  share: [...SETTINGS, 'continue', 'resume'],
  steering: SETUP,
  'steering import': [...SCAN, 'yes', 'conflicts', 'link-only', 'no-cleanup'],
  'steering show': [...SETTINGS, 'untrusted', 'harness'],
  trust: [],
  validate: ['scope'],
  view: SETTINGS,
};

/** The prompt of a run that is to go on without this terminal. Undefined for any other. */
export function detachedPrompt({ words, detach }: Arguments): string | undefined {
  const prompt = words.join(' ');
  return withoutAmpersand(prompt) ?? (detach && !prompt.startsWith('/') ? prompt : undefined);
}

export const startsFleet = (args: Arguments): boolean =>
  /^\/fleet(\s|$)/.test(args.words[0] ?? '') || detachedPrompt(args) !== undefined;

function useOf(args: Arguments, given: Flag[]): { what: string; flags: Flag[] } {
  const [verb = '', action] = args.words;
  if (args.ralph || args.plan) {
    const what = args.plan ? '--plan' : '--ralph';
    // loops.ts refuses the fleet's options where they don't fit.
    return {
      what,
      flags: ['ralph', 'plan', ...FLEET.filter((flag) => flag !== 'detach' || verb === 'agents')],
    };
  }
  const names = [action, ...given.map((flag) => `--${flag}`)].map((next) => `${verb} ${next}`);
  const name = [...names, verb].find((each) => Object.hasOwn(FLAGS_OF, each));
  // One word that only looks like a verb and its action is a prompt.
  if (name && !verb.includes(' ')) return { what: `"oxagen ${name}"`, flags: FLAGS_OF[name] ?? [] };
  const [, command = ''] = /^\/(\S+)/.exec(verb) ?? [];
  // Its verb checks them.
  if (COMMAND_LINES.has(command)) return { what: verb, flags: given };
  const flags = TURN.filter((flag) => flag !== 'yes' || startsFleet(args));
  if (!command) return { what: 'a prompt', flags: [...flags, 'detach'] };
  return { what: `/${command}`, flags: command === 'remember' ? [...flags, 'scope'] : flags };
}

/** A note for each option that nothing will read. Throws for one that was meant to hold something back. */
export function unusedFlagNotes(args: Arguments): string[] {
  const { words: _words, json: _json, ...options } = args;
  const given = Object.entries(options).flatMap(([flag, value]) =>
    value === undefined ? [] : (flag as Flag),
  );
  if (given.length === 0) return [];
  const { what, flags } = useOf(args, given);
  const unused = given.filter((flag) => !flags.includes(flag));
  if (unused.includes('dry-run'))
    throw usageFailure(`--dry-run doesn’t go with ${what}, so nothing was done.`);
  const written = (flag: Flag): string => (flag === 'mode' ? `--mode ${args.mode}` : `--${flag}`);
  return unused.map((flag) => `Note: ${written(flag)} has no effect with ${what}.`);
}
