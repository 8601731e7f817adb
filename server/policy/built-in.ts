// The calls that ask in every mode but bypass, unless a rule names them.

import { join, relative, sep } from 'node:path';
import { isInside, withSlashes } from '../core/paths.ts';
import { type Act, type FileAct, hasHole, isFileAct, showHoles } from './act.ts';
import { wordsOfPattern } from './command-pattern.ts';
import type { Rule } from './rule.ts';
import { destruction } from './shell/destructive.ts';
import { changesMemories } from './shell/memory-commands.ts';
import { foldCase } from './spelling.ts';

/** All real paths. */
export interface Boundaries {
  workspace: string;
  /** The git root, or the workspace when there is none. */
  project: string;
  /** Further folders that count as the workspace. */
  additional: string[];
  /** The folders of the user's own skills, whose files may be read. */
  skills: string[];
  home: string;
  temps: string[];
  /** Commands run in PowerShell, and not in Bash. */
  isPowerShell?: boolean;
}

export interface Concern {
  cause: 'configuration' | 'secret' | 'outside' | 'destructive' | 'private' | 'memory';
  reason: string;
}

const SECRET_FILE =
  /(^|\/)(\.env([.-][^/]*|rc)?|id_(rsa|dsa|ecdsa|ed25519)(_sk)?|[^/]*\.(env|pem|key|p12|pfx|ppk))$/i;
const TEMPLATE = /[./-](example|sample|template|dist|defaults)(\.env)?$/i;
const CONFIGURATION =
  /(^|\/)(\.git|\.oxagen|\.claude|\.neoism|\.oculus|\.mcp\.json|neoism\.json|\.config\/(oxagen|neoism))(\/|$)/i;

const SYSTEM_FOLDER =
  /^(\/(private\/)?(usr|opt|lib|lib64|bin|sbin|etc|sys|dev|nix|Library|System|Applications)|\/proc\/[a-z]+$|\w:\/(Program Files[^/]*|Windows))(\/|$)/i;
const TOOLCHAIN_FOLDER =
  /^\/(\.cargo\/(registry|bin)|\.rustup|\.nvm|\.pyenv|\.m2\/repository|go\/(pkg|bin)|\.local\/(bin|lib)|\.npm)(\/|$)/;

/** `.env` files and private keys, but not their templates. */
export const mayHoldSecrets = (path: string): boolean =>
  SECRET_FILE.test(foldCase(path)) && !TEMPLATE.test(path);

export function isOutside(
  path: string,
  { workspace, additional, home, temps }: Boundaries,
): boolean {
  if ([workspace, ...additional].some((folder) => isInside(folder, path))) return false;
  // In a temp folder, the entry that holds the home folder or the workspace is not scratch.
  const isScratch = (temp: string): boolean => {
    const entry = join(temp, relative(temp, path).split(sep)[0] ?? '');
    return isInside(temp, path) && ![home, workspace].some((folder) => isInside(entry, folder));
  };
  return !temps.some(isScratch);
}

function isFreeToRead(path: string, { project, skills, home, temps }: Boundaries): boolean {
  if ([project, ...skills].some((folder) => isInside(folder, path)) || temps.includes(path))
    return true;
  return isInside(home, path)
    ? TOOLCHAIN_FOLDER.test(withSlashes(path.slice(home.length)))
    : SYSTEM_FOLDER.test(withSlashes(path));
}

function pathConcern(
  { kind, isSwept }: FileAct,
  path: string,
  bounds: Boundaries,
): Concern | undefined {
  const shown = showHoles(path);
  if (kind === 'write') {
    // The workspace may itself lie under such a folder, as a worktree in .claude/ does.
    const way = withSlashes(
      isInside(bounds.workspace, path) ? path.slice(bounds.workspace.length) : path,
    );
    if (CONFIGURATION.test(foldCase(way)) && !isSwept) {
      return {
        cause: 'configuration',
        reason: `${shown} is part of git’s or an agent’s configuration.`,
      };
    }
  } else if (mayHoldSecrets(withSlashes(path)) && !SYSTEM_FOLDER.test(withSlashes(path))) {
    return { cause: 'secret', reason: `${shown} may hold secrets.` };
  }
  if (
    isSwept ||
    hasHole(path[0] ?? '') ||
    !isOutside(path, bounds) ||
    (kind === 'read' && isFreeToRead(path, bounds))
  )
    return undefined;
  return { cause: 'outside', reason: `${shown} is outside the workspace.` };
}

export function concernOf(act: Act, bounds: Boundaries): Concern | undefined {
  if (act.kind === 'exec') {
    if (changesMemories(act.argv))
      return { cause: 'memory', reason: 'It changes memories, which is for a person to do.' };
    const harm = destruction(act.argv);
    return harm
      ? { cause: 'destructive', reason: `\`${showHoles(act.argv.join(' '))}\` ${harm}.` }
      : undefined;
  }
  if (act.kind === 'fetch' && act.isPrivate) {
    return {
      cause: 'private',
      reason: `${new URL(act.url).host} is on this machine or a private network.`,
    };
  }
  if (!isFileAct(act) || act.isMissing || act.onlyRulesApply) return undefined;
  if (act.isBlind)
    return {
      cause: 'destructive',
      reason: 'It deletes folders that can’t be known before it runs.',
    };
  const { path, named = path } = act;
  // A link's own name counts too, but not where it lies.
  const isLink = named !== path && isInside(bounds.workspace, named);
  return pathConcern(act, path, bounds) ?? (isLink ? pathConcern(act, named, bounds) : undefined);
}

/** Whether an allow rule that matches is about the concern. `Read(*)` and `Bash(git *)` aren't. */
export function names({ pattern, tool, text }: Rule, { cause }: Concern): boolean {
  if (cause === 'outside' && tool === '*' && text.startsWith('external_directory')) return true;
  const sample = pattern?.replaceAll('**', 'x').replace(/[*\\]/g, '') ?? '';
  switch (cause) {
    case 'secret':
      return SECRET_FILE.test(sample);
    case 'configuration':
      return CONFIGURATION.test(sample);
    case 'private':
      return sample.replace(/^(domain:|https?:\/\/)/, '') !== '';
    case 'outside':
      return /^(\/|~|\$HOME|\.\.|\w:)/.test(sample);
    case 'memory':
      return changesMemories(wordsOfPattern(pattern ?? ''));
    case 'destructive':
      return (
        destruction(wordsOfPattern(pattern ?? '').map((word) => word.replaceAll('*', ''))) !==
        undefined
      );
  }
}
