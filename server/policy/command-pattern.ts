import { posix } from 'node:path';
import { splitWords } from '../core/text.ts';
import { type ExecAct, hasHole, OPEN_HOLE } from './act.ts';
import { keepingLast } from './last-result.ts';
import {
  byProgram,
  LEADING_VALUED,
  programOf,
  programs,
  readCommandLine,
} from './shell/options.ts';
import { best, type Match, matchesWildcard, matchWithHoles, worst } from './wildcard.ts';

/** Programs whose operands are files, in any order, rather than a subcommand and its own. */
const FILE_PROGRAMS = programs(
  'touch rm rmdir mkdir cat cp mv ln chmod chown tee shred unlink truncate head tail less curl wget dd',
);

const SYNONYMS = byProgram<Record<string, string>>({
  'rm cp chmod chown': { '-R': '-r', '--recursive': '-r', '--force': '-f' },
  git: { '--force': '-f', '--delete': '-d' },
  'git:commit': { '-n': '--no-verify' },
  'git:add': { '--all': '-A' },
  'npm pnpm': { i: 'install', add: 'install', rm: 'uninstall', remove: 'uninstall' },
});

/** `x:*` is Claude Code's older spelling of `x *`. Quotes only group words. */
export function wordsOfPattern(pattern: string, home = '~'): string[] {
  return splitWords(pattern.replace(/: ?\*$/, ' *')).map((word) =>
    word.replace(/^(~|\$HOME)(?=$|[/*])/, () => home),
  );
}

/** A last ` *` may also match nothing at all. */
const spellings = (text: string): string[] =>
  text.endsWith(' *') ? [text, text.slice(0, -2)] : [text];

const programIn = keepingLast(({ argv }: ExecAct) => {
  const program = programOf(argv[0]);
  return { program, isUnknown: hasHole(program) };
});
const textIn = keepingLast(({ argv }: ExecAct) => argv.join(' '));

/** An allow rule covers a command only as it is written. */
export function allowMatcher(pattern: string, home: string): (act: ExecAct) => Match {
  const texts = spellings(wordsOfPattern(pattern, home).join(' '));
  const start = texts.at(-1)?.split('*')[0] ?? '';
  const namesVariables = start.includes('=');
  const covers = (text: string): boolean =>
    text.startsWith(start) && texts.some((each) => matchesWildcard(each, text));
  return (act) => {
    if (!act.isAltered && covers(textIn(act))) return 'yes';
    return namesVariables && covers([...act.assignments, textIn(act)].join(' ')) ? 'yes' : 'no';
  };
}

const tidy = (word: string): string =>
  word.includes('://') || word === '' ? word : posix.normalize(word).replace(/(?<=.)\/$/, '');

interface Shape {
  flags: string[];
  operands: string[];
}

function shapeOf(program: string, args: string[], valued = ''): Shape {
  // git's leading options mean other things after the subcommand.
  const leading =
    program === 'git' ? readCommandLine(args, valued, true) : { options: [], operands: args };
  const rest = readCommandLine(leading.operands, program === 'git' ? '' : valued);
  const [verb = '', ...others] = rest.operands.map(tidy);
  const synonyms = { ...SYNONYMS.get(program), ...SYNONYMS.get(`${program}:${verb}`) };
  const usual = (word: string): string => (Object.hasOwn(synonyms, word) && synonyms[word]) || word;
  const flags = [...leading.options, ...rest.options].flatMap(([flag, value]) =>
    value === undefined ? [flag, usual(flag)] : [flag, usual(flag), `${flag}=${value}`],
  );
  return { flags, operands: rest.operands.length > 0 ? [usual(verb), ...others] : [] };
}

function flagMatch(program: string, wanted: string, shape: Shape): Match {
  const usual = SYNONYMS.get(program)?.[wanted.replace(/\*$/, '')];
  const has = (flag: string): boolean => flag === usual || matchesWildcard(wanted, flag);
  if (shape.flags.some(has)) return 'yes';
  return [...shape.flags, ...shape.operands].some(
    (word) => word.startsWith(OPEN_HOLE) || (/^--?./.test(word) && hasHole(word)),
  )
    ? 'maybe'
    : 'no';
}

function operandsMatch(program: string, wanted: string[], given: string[]): Match {
  const anywhere = (pattern: string, words: string[]): Match =>
    best(words.map((word) => matchWithHoles(pattern, word)));
  if (FILE_PROGRAMS.has(program)) return worst(wanted.map((pattern) => anywhere(pattern, given)));
  const firstGap = wanted.includes('*') ? wanted.indexOf('*') : wanted.length;
  const firstOpen = given.findIndex((word) => word.includes(OPEN_HOLE));
  return worst(
    wanted.map((pattern, index): Match => {
      if (pattern === '*') return 'yes';
      const match =
        index > firstGap
          ? anywhere(pattern, given.slice(firstGap))
          : anywhere(pattern, given.slice(index, index + 1));
      return match === 'no' && firstOpen >= 0 && firstOpen < index ? 'maybe' : match;
    }),
  );
}

/**
 * A restriction covers a command however it is spelled: by any path to the program, with its
 * options joined, split, reordered or put before the subcommand.
 */
export function restrictionMatcher(pattern: string, home: string): (act: ExecAct) => Match {
  const [first = '', ...args] = wordsOfPattern(pattern, home).filter(
    (_word, index, all) => !all.slice(0, index + 1).every((each) => /^\w+=/.test(each)),
  );
  const wantedProgram = programOf(first);
  const texts = spellings([wantedProgram, ...args].join(' '));
  const isOpen = pattern.trimEnd().endsWith('*');
  const line = readCommandLine(args.at(-1) === '*' ? args.slice(0, -1) : args);
  const wanted = { options: line.options, operands: line.operands.map(tidy) };
  const wantedFlags = wanted.options
    .map(([flag, value]) => (value ? `${flag}=${value}` : flag))
    .filter((flag) => flag !== '-*');
  const start = wantedProgram.split('*')[0] ?? '';

  function shapeMatch(program: string, shape: Shape): Match {
    const hasMore =
      shape.operands.length > wanted.operands.length && !wanted.operands.includes('*');
    if (!isOpen && (wanted.operands.length === 0 || (hasMore && !FILE_PROGRAMS.has(program))))
      return 'no';
    const flags = wantedFlags.map((flag) => flagMatch(program, flag, shape));
    return worst([...flags, operandsMatch(program, wanted.operands, shape.operands)]);
  }

  return (act) => {
    const { program: own, isUnknown } = programIn(act);
    // pip3 and python3.12 are pip and python.
    const program =
      own.startsWith(wantedProgram) &&
      /^[\d.]+$/.test(own.slice(wantedProgram.length)) &&
      /^p(ip|ython)/.test(own)
        ? wantedProgram
        : own;
    if (!program.startsWith(start) && !isUnknown) return 'no';
    const given = act.argv.slice(1);
    const text = [program, ...given].join(' ');
    const asWritten = best(texts.map((each) => matchWithHoles(each, text)));
    const sameProgram = matchWithHoles(wantedProgram, program);
    if (asWritten === 'yes' || sameProgram === 'no')
      return hasHole(program) || start !== wantedProgram || asWritten === 'yes' ? asWritten : 'no';
    if (args.includes('--') && !given.includes('--')) return asWritten;
    const shape = shapeOf(program, given, LEADING_VALUED.get(program));
    const shapes = [shape];
    if (FILE_PROGRAMS.has(program)) shape.operands.push(...(act.paths ?? []));
    else if (program !== 'git') {
      // Of a program that we don't know, any option might take the next word.
      const flags = given.filter(
        (each, index) => each.startsWith('-') && !given[index + 1]?.startsWith('-'),
      );
      shapes.push(shapeOf(program, given, flags.join(' ')));
    }
    return best([
      asWritten,
      ...shapes.map((each) => worst([sameProgram, shapeMatch(program, each)])),
    ]);
  };
}
