// The commands that plainly change nothing, and so run unasked.
import { hasHole } from '../act.ts';
import { byProgram, gitCommand, hasFlag, programs, readCommandLine } from './options.ts';

/** They take any text, and open no file. */
export const TEXT_PROGRAMS = programs(
  'echo printf true false : test [ pwd cd pushd popd sleep seq basename dirname expr which type whoami id uname nproc tr exit return break continue',
);

/** By program, the flags with which it writes or runs something. */
const READERS = byProgram({
  'cat head tail wc nl tac rev cut paste comm cmp diff ls stat du df realpath readlink grep egrep fgrep jq od column sha256sum sha1sum md5sum':
    '',
  sort: '-o --output --compress-program',
  tree: '-o -R',
  file: '-C --compile',
  date: '-s --set',
  rg: '--pre --hostname-bin -z --search-zip',
});

const GIT_READERS = programs(
  'status diff log show blame grep ls-files ls-tree rev-parse rev-list describe shortlog merge-base cat-file',
);

function isReadOnlyGit(args: string[]): boolean {
  const { leading, verb, rest } = gitCommand(args);
  // Other options could name a program to run, or a repository outside whose configuration does.
  const isPlain = ([flag, value = '']: [string, string?]): boolean =>
    flag === '--no-pager' || flag === '-P' || (flag === '-C' && /^(?!.*\.\.)[\w.]/.test(value));
  if (!leading.options.every(isPlain)) return false;
  if (verb === 'config') return rest[0] === '--get' && rest.length === 2;
  if (GIT_READERS.has(verb))
    return !rest.some((word) => /^(--out|--ext|--op|--textc|--fil|-[a-zA-Z]*O)/.test(word));
  const onlyLists = rest.every((word) =>
    /^(-[arvl]+|--(all|list|remotes|verbose|show-current))$/.test(word),
  );
  return /^(branch|tag|remote)$/.test(verb)
    ? onlyLists && !(verb === 'tag' && rest.length > 1)
    : verb === 'stash' && rest[0] === 'list';
}

/** Only a bare name counts: ./ls is whatever the repository says it is. */
export function isReadOnly([program = '', ...args]: string[]): boolean {
  if (TEXT_PROGRAMS.has(program))
    return !args.includes('-v') && !(program === 'printf' && hasHole(args[0] ?? ''));
  if (program === 'set')
    return args.every((word) => /^([-+][euxo]+|pipefail)$/.test(word)) && args.length > 0;
  if (program === 'command') return /^-[vV]$/.test(args[0] ?? '');
  // An unknown word could be any flag, or any file.
  if (args.some(hasHole)) return false;
  if (program === 'git') return isReadOnlyGit(args);
  if (program === 'find') return !args.some((word) => /^-(delete|fprint|fls|exec|ok)/.test(word));
  if (program === 'uniq') return readCommandLine(args).operands.length < 2;
  if (program === 'sed')
    return (
      args[0] === '-n' &&
      /^\d+(,(\d+|\$))?p$/.test(args[1] ?? '') &&
      !args.slice(2).some((word) => word.startsWith('-'))
    );
  const risky = READERS.get(program);
  if (risky === undefined) return false;
  const line = readCommandLine(args);
  // Long options can be shortened.
  const isShortened = line.options.some(
    ([flag]) => flag.length > 2 && risky.split(' ').some((long) => long.startsWith(flag)),
  );
  return (
    !hasFlag(line, risky) &&
    !isShortened &&
    !(program === 'date' && line.operands.some((word) => !word.startsWith('+')))
  );
}

/** Variables that don't change which program runs, or make it run another. */
export const isHarmlessVariable = (name: string): boolean =>
  /^(CI|NODE_ENV|NO_COLOR|FORCE_COLOR|LANG|LC_[A-Z]+|TZ|TERM|DEBUG|RUST_BACKTRACE|RUST_LOG|PYTHONUNBUFFERED|GOOS|GOARCH|CGO_ENABLED)$/.test(
    name,
  );
