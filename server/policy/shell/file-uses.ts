// Which files a command's arguments name, and what it does to them.

import { basename } from 'node:path';
import { HOLE, hasHole } from '../act.ts';
import { movedListings, printedListings } from './git-listings.ts';
import { inlineCode, stringsIn } from './inline-code.ts';
import { foundBy } from './listings.ts';
import {
  byProgram,
  type CommandLine,
  gitCommand,
  hasFlag,
  programOf,
  programs,
  readCommandLine,
  valuesOf,
} from './options.ts';
import { TEXT_PROGRAMS } from './read-only.ts';
import { findTests } from './wrappers.ts';

export interface Sweep {
  /** Options for `rg --files` that leave the files which the command would reach. */
  filters: string[];
  /** It deletes or moves all of it. */
  removes?: boolean;
}

export interface FileUse {
  /** `list` shows only a folder's names. `mention` is a word that may or may not be a path. */
  kind: 'read' | 'write' | 'list' | 'mention' | 'quote';
  word: string;
  /** Present when it also reaches everything under a folder. */
  sweep?: Sweep;
  /** The folder that the word is relative to, if the command changes to one. */
  folder?: string;
  /** A bare word such as "secrets" is taken for a folder's name, not a subcommand's. */
  takesFolders?: boolean;
  /** It happens only if this other word is a folder. */
  ifFolder?: string;
  /** In place of the word, the files that these git commands list. */
  listings?: string[][];
  /** They are only staged or committed, so it takes another command to print them. */
  isOnlyMoved?: boolean;
}

const EVERYTHING: Sweep = { filters: ['--hidden', '--no-ignore'] };
const TRACKED: Sweep = { filters: ['--hidden'] };

/** By program, its flags that take a value which isn't a file. */
const READERS = byProgram({
  'cat tac nl rev less more bat strings xxd od hexdump base64 wc sort uniq paste comm cmp diff column fold source . sha256sum sha1sum md5sum gzip zcat':
    '',
  'head tail': '-n -c',
  cut: '-d -f -c -b',
});
const WRITERS = programs('rm rmdir unlink shred touch mkdir tee truncate chmod chown chgrp');
const COPIERS = programs('cp mv ln install rsync scp');
const LISTERS = programs('ls tree');
const METADATA_ONLY = programs('du stat file realpath readlink df export unset local declare read');

const uses = (kind: FileUse['kind'], words: string[], sweep?: Sweep): FileUse[] =>
  words.filter((word) => word !== '' && word !== '-').map((word) => ({ kind, word, sweep }));

/** A word, and what follows the `=`, `:` or `@` in such as --file=a, HEAD:a and -d@a. */
function mentions(args: string[]): FileUse[] {
  const words = args.filter(
    (word) => word.length < 1024 && !word.includes('\n') && !word.includes('://'),
  );
  const endings = (word: string): string[] =>
    [...word.matchAll(/[=:@<]/g)].slice(0, 4).map(({ index }) => word.slice(index + 1));
  const files = args
    .filter((word) => word.startsWith('file://'))
    .map((word) => word.slice('file://'.length));
  return uses('mention', [
    ...files,
    ...words.flatMap((word) => [word.replace(/^-[a-zA-Z](?=[./])|^-.*/, ''), ...endings(word)]),
  ]);
}

const orHere = (operands: string[]): string[] => (operands.length > 0 ? operands : ['.']);

/** The first operand is a pattern or a script, unless a flag gave that. */
function filesAfterPattern(line: CommandLine, givenBy: string): string[] {
  return hasFlag(line, givenBy) ? line.operands : line.operands.slice(1);
}

