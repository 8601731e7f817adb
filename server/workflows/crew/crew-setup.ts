import type { Settings } from '../../config/generated/settings.js';
import { isInside } from '../../core/paths.ts';
import { type Host, loadSetup, type Origin, type Setup } from '../../runtime/setup.ts';
import { projectFolders } from '../../workspace/places.ts';

function hostInCopy(host: Host, root: string): Host {
  const [[project = ''], [copy = '']] = [projectFolders(host.root ?? root), projectFolders(root)];
  const { committedText } = host;
  const atOrigin = (path: string): string =>
    isInside(copy, path) ? project + path.slice(copy.length) : path;
  return {
    ...host,
    root,
    copyOf: project,
    committedText: committedText && ((path) => committedText(atOrigin(path))),
  };
}

/** The same choices for another turn, in a worktree of the project or with none here. */
export const setupLike = (
  { host, choices }: Origin,
  worktree: string | undefined,
  more: Settings,
): Promise<Setup> => loadSetup(worktree ? hostInCopy(host, worktree) : host, [...choices, more]);
