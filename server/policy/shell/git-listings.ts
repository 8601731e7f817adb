// Which files a git command would print from the history or the index, whether or not it names them.
import type { FileFinder } from '../../core/policy.ts';
import { hasHole } from '../act.ts';
import { type CommandLine, hasFlag, readCommandLine } from './options.ts';

const VALUED =
  '-n -S -G --max-count --author --committer --grep --since --until --after --before --skip';
const VALUED_IN_SEARCH = '-e -f -m -A -B -C -o --max-count --max-depth --format --prefix --output';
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
const ANYTHING_TRACKED = [...UNCOMMITTED, ['log', ...COMMITS, '--all', '--reflog']];

const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

/** `HEAD:a`, or `:a` for the index. `:!a` and the like are patterns. */
const FILE_IN_REVISION = /^(?!:[!^/(])([^:]*):(?:\d:)?(.*)$/s;
const HASH = /^[\da-f]{4,}(\^\{\w*\})?$/i;

function printsPatch(verb: string, line: CommandLine): boolean {
  if (/^(diff|show|format-patch)$/.test(verb))
    return !hasFlag(line, '--no-index') && (hasFlag(line, PATCH) || !hasFlag(line, NAMES_ONLY));
  if (verb === 'status') return hasFlag(line, '-v --verbose');
  if (verb === 'stash' && !/^(show|list)$/.test(line.operands[0] ?? '')) return false;
  return (
    /^(log|stash|whatchanged|reflog|diff-(tree|index|files))$/.test(verb) && hasFlag(line, PATCH)
  );
}

/** A hash doesn't say whose text it is, so its listing fails unless it is a commit's. */
function objectListings(word: string): string[][] {
  if (HASH.test(word)) return [['rev-list', '--max-count=0', `${word}^{commit}`, '--']];
  const [, revision, path] = FILE_IN_REVISION.exec(word) ?? [];
  if (path === undefined || hasHole(path)) return hasHole(word) ? ANYTHING_TRACKED : [];
  const tree = revision && !hasHole(revision) ? [`--with-tree=${revision}^{commit}`] : [];
  return [[...FILES, ...tree, '--', /^\.\.?\//.test(path) ? path : `:(top,literal)${path}`]];
}

/** For `grep` and `archive`, which print a revision's files whole. */
function treeListings(verb: string, rest: string[]): string[][] {
  const end = rest.includes('--') ? rest.indexOf('--') : rest.length;
  const line = readCommandLine(rest.slice(0, end), VALUED_IN_SEARCH);
  const words = line.operands.slice(verb === 'grep' && !hasFlag(line, '-e -f') ? 1 : 0);
  const patterns = words.filter((word) => /^:|\*/.test(word));
  const paths = [
    '--',
    ...patterns,
    ...rest.slice(end + 1).map((path) => (hasHole(path) ? '.' : path)),
  ];
  const trees = words.filter((word) => !patterns.includes(word));
  if (hasFlag(line, '--cached')) return [[...FILES, ...paths, ...trees]];
  // Any of them could be a path instead, which git tells apart.
  return trees.flatMap((word) =>
    HASH.test(word) || !(hasHole(word) || word.includes(':'))
      ? [...objectListings(word), ['diff', ...NAMES, EMPTY_TREE, word, ...paths.slice(1)]]
      : objectListings(word),
  );
}

function patchListings(verb: string, rest: string[], line: CommandLine): string[][] {
  const operands = line.operands.filter((word) => !FILE_IN_REVISION.test(word));
  if (operands.length === 0 && line.operands.length > 0) return [];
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

/** The git commands that list those files. They take none of the caller's options but counts. */
export function printedListings(verb: string, rest: string[]): string[][] {
  if (/^(fast-export|unpack-file|range-diff|merge-tree|difftool)$/.test(verb))
    return ANYTHING_TRACKED;
  if (/^(grep|archive)$/.test(verb))
    return rest.includes('--no-index') ? [] : treeListings(verb, rest);
  const line = readCommandLine(rest, VALUED);
  if (verb === 'cat-file') {
    if (hasFlag(line, '--batch --batch-command')) return ANYTHING_TRACKED;
    return hasFlag(line, '-t -s -e') ? [] : line.operands.flatMap(objectListings);
  }
  const isPatch = printsPatch(verb, line);
  // A file is shown whole, whatever the options say of patches.
  const objects = isPatch || verb === 'show' ? line.operands.flatMap(objectListings) : [];
  return isPatch ? [...objects, ...patchListings(verb, rest, line)] : objects;
}

/** Those that list what a command would stage or commit, for a later one to print. */
export function movedListings(verb: string, rest: string[]): string[][] {
  if (verb === 'commit') return UNCOMMITTED;
  const line = readCommandLine(rest);
  const isAdd = /^(add|stage)$/.test(verb);
  if (!isAdd && !(verb === 'stash' && hasFlag(line, '-u -a --include-untracked --all'))) return [];
  const skipsIgnored = hasFlag(line, isAdd ? '-f --force' : '-a --all')
    ? []
    : ['--exclude-standard'];
  const isNarrow = isAdd && line.operands.length > 0 && !rest.some(hasHole);
  const paths = isNarrow ? line.operands : [':/'];
  return [[...FILES, '--modified', '--others', ...skipsIgnored, '--', ...paths]];
}

/** When git can't say, any file that it has ever tracked could be shown. Undefined if that fails too. */
export function filesListed(
  { listedByGit }: FileFinder,
  cwd: string,
  listings: string[][],
  signal: AbortSignal,
): Promise<string[] | undefined> {
  return listedByGit(cwd, listings, signal)
    .catch(() => listedByGit(cwd, ANYTHING_TRACKED, signal))
    .catch(() => undefined);
}
