// Programs that start other programs.

import { HOLE, hasHole, OPEN_HOLE } from '../act.ts';
import { foundBy } from './listings.ts';
import {
  byProgram,
  gitCommand,
  hasFlag,
  programOf,
  programs,
  readCommandLine,
  valuesOf,
} from './options.ts';

export interface Launch {
  /** A command line, or the text of a script. */
  runs: string[] | string;
  /** Variables that it is given, as `NAME=value`. */
  assignments?: string[];
  /** The folder that it starts in, if that is another. */
  folder?: string;
}

interface Wrapper {
  /** Its flags that take a value. */
  valued?: string;
  /** How many operands of its own come before the command. */
  skips?: number;
}

const WRAPPERS = byProgram<Wrapper>({
  'command builtin nohup setsid busybox chronic unbuffer caffeinate noglob': {},
  exec: { valued: '-a' },
  time: { valued: '-f -o --format --output' },
  timeout: { valued: '-s -k --signal --kill-after', skips: 1 },
  nice: { valued: '-n --adjustment' },
  ionice: { valued: '-c -n --class --classdata' },
  stdbuf: { valued: '-i -o -e --input --output --error' },
  'taskset chrt chroot': { skips: 1 },
  flock: { valued: '-w -E -c --timeout --command', skips: 1 },
  env: { valued: '-u -C -S --unset --chdir --split-string' },
  'sudo doas pkexec': { valued: '-u -g -p -C -D -h -r -t -T -U --user --group --prompt --chdir' },
  'strace ltrace valgrind xvfb-run': { valued: '-e -o -p -s -n' },
  'npx bunx pnpx uvx': { valued: '-p -c --package --call --from' },
  'cross-env dotenv': { valued: '-e' },
  xargs: { valued: '-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs' },
  parallel: { valued: '-j --jobs' },
});

/** By program, the subcommands that run the rest of the line. */
const RUNNERS = byProgram({
  'npm pnpm yarn bun bundle mise direnv': 'exec x dlx',
  'uv poetry pipenv pdm pipx conda mamba micromamba': 'run',
});

export const SHELLS = programs('sh bash zsh dash ksh ash');

/** These add nothing of their own, so allowing the inner command is enough. */
export const TRANSPARENT = programs(
  'command builtin nohup exec time timeout nice stdbuf env xargs eval sh bash dash',
);

const FIND_ACTIONS = /^-(exec|execdir|ok|okdir)$/;

/** find's arguments before its first action. */
export function findTests(args: string[]): string[] {
  const firstAction = args.findIndex((word) => FIND_ACTIONS.test(word) || word === '-delete');
  return firstAction < 0 ? args : args.slice(0, firstAction);
}

function findLaunches(args: string[]): Launch[] {
  const path = foundBy(findTests(args))?.word ?? HOLE;
  return args.flatMap((word, index) => {
    if (!FIND_ACTIONS.test(word)) return [];
    const rest = args.slice(index + 1);
    const end = rest.findIndex((each) => each === ';' || each === '+');
    const runs = rest
      .slice(0, end < 0 ? undefined : end)
      .map((each) => each.replaceAll('{}', path));
    return { runs, folder: word.endsWith('dir') ? HOLE : undefined };
  });
}

function shellLaunches(args: string[], input: string): Launch[] {
  const line = readCommandLine(
    args.map((word) => word.replace(/^\+(?=\w)/, '-')),
    '-o -O --rcfile --init-file',
    true,
  );
  const [first] = line.operands;
  if (hasFlag(line, '-c')) return first === undefined ? [] : [{ runs: first }];
  if (hasFlag(line, '--version --help')) return [];
  const readsInput =
    first === undefined || hasFlag(line, '-s') || /^(-|\/dev\/(stdin|fd\/\d+))$/.test(first);
  if (readsInput) return [{ runs: first?.startsWith('/dev/fd') ? OPEN_HOLE : input }];
  return hasHole(first[0] ?? '') && !first.includes('/') ? [{ runs: OPEN_HOLE }] : [];
}

