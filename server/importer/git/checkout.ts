// Moves the steering clone's own branch on, and its working tree with it.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '../../core/failure.ts';
import { type Change, changesIn } from '../../workspace/git/changes.ts';
import { gitFoldersOf } from '../../workspace/git/folders.ts';
import { git, recordsOf } from '../../workspace/git/git.ts';
import { checkedOutBranch } from '../sources/default-branch.ts';
import { changeState, readState } from './state.ts';

/** Doing it twice is harmless, so one that was cut short is simply done again. */
async function checkOut(cwd: string, changes: Change[]): Promise<void> {
  const entries = changes.map(({ path, before, after }) =>
    after ? `${after.mode} ${after.id}\t${path}\0` : `0 ${before?.id}\t${path}\0`,
  );
  await git(['update-index', '-z', '--index-info'], { cwd, input: entries.join('') });
  for (const { path, after } of changes) if (!after) await rm(join(cwd, path), { force: true });
  const input = changes.map(({ path, after }) => (after ? `${path}\0` : '')).join('');
  await git(['checkout-index', '--force', '--index', '-z', '--stdin'], { cwd, input });
  await changeState(cwd, (state) => delete state.checkoutFrom);
}

/** Call it under the write lock, before anything else. */
export async function finishCheckout(folder: string): Promise<void> {
  const { checkoutFrom } = readState(folder);
  if (!checkoutFrom) return;
  await rm(join(gitFoldersOf(folder)?.own ?? folder, 'index.lock'), { force: true });
  await checkOut(folder, await changesIn(folder, `${checkoutFrom}..HEAD`));
}

/** `from` is absent for a branch that has no commit yet. Edits that aren't committed stay. */
export async function advanceBranch(
  cwd: string,
  branch: string,
  { from, to }: { from?: string; to: string },
): Promise<void> {
  const move = (): Promise<unknown> =>
    git(['update-ref', `refs/heads/${branch}`, to, from ?? ''], { cwd });
  if ((await checkedOutBranch(cwd)) !== branch) return void (await move());
  const start = from ?? (await git(['mktree'], { cwd })).toString().trim();
  const [changes, status] = await Promise.all([
    changesIn(cwd, `${start}..${to}`),
    git(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'], { cwd }),
  ]);
  const edited = new Set(recordsOf(status).map((record) => record.slice(3)));
  const collision = changes.find(({ path }) => edited.has(path));
  if (collision) {
    throw new Failure({
      code: 'conflict',
      message: `${join(cwd, collision.path)} has changes that are not committed.`,
      hint: 'Commit or discard them, and try again.',
    });
  }
  await changeState(cwd, (state) => Object.assign(state, { checkoutFrom: start }));
  await move();
  await checkOut(cwd, changes);
}
