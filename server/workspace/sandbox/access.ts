// Which paths a confined command may change, and which it can't see.
import { existsSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { type Environment, isInside } from '../../core/paths.ts';
import { gitFoldersOf } from '../git/folders.ts';
import { projectFolders, userConfigFolder, userFolder } from '../places.ts';
import { tempFolder } from '../temp-folder.ts';
import { packageCaches } from './caches.ts';
import type { Access } from './confinement.ts';

const AGENT_CONFIGURATION = [
  '.oxagen',
  '.claude',
  '.neoism',
  '.oculus',
  '.mcp.json',
  'neoism.json',
  '.config/neoism',
];

/** All real paths, but for `allowWrite`. */
export interface Grounds {
  workspace: string;
  additional: string[];
  home: string;
  temps: string[];
  allowWrite: string[];
  /** Not writable even if they lie in a temp folder. */
  readOnly?: string[];
  /** The workspace is a worktree, and the branches, stash and index beside it are someone else's. */
  sharesRepository?: boolean;
  env: Environment;
}

/** Through these sockets, another program would run a command outside the sandbox. */
function serviceSockets({ home, env }: Grounds): string[] {
  const user = process.getuid?.();
  const names = ['docker.sock', 'containerd', 'podman', 'dbus', 'bus', 'systemd/private'];
  return [
    ...['/run', `/run/user/${user}`].flatMap((folder) => names.map((name) => join(folder, name))),
    join(home, '.docker/desktop'),
    `/tmp/tmux-${user}`,
    // VS Code's, in a remote window and on the desktop.
    env.VSCODE_IPC_HOOK_CLI ?? '',
    env.VSCODE_IPC_HOOK ?? '',
  ];
}

const subfolders = (folder: string): string[] =>
  existsSync(folder)
    ? readdirSync(folder, { withFileTypes: true })
        .filter((entry) => entry.isDirectory())
        .map(({ name }) => join(folder, name))
    : [];

/** What git would run or obey later, outside the sandbox. A submodule's name can have slashes. */
function gitControls(folder: string): string[] {
  if (!existsSync(join(folder, 'HEAD'))) return subfolders(folder).flatMap(gitControls);
  return [
    ...['hooks', 'config', 'config.worktree', 'commondir'].map((name) => join(folder, name)),
    ...subfolders(join(folder, 'modules')).flatMap(gitControls),
  ];
}

function gitPaths(folder: string, isShared = false): { writable: string[]; kept: string[] } {
  const git = gitFoldersOf(folder);
  if (!git) return { writable: [], kept: [] };
  try {
    mkdirSync(join(git.common, 'hooks'), { recursive: true });
  } catch {
    // Then no command can create it either.
  }
  const pointer = git.own === join(git.top, '.git') ? [] : [join(git.top, '.git')];
  return {
    writable: [git.own, isShared ? join(git.common, 'objects') : git.common],
    kept: [...pointer, ...[git.own, git.common].flatMap(gitControls)],
  };
}

/**
 * Gives the access for each command of a turn. Only what exists is listed, so nothing has to stand
 * in for a missing file. A repository that the turn itself creates is the agent's to configure.
 */
export function accessFor(grounds: Grounds): (denied: string[]) => Access {
  const { workspace, additional, home, temps, allowWrite, readOnly = [], env } = grounds;
  const repositories = [workspace, ...additional].map((folder) =>
    gitPaths(folder, grounds.sharesRepository && folder === workspace),
  );
  const caches = packageCaches(home, env);
  // In a temp folder, the entry that holds the home folder or the workspace is not scratch.
  const notScratch = temps.flatMap((temp) =>
    [home, workspace]
      .filter((folder) => folder !== temp && isInside(temp, folder))
      .map((folder) => join(temp, relative(temp, folder).split(sep)[0] ?? '')),
  );
  const configuration = [home, ...projectFolders(workspace), ...additional].flatMap((folder) =>
    AGENT_CONFIGURATION.map((name) => join(folder, name)),
  );
  const keyFiles = ['config.json', 'settings.json'].map((name) => join(userConfigFolder(), name));

  return (denied) => {
    const access: Access = new Map();
    const set = (kind: 'writable' | 'read-only' | 'hidden', paths: string[]): void => {
      for (const path of paths.filter(existsSync)) access.set(realpathSync.native(path), kind);
    };
    set('writable', [...temps, '/var/tmp']);
    set('read-only', [...notScratch, ...readOnly]);
    set('writable', [...caches, workspace, ...additional]);
    set(
      'writable',
      repositories.flatMap(({ writable }) => writable),
    );
    set('read-only', [...configuration, userConfigFolder(), tempFolder()]);
    set(
      'read-only',
      repositories.flatMap(({ kept }) => kept),
    );
    set('hidden', serviceSockets(grounds));
    set('writable', allowWrite);
    set('hidden', [userFolder(), ...keyFiles, ...denied]);
    // Nothing under a hidden folder shows through, unless the work itself is there.
    const hidden = [...access.keys()].filter((path) => access.get(path) === 'hidden');
    for (const path of access.keys()) {
      const cover = hidden.findLast((folder) => path.startsWith(folder + sep));
      if (cover && !(isInside(cover, workspace) && isInside(workspace, path))) access.delete(path);
    }
    return access;
  };
}