function gitLaunches(args: string[]): Launch[] {
  const { leading, verb, rest } = gitCommand(args);
  const alias = valuesOf(leading, '-c')
    .find((setting) => setting.startsWith(`alias.${verb}=`))
    ?.replace(/^[^=]*=/, '');
  if (alias)
    return [
      { runs: alias.startsWith('!') ? alias.slice(1) : ['git', ...alias.split(/\s+/), ...rest] },
    ];
  if (verb === 'rebase')
    return valuesOf(readCommandLine(rest, '-x --exec'), '-x --exec').map((runs) => ({ runs }));
  if (verb === 'bisect' && rest[0] === 'run') return [{ runs: rest.slice(1) }];
  if (verb === 'submodule' && rest.includes('foreach')) {
    return [
      {
        runs: readCommandLine(rest.slice(rest.indexOf('foreach') + 1), '', true).operands.join(' '),
        folder: HOLE,
      },
    ];
  }
  return [];
}

function wrapperLaunches(
  program: string,
  args: string[],
  { valued, skips = 0 }: Wrapper,
  input = '',
): Launch[] {
  const line = readCommandLine(args, valued, true);
  if (program === 'command' && hasFlag(line, '-v -V')) return [];
  const rest = line.operands.slice(skips).filter((word, index) => index > 0 || !/^--?$/.test(word));
  const scriptFlags =
    { env: '-S --split-string', flock: '-c --command', npx: '-c --call' }[program] ?? '';
  const [script] = rest[0] === '-c' ? rest.slice(1) : valuesOf(line, scriptFlags);
  if (script !== undefined)
    return [{ runs: program === 'env' ? [script, ...rest].join(' ') : script }];

  const firstWord = rest.findIndex((word) => !/^\w+=/.test(word));
  const runs = firstWord < 0 ? [] : rest.slice(firstWord);
  if (runs.length === 0) return [];
  if (program === 'xargs' || program === 'parallel') {
    const [mark = '{}'] = valuesOf(line, '-I --replace');
    // The input is a single word with a hole when a known listing makes it.
    const listed = /^\S*\/\0\S*$/.test(input) ? input : undefined;
    const isPlaced = hasFlag(line, '-I -i --replace');
    return [
      {
        runs: isPlaced
          ? runs.map((word) => word.replaceAll(mark, listed ?? HOLE))
          : [...runs, listed ?? OPEN_HOLE],
      },
    ];
  }
  const [folder] = valuesOf(line, program === 'env' ? '-C --chdir' : '-D --chdir');
  return [{ runs, assignments: rest.slice(0, firstWord), folder }];
}

/** What a command starts. `input` is its standard input, where that is known. */
export function launchesOf([word, ...args]: string[], input: string): Launch[] {
  const program = programOf(word);
  const wrapper = WRAPPERS.get(program);
  if (wrapper) return wrapperLaunches(program, args, wrapper, input);
  if (SHELLS.has(program)) return shellLaunches(args, input);
  if (
    RUNNERS.get(program)
      ?.split(' ')
      .includes(args[0] ?? '')
  ) {
    const own = program === 'mise' ? args.indexOf('--') : Number(program === 'direnv');
    return wrapperLaunches(program, args.slice(Math.max(own, 0) + 1), {
      valued: '-n -p --name --prefix --with',
    });
  }
  switch (program) {
    case 'find':
      return findLaunches(args);
    case 'git':
      return gitLaunches(args);
    case 'eval':
      return [{ runs: args.join(' ') }];
    case 'watch':
      return [{ runs: readCommandLine(args, '-n --interval', true).operands.join(' ') }];
    case 'trap':
      return readCommandLine(args, '', true)
        .operands.slice(0, -1)
        .slice(0, 1)
        .map((runs) => ({ runs }));
    case 'alias':
      return args.flatMap((each) =>
        each.includes('=') ? { runs: `${each.replace(/^[^=]*=/, '')} ${OPEN_HOLE}` } : [],
      );
    case 'su':
    case 'script':
    case 'runuser':
      return valuesOf(readCommandLine(args, '-c --command'), '-c --command').map((runs) => ({
        runs,
      }));
    case 'source':
    case '.':
      return args[0]?.startsWith('/dev/') ? shellLaunches(args, input) : [];
    default:
      return [];
  }
}
