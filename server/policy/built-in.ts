import { isInside, withSlashes } from '../core/paths.ts';
import type { RuleSource } from './source.ts';

/** All real paths. */
export interface Boundaries {
  workspace: string;
  /** The git root, or the workspace when there is none. */
  project: string;
  home: string;
  temp: string;
}

const SECRET_FILE =
  /\/(\.env([.-][^/]*|rc)?|id_(rsa|dsa|ecdsa|ed25519)(_sk)?|[^/]*\.(env|pem|key|p12|pfx|ppk))$/i;
const TEMPLATE = /[./-](example|sample|template|dist|defaults)(\.env)?$/i;
const CONFIGURATION =
  /(^|\/)(\.git|\.oxagen|\.claude|\.neoism|\.oculus|\.mcp\.json|neoism\.json|\.config\/oxagen)(\/|$)/i;

const SYSTEM_FOLDER = /^(\/(usr|opt|lib|lib64|bin|nix\/store|Library)|\w:\/Program Files[^/]*)\//i;
const TOOLCHAIN_FOLDER = /^\/(\.cargo\/registry|\.rustup|\.nvm|\.pyenv|\.m2\/repository|go\/pkg)\//;

const CONCERNS = {
  configuration: 'is part of git’s or an agent’s configuration',
  secret: 'may hold secrets',
  outside: 'is outside the workspace',
};

/** The calls that ask in every mode but bypass. */
export function builtInAsks({ workspace, project, home, temp }: Boundaries): RuleSource {
  const isScratch = (path: string): boolean =>
    isInside(temp, path) && (!isInside(home, path) || isInside(home, temp));

  const isToolchain = (path: string): boolean =>
    isInside(home, path)
      ? TOOLCHAIN_FOLDER.test(withSlashes(path.slice(home.length)))
      : SYSTEM_FOLDER.test(withSlashes(path));

  function concern(kind: 'read' | 'write', path: string): keyof typeof CONCERNS | undefined {
    const isInWorkspace = isInside(workspace, path);
    if (kind === 'write') {
      // The workspace may itself lie under such a folder, as a worktree in .claude/ does.
      const way = withSlashes(isInWorkspace ? path.slice(workspace.length) : path);
      if (CONFIGURATION.test(way)) return 'configuration';
    } else if (SECRET_FILE.test(withSlashes(path)) && !TEMPLATE.test(path)) {
      return 'secret';
    }
    if (isInWorkspace || isScratch(path)) return undefined;
    if (kind === 'read' && (isInside(project, path) || isToolchain(path))) return undefined;
    return 'outside';
  }

  return (action, mode) => {
    if (mode === 'bypass' || action.kind === 'run') return undefined;
    const { kind, path, named = path } = action;
    // A link's own name counts too, but not where it lies.
    const cause =
      concern(kind, path) ?? (isInside(workspace, named) ? concern(kind, named) : undefined);
    return cause && { verdict: 'ask', cause, reason: `${action.path} ${CONCERNS[cause]}.` };
  };
}
