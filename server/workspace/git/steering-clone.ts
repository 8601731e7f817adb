// Keeps a clone of a remote repository up to date.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Environment } from '../../core/paths.ts';
import { createWhole } from '../drafts.ts';
import { withLock } from '../lock.ts';
import { digestOf, userFolder } from '../places.ts';
import { git } from './git.ts';
import { gitRemote } from './remote.ts';

export interface Clone {
  folder: string;
  remote?: string;
}

/** Outside the folder, which may be the person's own checkout, or not be there yet. */
export async function withCloneLock<Result>(
  folder: string,
  purpose: 'fetch' | 'write',
  work: () => Promise<Result>,
): Promise<Result> {
  const locks = join(userFolder(), 'steering', 'locks');
  await mkdir(locks, { recursive: true, mode: 0o700 });
  return withLock(join(locks, `${digestOf(folder).slice(0, 16)}-${purpose}.lock`), work);
}

/** Clones it, or fetches. `cloneOptions` are for `git clone`. */
export async function fetchSteering(
  { folder, remote }: Clone,
  env: Environment,
  cloneOptions: string[] = [],
): Promise<void> {
  if (!remote) return;
  const purpose = `read ${remote}`;
  await withCloneLock(folder, 'fetch', async () => {
    if (!existsSync(folder)) {
      await createWhole(folder, (draft) =>
        gitRemote(['clone', '--quiet', ...cloneOptions, '--', remote, draft], {
          cwd: dirname(draft),
          env,
          purpose,
        }),
      );
      return;
    }
    const run = { cwd: folder, env, purpose };
    await gitRemote(['fetch', '--quiet', '--prune', '--no-auto-gc', 'origin'], run);
    const head = ['rev-parse', '--quiet', '--verify', 'refs/remotes/origin/HEAD'];
    if ((await git(head, { cwd: folder, accepts: () => true })).length > 0) return;
    // It fails for a remote that has no commit yet.
    await gitRemote(['remote', 'set-head', 'origin', '--auto'], run).catch(() => {});
  });
}