function grepUses(args: string[]): FileUse[] {
  const line = readCommandLine(
    args,
    '-e -f -m -A -B -C -d -D --regexp --file --include --exclude --exclude-dir --max-count --context --directories',
  );
  const files = filesAfterPattern(line, '-e -f --regexp --file');
  const patterns = uses('read', valuesOf(line, '-f --file'));
  const recurses =
    hasFlag(line, '-r -R --recursive --dereference-recursive') ||
    valuesOf(line, '-d --directories').includes('recurse');
  if (!recurses) return [...patterns, ...uses('read', files)];
  const filters = [
    ...EVERYTHING.filters,
    ...(hasFlag(line, '-R --dereference-recursive') ? ['--follow'] : []),
    ...valuesOf(line, '--include').map((glob) => `--glob=${glob}`),
    // grep matches these against names alone, so one with a slash excludes nothing.
    ...valuesOf(line, '--exclude --exclude-dir')
      .filter((glob) => !/\/./.test(glob))
      .map((glob) => `--glob=!${glob}`),
  ];
  return [...patterns, ...uses('read', orHere(files), { filters })];
}

function ripgrepUses(args: string[], hasInput: boolean): FileUse[] {
  const line = readCommandLine(
    args,
    '-e -f -g -t -T -m -A -B -C -j -M -r -d -E --regexp --file --glob --iglob --type --type-not --max-count --context --max-depth --replace --sort --color',
  );
  const files = filesAfterPattern(line, '-e -f --regexp --file --files');
  if (hasFlag(line, '--files')) return uses('list', files);
  const filters = line.options
    .filter(([flag]) =>
      /^(-[gtTuLd.]|--(i?glob|type|type-not|hidden|no-ignore.*|unrestricted|follow|max-depth))$/.test(
        flag,
      ),
    )
    .flatMap((option) => option.filter((part) => part !== undefined));
  return [
    ...uses('read', valuesOf(line, '-f --file')),
    ...uses('read', hasInput ? files : orHere(files), { filters }),
  ];
}

function copyUses(program: string, args: string[]): FileUse[] {
  const line = readCommandLine(
    args,
    program === 'rsync' ? '-e --exclude' : '-t -m --target-directory',
  );
  const [target = line.operands.at(-1) ?? ''] = valuesOf(line, '-t --target-directory');
  const sources = line.operands.filter((word) => word !== target);
  const filters = [
    ...EVERYTHING.filters,
    ...valuesOf(line, '--exclude').map((glob) => `--glob=!${glob}`),
  ];
  return [
    ...uses('read', sources, program === 'mv' || program === 'ln' ? undefined : { filters }),
    ...(program === 'mv' ? uses('write', sources, EVERYTHING) : []),
    ...uses('write', [target]),
    ...uses(
      'write',
      sources.map((source) => `${target}/${basename(source)}`),
    ).map((use) => ({ ...use, ifFolder: target })),
  ];
}

function gitUses(args: string[]): FileUse[] {
  const { leading, verb, rest } = gitCommand(args);
  const line = readCommandLine(rest, '-m -e -b -B -A -C --message --grep -S -G');
  const found = (): FileUse[] => {
    if (verb === 'grep') {
      const sweep = hasFlag(line, '--no-index --no-exclude-standard') ? EVERYTHING : TRACKED;
      const paths = filesAfterPattern(line, '-e');
      const globs = paths.filter((path) => /^:[!^]|\*/.test(path));
      const filters = [
        ...sweep.filters,
        ...globs.map((glob) => `--glob=${glob.replace(/^:[!^]/, '!')}`),
      ];
      return uses('read', orHere(paths.filter((path) => !globs.includes(path))), { filters });
    }
    if (/^(check-ignore|status|ls-files)$/.test(verb)) return [];
    const changes = /^(rm|mv|restore)$/.test(verb) || (verb === 'checkout' && rest.includes('--'));
    if (changes && !hasFlag(line, '--cached --staged'))
      return uses('write', line.operands, TRACKED);
    // git expands a quoted pattern itself.
    const patterns = /^(diff|show|log|archive)$/.test(verb)
      ? line.operands.filter((word) => word.includes('*'))
      : [];
    return [
      ...uses('read', hasFlag(line, '--no-index') ? line.operands : [], EVERYTHING),
      ...uses(
        'read',
        verb === 'show'
          ? line.operands.filter(hasHole).flatMap((word) => word.split(':').slice(1))
          : [],
      ),
      ...uses(
        'read',
        patterns.map((word) => word.replace(/\*+/g, HOLE)),
      ),
      ...mentions([
        ...line.operands,
        ...rest.filter((word) => word.startsWith('--') && !word.startsWith('--message')),
      ]),
      ...uses('write', valuesOf(line, '--output')),
    ];
  };
  const folder = valuesOf(leading, '-C').join('/') || undefined;
  const listed = [
    { listings: printedListings(verb, rest) },
    { listings: movedListings(verb, rest), isOnlyMoved: true },
  ]
    .filter(({ listings }) => listings.length > 0)
    .map((use): FileUse => ({ kind: 'read', word: '.', ...use }));
  return [...found(), ...listed].map((use) => ({ ...use, folder, takesFolders: true }));
}

