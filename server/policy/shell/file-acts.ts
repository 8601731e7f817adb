// From the words that name files to the files themselves.

import { realpathSync, type Stats, statSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { isInside } from '../../core/paths.ts';
import type { FileFinder } from '../../core/policy.ts';
import { type FileAct, HOLE, hasHole, piecesOf } from '../act.ts';
import { nativeWord } from '../spelling.ts';
import type { FileUse } from './file-uses.ts';
import { filesListed } from './git-listings.ts';

/** Writing to these keeps nothing, and reading them shows no file. */
const STREAM = /^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$/;
const SWEEP_TIME_MS = 10_000;

export interface LocatedUse extends FileUse {
  cwd: string;
  /** A redirect, which unlike an argument needs an allow of its own. */
  isRedirect?: boolean;
}

/** A path that starts with a hole could be anywhere. */
export function locate(cwd: string, word: string): string {
  const text = nativeWord(piecesOf(word).join(HOLE));
  if (text.startsWith(HOLE)) return text;
  return hasHole(cwd) && !isAbsolute(text) ? `${cwd}/${text}` : resolve(cwd, text);
}

/** Synchronous, because a trip to the thread pool for each word would be most of a decision. */
function infoOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    // Most words are not paths at all.
    return undefined;
  }
}

async function sweptFiles(
  { listFiles }: FileFinder,
  folder: string,
  filters: string[],
): Promise<string[]> {
  try {
    return await listFiles(folder, filters, AbortSignal.timeout(SWEEP_TIME_MS));
  } catch {
    // Too large to look through, or filtered in a way that we can't follow.
    return [join(folder, HOLE)];
  }
}

/** Only rules apply, because a tracked file's changes are what every reviewer is shown. */
export async function listedActsOf(
  { cwd: start, folder = '.', listings = [] }: LocatedUse,
  finder: FileFinder,
): Promise<FileAct[]> {
  const cwd = locate(start, folder);
  const signal = AbortSignal.timeout(SWEEP_TIME_MS);
  const files = hasHole(cwd) ? undefined : await filesListed(finder, cwd, listings, signal);
  const read = { kind: 'read', implied: true, onlyRulesApply: true } as const;
  return files?.map((path) => ({ ...read, path, isSwept: true })) ?? [{ ...read, path: HOLE }];
}

/** `guardsPaths` says whether any rule could object to a file that is changed along the way. */
export async function fileActsOf(
  use: LocatedUse & { project: string },
  finder: FileFinder,
  guardsPaths: boolean,
): Promise<FileAct[]> {
  const { realPath } = finder;
  const { word, folder = '.', sweep, isRedirect } = use;
  if (STREAM.test(word)) return [];
  const kind = use.kind === 'write' ? 'write' : 'read';
  const implied = !(isRedirect && kind === 'write');
  const cwd = locate(use.cwd, folder);
  const named = locate(cwd, word);
  if (use.ifFolder && !use.ifFolder.endsWith('/')) {
    const target = infoOf(locate(cwd, use.ifFolder));
    if (!target?.isDirectory()) return [];
  }
  const isGuess = use.kind === 'mention' || use.kind === 'quote' || use.kind === 'list';
  if (hasHole(named)) {
    if (isGuess && hasHole(word)) return [];
    const isBlind =
      sweep?.removes &&
      (named.startsWith(HOLE) || (piecesOf(named).at(-1) === '' && /[\\/]\0$/.test(named)));
    return [{ kind, path: named, implied, isMissing: isGuess && !/^\.env/.test(word), isBlind }];
  }

  // The system follows a link before it applies "..", so the word is not tidied first.
  const spelled = isAbsolute(word) ? nativeWord(word) : `${cwd}/${word}`;
  const info = infoOf(spelled);
  if ((use.kind === 'quote' && !info?.isFile()) || (use.kind === 'list' && !info?.isDirectory()))
    return [];
  const isBareWord = use.kind === 'mention' && !sweep && !use.takesFolders && !/[./]/.test(word);
  if (isBareWord && !info?.isFile()) return [];
  const whereItWouldBe = (): Promise<string> | string =>
    isGuess ? named : realPath(named).catch(() => named);
  const path = info ? realpathSync.native(spelled) : await whereItWouldBe();
  // A folder that is merely mentioned, such as "/", is not read.
  const isMissing =
    kind === 'read' && (!info || (use.kind === 'mention' && !sweep && info.isDirectory()));
  const own: FileAct = { kind, path, named, implied, isMissing };
  if (!sweep || !info?.isDirectory()) return [own];
  // No checkpoint holds a repository's history.
  const history = join(path, '.git');
  const whole =
    sweep.removes && isInside(use.project, path) && infoOf(history)
      ? [own, { ...own, path: history, named: history }]
      : [own];
  if (kind === 'write' && !guardsPaths) return whole;

  const files = await sweptFiles(finder, path, sweep.filters);
  const follows = sweep.filters.includes('--follow') || sweep.filters.includes('-L');
  const reals = follows ? await Promise.all(files.map(realPath)) : files;
  return [
    ...whole,
    ...files.map(
      (file, index): FileAct => ({
        kind,
        path: reals[index] ?? file,
        named: file,
        implied,
        isSwept: true,
      }),
    ),
  ];
}
