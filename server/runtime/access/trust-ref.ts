// `--trust-ref`: in CI on a pull request, trust only what the base branch also has.

import { execFileSync } from 'node:child_process';
import type { ConfigurationRequest } from '../../config/configuration.ts';
import { Failure } from '../../core/failure.ts';
import { displayPath, isInside } from '../../core/paths.ts';
import { projectFolders } from '../../workspace/places.ts';
import { gitProgram } from '../../workspace/processes/system-programs.ts';

export async function trustOfRef(
  { root }: { root: string },
  ref: string,
): Promise<Pick<ConfigurationRequest, 'committedText'>> {
  const [project = root] = projectFolders(root);
  const git = (...args: string[]): Buffer | undefined => {
    try {
      return execFileSync(gitProgram(), args, {
        cwd: project,
        stdio: ['ignore', 'pipe', 'ignore'],
        maxBuffer: 32 << 20,
      });
    } catch {
      return undefined;
    }
  };
  const commit = git('rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`)
    ?.toString()
    .trim();
  if (!commit) {
    throw new Failure({
      code: 'usage',
      message: `"${ref}" is not a commit of this repository.`,
      hint: 'Fetch it first.',
    });
  }
  return {
    committedText: (path) =>
      isInside(project, path)
        ? git('cat-file', 'blob', `${commit}:${displayPath(project, path)}`)
        : undefined,
  };
}
