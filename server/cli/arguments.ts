import { parseArgs } from 'node:util';
import { type Failure, messageOf, misuse } from '../core/failure.ts';
import type { Scope } from '../protocol/configuration.ts';
import { type ChosenMode, isChosenMode, MODES } from '../protocol/modes.ts';

export const HELP = `Usage: oxagen [options] "prompt"
       git diff | oxagen "write a commit message"
       oxagen "/command arguments"
       oxagen VERB [--json] [--scope user|project|local]

Runs one turn of the Oxagen coding agent in this folder. The answer goes to stdout and progress
to stderr. With no --mode it edits the workspace and runs commands without asking.

Verbs:
  settings init|show|path|validate|set KEY VALUE
  config [KEY [VALUE]]              Keys and defaults in ~/.config/oxagen/config.json
  validate                          Check every configuration file in the workspace
  agent|command|rules|skill list|new NAME
  rules check bash|read|edit|write SUBJECT
  mcp list|log|restart|login|logout|enable|disable|remove NAME
  mcp add NAME URL | -- COMMAND     Also --transport, --env NAME=VALUE, --header "Name: value"
  models list|pull|use|remove NAME  Models that run on this device, with no key
  rewind [N] [--yes]                Undo the last N turns; also --only code|conversation, --force, --undo
  replay [N|ID]                     What happened in a past turn; --list shows the turns
  replay [N|ID] --step NAME         That step's request, as it was sent
  replay [N|ID] --rerun             Play its calls again in a scratch copy, under today's rules
  replay N|ID --fork STEP [PROMPT]  Go on from a step in a new conversation; also -m, --restore
  cost [--session]                  Cost by model, of this folder or its latest conversation
  view                              Recent runs, fleets, graphs, the daemon and sign-ins
  repo scan [FOLDER|URL]            What other tools' files would become; --verbose shows each item
  steering import [FOLDER|URL]      Preview an import; --yes opens the steering PR. Also --harness H,
                                    --include PATH, --exclude PATH, --conflicts keep|replace|both,
                                    --link-only, --no-cleanup
  steering list|merge|close [BRANCH]
  steering cleanup [FOLDER|URL]     Open a branch without the text that was imported
  steering show [--harness H]       The records that a run starts with
  memory list|add TEXT              What is remembered here; with --scope user, in every project
  memory accept|forget ID           Accept one that waits, or forget one
  memory promote ID [rule [NAME] | record [KIND [FORCE]]]
  graph search -q TEXT [-n N]       Where in the code to look; -q - reads the question from stdin
  graph pull [--force]              Copy the platform's knowledge graph; search --remote asks it there
  graph status|index                What the code graph holds; bring it up to date
  daemon start|status|stop          Keep code graphs warm, and index in the background
  agents GOAL | --tasks FILE        Several agents at once, each in a worktree. Also --concurrency N,
                                    --no-isolate, --readonly, --task ID, --dry-run, --yes
  fleet dispatch GOAL               The same, detached: it runs on in the daemon
  fleet ls|watch|resume|clean [ID]  This folder's fleets, from any terminal
  fleet send ID TEXT | cancel ID    With --task, for one task only
  share [ID]                        Write a conversation as a web page; nothing is uploaded
  trust                             Trust this folder, and approve its settings
  lsp                               The language server, on stdio

Options:
  --agent NAME      Run as that agent
  --mode MODE       ${Object.keys(MODES).join(', ')}
  --readonly        The same as --mode readonly
  -m, --model SLUG  vendor/model, a bare id, or an alias such as sonnet
  --effort LEVEL    low, medium, high, xhigh, max
  --continue        Go on with this folder's latest conversation
  --resume ID       Go on with that conversation
  --detach          Run the prompt in the daemon, as when it ends in " &"
  --json            One event a line, the last being the result
  --no-pipeline     Run the worker model alone, with no planner or judge
  --ralph           Do the task story by story, each judged. With no task, go on with prd.json;
                    with --tasks FILE, take the stories from that plan
  --plan            Have a planner, an architect and a critic agree on a plan. With --ralph or
                    the verb agents, carry it out once it is approved
  --verbose         Show each call's output too
  --debug           Log provider traffic, tool dispatch and routing to stderr
  --trust           Apply this folder's unapproved settings, for this call
  --trust-ref REF   Apply those that the git ref has too
  --untrusted       Run without this folder's unapproved settings
  -h, --help        Show this help
  -v, --version     Show the version

Keys: ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY or AI_GATEWAY_API_KEY.
Exit status: 0 done, 1 failed or judged incomplete, 2 wrong usage or settings, 3 stopped by a limit,
130 interrupted.
`;