/** What find starts is judged by itself, with the files that it finds. */
function findUses(args: string[]): FileUse[] {
  const found = foundBy(findTests(args));
  if (!args.includes('-delete')) return uses('list', found?.roots ?? []);
  const sweep = { filters: found?.filters ?? [], removes: found?.isEverything ?? true };
  return uses('write', found?.roots ?? [HOLE], sweep);
}

function editorUses(program: string, args: string[]): FileUse[] {
  const line = readCommandLine(args, '-e -f -F -v --expression --file');
  const files = filesAfterPattern(line, '-e -f --expression --file');
  const isInPlace =
    program !== 'jq' &&
    (hasFlag(line, '--in-place') || args.some((word) => /^-[a-zA-Z]*i/.test(word)));
  return [...uses('read', files), ...(isInPlace ? uses('write', files) : [])];
}

function usesByProgram(program: string, args: string[], hasInput: boolean): FileUse[] {
  const line = readCommandLine(args, READERS.get(program));
  if (READERS.has(program)) {
    const sweep = program === 'diff' || program === 'gzip' ? EVERYTHING : undefined;
    return [
      ...uses('read', line.operands, sweep),
      ...mentions(args.filter((word) => word.startsWith('--'))),
    ];
  }
  if (WRITERS.has(program)) {
    const sweep = { ...EVERYTHING, removes: program === 'rm' };
    return uses('write', line.operands, hasFlag(line, '-r -R --recursive') ? sweep : undefined);
  }
  if (COPIERS.has(program)) return copyUses(program, args);
  if (LISTERS.has(program)) return uses('list', line.operands);
  if (/^[ef]?grep$/.test(program)) return grepUses(args);
  if (/^(rg|ag|ack)$/.test(program)) return ripgrepUses(args, hasInput);
  if (
    /^(sed|[gm]?awk|jq|yq)$/.test(program) ||
    (program === 'perl' && args.some((word) => /^-\w*[np]/.test(word)))
  ) {
    return editorUses(program, args);
  }
  if (program === 'git') return gitUses(args);
  if (program === 'find') return findUses(args);
  const outputs = valuesOf(
    readCommandLine(args, '-o --output'),
    /^(curl|sort|g?cc|clang)$/.test(program) ? '-o --output' : '',
  );
  const written = [
    ...outputs,
    ...(program === 'dd'
      ? args.filter((word) => word.startsWith('of=')).map((word) => word.slice(3))
      : []),
  ];
  const packs =
    program === 'zip' || (program === 'tar' && /^(-?\w*c|--create)/.test(args[0] ?? ''));
  const excluded = valuesOf(readCommandLine(args, '--exclude'), '--exclude').map(
    (glob) => `--glob=!${glob}`,
  );
  const packed = packs
    ? uses('mention', line.operands, { filters: [...EVERYTHING.filters, ...excluded] })
    : [];
  return [...uses('write', written), ...packed, ...mentions(args.filter((word) => !hasHole(word)))];
}

/** `input` is the command's standard input: its text, a hole, or undefined for none. */
export function fileUsesOf([word = '', ...args]: string[], input: string | undefined): FileUse[] {
  const program = programOf(word);
  if (TEXT_PROGRAMS.has(program) || METADATA_ONLY.has(program)) return [];
  const inScripts = uses('quote', stringsIn(inlineCode([word, ...args], input)));
  return [...usesByProgram(program, args, input !== undefined), ...inScripts];
}
