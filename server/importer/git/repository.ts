// Starts a steering repository, and sends branches to a remote.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { GOVERNANCE_FILE, WORKSPACE_FILE } from '../../config/steering/layout.ts';
import { DEFAULT_BUDGET } from '../../config/steering/limits.ts';
import { type PublishedRef, publishedRef } from '../../config/steering/published-ref.ts';
import { Failure } from '../../core/failure.ts';
import { createWhole } from '../../workspace/drafts.ts';
import { git } from '../../workspace/git/git.ts';
import { gitRemote } from '../../workspace/git/remote.ts';
import { withCloneLock } from '../../workspace/git/steering-clone.ts';
import { listRefs } from '../../workspace/git/tree.ts';
import { checkedOutBranch } from '../sources/default-branch.ts';
import type { Steering } from '../steering.ts';
import { advanceBranch, finishCheckout } from './checkout.ts';
import { writeCommits } from './commits.ts';
import { gitEnvironment } from './sign-in.ts';

export const emptyWorkspace = ({ names }: Steering): string =>
  `${stringify({ schema: 'workspace/v1', ...names }).trim()}\n`;

/** All or none. A branch with no commit is deleted. */
export async function pushBranches(
  steering: Steering,
  { folder, remote }: { folder: string; remote: string },
  branches: [string, string?][],
): Promise<void> {
  const specs = branches.map(([branch, commit = '']) => `${commit}:refs/heads/${branch}`);
  await gitRemote(['push', '--quiet', '--atomic', 'origin', ...specs], {
    cwd: folder,
    env: await gitEnvironment(steering, remote),
    purpose: `push to ${remote}`,
  });
}

/** One change at a time, across processes. */
export function changingSteering<Result>(
  { location: { folder } }: Steering,
  work: () => Promise<Result>,
): Promise<Result> {
  return withCloneLock(folder, 'write', async () => {
    if (existsSync(folder)) await finishCheckout(folder);
    return work();
  });
}

async function firstCommit(steering: Steering, cwd: string): Promise<string> {
  const governance = {
    schema: 'governance/v1',
    mode: 'solo',
    steering: { always_on_tokens: DEFAULT_BUDGET },
  };
  const files = [
    { path: WORKSPACE_FILE, content: emptyWorkspace(steering) },
    { path: GOVERNANCE_FILE, content: `${stringify(governance).trim()}\n` },
  ];
  const message = 'Start the steering repository\n';
  return (await writeCommits(cwd, [{ parents: [], message, files }]))[0] ?? '';
}

/** A PR needs a default branch to go to, so an empty repository gets its first commit. */
export async function ensureBase(steering: Steering): Promise<PublishedRef> {
  const { folder, remote } = steering.location;
  if (!existsSync(join(folder, '.git'))) {
    const isMade = await createWhole(folder, async (cwd) => {
      await git(['init', '--quiet', '--template=', '--initial-branch=main'], { cwd });
      await git(['reset', '--quiet', '--hard', await firstCommit(steering, cwd)], { cwd });
    });
    if (!isMade) {
      const message = `${folder} is there already, and is not a git repository.`;
      throw new Failure({ code: 'storage', message, hint: 'Move it away, or run git init in it.' });
    }
  }
  const found = publishedRef(folder);
  if (found) return found;
  const branch = (await checkedOutBranch(folder)) ?? 'main';
  // A local repository that has just been given a remote has its history already.
  let commit = (await listRefs(folder, `refs/heads/${branch}`)).get(`refs/heads/${branch}`)?.commit;
  if (!commit) {
    commit = await firstCommit(steering, folder);
    await advanceBranch(folder, branch, { to: commit });
  }
  if (!remote) return { ref: `refs/heads/${branch}`, branch, commit };
  await pushBranches(steering, { folder, remote }, [[branch, commit]]);
  const ref = `refs/remotes/origin/${branch}`;
  await git(['symbolic-ref', 'refs/remotes/origin/HEAD', ref], { cwd: folder });
  return { ref, branch, commit };
}
