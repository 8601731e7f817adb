// Commands whose output is a list of files, which `xargs` or `$(…)` then hands to another.

import { HOLE, hasHole, piecesOf } from '../act.ts';
import type { FileUse } from './file-uses.ts';
import { gitCommand, hasFlag, programOf, readCommandLine, valuesOf } from './options.ts';

export interface Listing {
  /** Stands for any one of the files. */
  word: string;
  roots: string[];
  /** Options for `rg --files` that leave at least those files. */
  filters: string[];
  /** It lists every name, and so folders such as .git too. */
  isEverything: boolean;
}

const ALL_FILES = ['--hidden', '--no-ignore'];

function listing(
  roots: string[],
  filters: string[],
  names: string[] = [],
  isEverything = false,
): Listing | undefined {
  if ([...roots, ...names].some(hasHole)) return undefined;
  const [root = '.'] = roots;
  const name = names.length === 1 ? `/${names[0]?.replace(/[*?]+|\[.*\]/g, HOLE)}` : '';
  return {
    word: `${root.replace(/\/$/, '')}/${HOLE}${name}`,
    roots: roots.length > 0 ? roots : ['.'],
    filters: [...filters, ...names.map((each) => `--glob=${each}`)],
    isEverything,
  };
}

/** `args` are find's, up to its first action. */
export function foundBy(args: string[]): Listing | undefined {
  const firstTest = args.findIndex((word) => /^(-[a-z]{2}|[(!])/.test(word));
  const roots = args
    .slice(0, firstTest < 0 ? undefined : firstTest)
    .filter((word) => !word.startsWith('-'));
  const isNegated = (index: number): boolean => /^(!|-not)$/.test(args[index - 1] ?? '');
  const alternatives = args.filter((word) => /^(-o|-or|,)$/.test(word)).length;
  const names = args.flatMap((word, index) =>
    word === '-name' && !isNegated(index) ? (args[index + 1] ?? []) : [],
  );
  const isNarrow =
    names.length === alternatives + 1 && !(alternatives > 0 && args.includes('-prune'));
  return listing(roots, ALL_FILES, isNarrow ? names : [], !isNarrow);
}

export function listingOf([word, ...args]: string[]): Listing | undefined {
  const program = programOf(word);
  if (program === 'find')
    return args.some((each) => /^-(exec|ok|printf|ls)/.test(each)) ? undefined : foundBy(args);
  if (program === 'git') {
    const { leading, verb, rest } = gitCommand(args);
    const { options, operands } = readCommandLine(rest);
    const isPlain =
      verb === 'ls-files' &&
      leading.options.length === 0 &&
      options.every(([flag]) => flag === '-z');
    const globs = operands.filter((operand) => /^\*[^/]*$/.test(operand));
    return isPlain && globs.length === operands.length
      ? listing([], ['--hidden'], globs)
      : undefined;
  }
  const line = readCommandLine(args, '-e --include --exclude --exclude-dir');
  if (program !== 'grep' || !hasFlag(line, '-l --files-with-matches')) return undefined;
  const roots = line.operands.slice(hasFlag(line, '-e') ? 0 : 1);
  return listing(roots, ALL_FILES, valuesOf(line, '--include'));
}

/** The listings that one script has made, by the word that stands for their files. */
export class Listings {
  private readonly byWord = new Map<string, Listing[]>();

  has(word: string): boolean {
    return this.byWord.has(word);
  }

  remember(listing: Listing | undefined): string | undefined {
    if (listing) this.byWord.set(listing.word, [...(this.byWord.get(listing.word) ?? []), listing]);
    return listing?.word;
  }

  /** A use of "any file that was listed" is a use of each file under the listing's folders. */
  spelledOut(use: FileUse): FileUse[] {
    const listings =
      use.kind === 'list' ? undefined : this.byWord.get(piecesOf(use.word).join(HOLE));
    const each = ({ roots, filters, isEverything }: Listing): FileUse[] =>
      roots.map((word) => ({
        ...use,
        word,
        sweep: { filters, removes: isEverything && use.kind === 'write' && use.sweep?.removes },
      }));
    return listings?.flatMap(each) ?? [use];
  }
}
