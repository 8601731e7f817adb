// Which files' lines a git command would print, although it names none of them.
import type { FileFinder } from '../../core/policy.ts';
import { type ExecAct, hasHole } from '../act.ts';
import { type CommandLine, gitCommand, hasFlag, programOf, readCommandLine } from './options.ts';

const VALUED =
  '-n -S -G --max-count --author --committer --grep --since --until --after --before --skip';
const PATCH =
  '-p -u -U -c -W --patch --unified --cc --word-diff --color-words --patch-with-stat --patch-with-raw --binary --check';
const NAMES_ONLY =
  '-s --no-patch --stat --numstat --shortstat --dirstat --summary --compact-summary --raw --quiet --name-only --name-status';
/** With these, git shows files beyond its paths, or commits beyond its revisions. */
const WIDENS =
  '-g -L --follow --full-diff --walk-reflogs --reflog --stdin --not --glob --branches --tags --remotes --all';
/** These leave a count of commits meaning the first so many. */
const ONLY_SHAPES =
  /^-([npuUw\d]|-(max-count|patch|unified|stat|oneline|format|pretty|(no-)?color|decorate|reverse))$/;

const NAMES = [
  '-z',
  '--name-only',
  '--no-renames',
  '--no-relative',
  '--no-ext-diff',
  '--no-textconv',
  '--ignore-submodules=all',
];
const COMMITS = [
  ...NAMES,
  '--format=',
  '--no-show-signature',
  '--diff-merges=first-parent',
  '--root',
];
const UNCOMMITTED = [
  ['diff', ...NAMES],
  ['diff', ...NAMES, '--cached'],
];
const FILES = ['ls-files', '-z', '--full-name'];
const UNTRACKED = [...FILES, '--others', '--exclude-standard', ':/'];
const ANYTHING_TRACKED = [...UNCOMMITTED, ['log', ...COMMITS, '--all', '--reflog']];

function printsLines(verb: string, line: CommandLine): boolean {
  if (/^(diff|show|format-patch)$/.test(verb))
    return !hasFlag(line, '--no-index') && (hasFlag(line, PATCH) || !hasFlag(line, NAMES_ONLY));
  if (verb === 'status') return hasFlag(line, '-v --verbose');
  if (verb === 'stash' && !/^(show|list)$/.test(line.operands[0] ?? '')) return false;
  return (
    /^(log|stash|whatchanged|reflog|diff-(tree|index|files))$/.test(verb) && hasFlag(line, PATCH)
  );
}

/** The git commands that list those files. They take none of the caller's options but counts. */
export function patchListings(verb: string, rest: string[]): string[][] | undefined {
  const line = readCommandLine(rest, VALUED);
  if (!printsLines(verb, line)) return undefined;
  // `HEAD:a` names its file, which is judged as any other word is.
  const operands = line.operands.filter((word) => !/^[^:]+:/.test(word));
  if (operands.length === 0 && line.operands.length > 0) return undefined;
  const isPlain = /^(diff|show|log)$/.test(verb) && !hasFlag(line, WIDENS) && !rest.some(hasHole);
  if (!isPlain || operands.some((word) => word.startsWith('-'))) return ANYTHING_TRACKED;
  const paths = rest.includes('--') ? rest.slice(rest.indexOf('--')) : [];
  const words = [...operands.filter((word) => !paths.includes(word)), ...paths];
  if (verb === 'diff') {
    if (hasFlag(line, '--cached --staged')) return [['diff', ...NAMES, '--cached', ...words]];
    // In the sandbox, a hidden folder's files look deleted since any commit. Linux's marks them binary.
    const mayShowHidden =
      words.length > paths.length &&
      (process.platform === 'darwin' || hasFlag(line, '-a --text --binary'));
    const tracked = [...FILES, ...(paths.length > 1 ? paths : [':/'])];
    return [['diff', ...NAMES, ...words], ...(mayShowHidden ? [tracked] : [])];
  }
  const count = /(?:^| )(?:-n ?|-|--max-count[= ])(\d+)(?= |$)/g;
  const counts = line.options.every(([flag]) => ONLY_SHAPES.test(flag))
    ? Array.from(rest.join(' ').matchAll(count), ([, digits]) => `--max-count=${digits}`)
    : [];
  return [[verb, ...COMMITS, ...counts, ...words]];
}

/** Whether a script may stage or commit something before it prints a patch. */
export const movesWork = (commands: ExecAct[]): boolean =>
  commands.some(
    ({ argv: [program, ...args] }) =>
      programOf(program) === 'git' && /^(add|commit)$/.test(gitCommand(args).verb),
  );

/** When git can't say, any file that it has ever tracked could be shown. Undefined if that fails too. */
export function filesInPatch(
  { listedByGit }: FileFinder,
  cwd: string,
  listings: string[][],
  isWorkMoved: boolean,
  signal: AbortSignal,
): Promise<string[] | undefined> {
  const moved = isWorkMoved ? [...UNCOMMITTED, UNTRACKED] : [];
  return listedByGit(cwd, [...listings, ...moved], signal)
    .catch(() => listedByGit(cwd, [...ANYTHING_TRACKED, ...moved], signal))
    .catch(() => undefined);
}