const OPTIONS = {
  mode: { type: 'string' },
  readonly: { type: 'boolean' },
  model: { type: 'string', short: 'm' },
  effort: { type: 'string' },
  continue: { type: 'boolean' },
  resume: { type: 'string' },
  json: { type: 'boolean' },
  'no-pipeline': { type: 'boolean' },
  ralph: { type: 'boolean' },
  plan: { type: 'boolean' },
  agent: { type: 'string' },
  scope: { type: 'string' },
  yes: { type: 'boolean' },
  remote: { type: 'boolean' },
  force: { type: 'boolean' },
  undo: { type: 'boolean' },
  only: { type: 'string' },
  list: { type: 'boolean' },
  step: { type: 'string' },
  rerun: { type: 'boolean' },
  fork: { type: 'string' },
  restore: { type: 'boolean' },
  session: { type: 'boolean' },
  verbose: { type: 'boolean' },
  debug: { type: 'boolean' },
  harness: { type: 'string' },
  include: { type: 'string', multiple: true },
  exclude: { type: 'string', multiple: true },
  conflicts: { type: 'string' },
  'link-only': { type: 'boolean' },
  'no-cleanup': { type: 'boolean' },
  query: { type: 'string', short: 'q' },
  limit: { type: 'string', short: 'n' },
  concurrency: { type: 'string' },
  tasks: { type: 'string' },
  task: { type: 'string' },
  'no-isolate': { type: 'boolean' },
  detach: { type: 'boolean' },
  'dry-run': { type: 'boolean' },
  transport: { type: 'string' },
  env: { type: 'string', multiple: true },
  header: { type: 'string', multiple: true },
  clientProcessId: { type: 'string' },
  stdio: { type: 'boolean' },
  trust: { type: 'boolean' },
  'trust-ref': { type: 'string' },
  untrusted: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;

type Flags = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

export interface Arguments extends Omit<Flags, 'mode' | 'readonly' | 'scope'> {
  scope?: Scope;
  words: string[];
  mode?: ChosenMode;
}

export const usageFailure = (message: string): Failure => misuse(message, 'See oxagen --help.');

function split(args: string[]): { values: Flags; positionals: string[] } {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw usageFailure(messageOf(error));
  }
}

export function parseArguments(args: string[]): Arguments {
  const { values, positionals: words } = split(args);
  const { readonly, mode = readonly ? 'readonly' : undefined, ...flags } = values;
  if (mode !== undefined && !isChosenMode(mode)) {
    throw usageFailure(`--mode must be one of: ${Object.keys(MODES).join(', ')}.`);
  }
  if (readonly && mode !== 'readonly') throw usageFailure(`--readonly contradicts --mode ${mode}.`);
  if (flags.trust && flags.untrusted) throw usageFailure('--trust contradicts --untrusted.');
  if (flags.continue && flags.resume) throw usageFailure('Give --continue or --resume, not both.');
  const { scope } = flags;
  if (scope !== undefined && scope !== 'user' && scope !== 'project' && scope !== 'local') {
    throw usageFailure('--scope must be user, project or local.');
  }
  return { ...flags, words, mode, scope };
}
