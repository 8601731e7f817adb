// Merges steering PRs, and follows up on merges wherever they were made.
import { type PublishedRef, publishedRef } from '../config/steering/published-ref.ts';
import { Failure, problemOf } from '../core/failure.ts';
import type { Progress } from '../protocol/steering.ts';
import { listRefs } from '../workspace/git/tree.ts';
import { cleanUp } from './cleanup.ts';
import { advanceBranch } from './git/checkout.ts';
import { setBranches } from './git/commits.ts';
import { GitHub } from './git/github.ts';
import { changingSteering, pushBranches } from './git/repository.ts';
import { onGitHub } from './git/sign-in.ts';
import { changeState, readState } from './git/state.ts';
import { writeMerges } from './git/three-way.ts';
import {
  forgetProposals,
  hasArrived,
  listProposals,
  type OpenProposal,
  proposalNamed,
} from './proposals.ts';
import { isAncestor } from './sources/default-branch.ts';
import { refresh, type Steering } from './steering.ts';

const noProgress = (): Progress => ({ merged: [], opened: [], cleanups: [], notices: [] });

/** Sorts this machine's PRs that no longer wait into merged and closed, and tidies up after both. */
async function settle(
  steering: Steering,
  base: PublishedRef,
  waiting: Set<string>,
): Promise<string[]> {
  const { folder } = steering.location;
  const ended = Object.entries(readState(folder).opened).filter(([branch]) => !waiting.has(branch));
  if (ended.length === 0) return [];
  const local = await listRefs(folder, 'refs/heads/oxagen');
  const merged: string[] = [];
  for (const [branch, { commit, marker }] of ended) {
    const isMerged =
      (await isAncestor(folder, commit, base.commit).catch(() => false)) ||
      (await hasArrived(steering, commit, marker));
    if (isMerged) merged.push(branch);
  }
  // A branch on which the person has committed since is theirs.
  const spent = ended.filter(
    ([branch, { commit }]) => local.get(`refs/heads/${branch}`)?.commit === commit,
  );
  await setBranches(
    folder,
    spent.map(([branch]) => [branch]),
  );
  await changeState(folder, (state) => {
    const due = merged.flatMap((branch) => state.opened[branch]?.cleansUp ?? []);
    state.cleanups = [...new Set([...state.cleanups, ...due])];
    for (const branch of merged) delete state.opened[branch];
  });
  const closed = ended.map(([branch]) => branch).filter((branch) => !merged.includes(branch));
  await forgetProposals(steering, closed);
  return merged;
}

/** Brings the clone's own branch up to the remote's, unless the person has work on it. */
async function catchUp(folder: string, { branch, commit: to }: PublishedRef): Promise<void> {
  const from = (await listRefs(folder, `refs/heads/${branch}`)).get(`refs/heads/${branch}`)?.commit;
  if (from !== to && (!from || (await isAncestor(folder, from, to))))
    await advanceBranch(folder, branch, { from, to });
}

/** Call it under the write lock, after a fetch. */
async function followUp(steering: Steering): Promise<Progress> {
  const { folder, remote } = steering.location;
  const progress = noProgress();
  const note = (error: unknown): unknown => progress.notices.push(problemOf(error).message);
  const base = publishedRef(folder);
  if (!base) return progress;
  if (remote) await catchUp(folder, base).catch(note);
  const waiting = await listProposals(steering);
  progress.merged = await settle(steering, base, new Set(waiting.map(({ branch }) => branch)));

  const { opened, cleanups } = readState(folder);
  const unopened = waiting.filter(({ branch, url, after }) => opened[branch] && !url && !after);
  const github = unopened.length > 0 ? await GitHub.of(steering, remote) : undefined;
  for (const proposal of github ? unopened : []) {
    const url = (await github?.open({ ...proposal, base: base.branch }))?.html_url;
    await changeState(folder, (state) =>
      Object.assign(state.opened[proposal.branch] ?? {}, { url }),
    );
    progress.opened.push({ ...proposal, url });
  }

  const stillImporting = Object.values(opened).flatMap(({ cleansUp = [] }) => cleansUp);
  for (const location of cleanups.filter((each) => !stillImporting.includes(each))) {
    await cleanUp(steering, location).then((cleanup) => progress.cleanups.push(cleanup), note);
    await changeState(folder, (state) => {
      state.cleanups = state.cleanups.filter((each) => each !== location);
    });
  }
  return progress;
}

export function syncSteering(steering: Steering): Promise<Progress> {
  return changingSteering(steering, async () => {
    await refresh(steering);
    return followUp(steering);
  });
}

/** The host decides who may merge, so there is no way round it by a push. */
async function mergeOnGitHub(
  steering: Steering,
  base: PublishedRef,
  chosen: OpenProposal[],
): Promise<void> {
  const github = await GitHub.of(steering, steering.location.remote);
  if (!github) {
    const hint = 'Sign in to GitHub in VS Code, set GITHUB_TOKEN, or merge it on GitHub.';
    throw new Failure({ code: 'no-key', message: 'Merging on GitHub needs a sign-in.', hint });
  }
  try {
    for (const proposal of chosen)
      await github.merge(await github.open({ ...proposal, base: base.branch }), proposal.commit);
  } finally {
    await refresh(steering);
  }
}

async function mergeWithGit(
  steering: Steering,
  base: PublishedRef,
  chosen: OpenProposal[],
): Promise<void> {
  const { folder, remote } = steering.location;
  const commit = await writeMerges(folder, base.commit, chosen);
  if (!remote) return advanceBranch(folder, base.branch, { from: base.commit, to: commit });
  const deletions = chosen.map(({ branch }): [string] => [branch]);
  await pushBranches(steering, { folder, remote }, [[base.branch, commit], ...deletions]);
}

/** With no `branches`, those that were opened on this machine: a teammate's must be named. */
export function mergeProposals(steering: Steering, branches?: string[]): Promise<Progress> {
  const { folder, remote } = steering.location;
  return changingSteering(steering, async () => {
    await refresh(steering);
    const waiting = await listProposals(steering);
    const { opened } = readState(folder);
    const chosen =
      branches?.map((branch) => proposalNamed(waiting, branch)) ??
      waiting.filter(({ branch }) => !remote || opened[branch]);
    const early = chosen.find(
      ({ after }) => after && !chosen.some(({ branch }) => branch === after),
    );
    if (early) {
      const message = `${early.branch} is a later part of an import.`;
      throw new Failure({ code: 'usage', message, hint: `Merge ${early.after} first.` });
    }
    const base = publishedRef(folder);
    const merge = remote && onGitHub(remote, steering.env) ? mergeOnGitHub : mergeWithGit;
    if (base && chosen.length > 0) await merge(steering, base, chosen);
    const progress = await followUp(steering);
    const merged = new Set([...chosen.map(({ branch }) => branch), ...progress.merged]);
    return { ...progress, merged: [...merged] };
  });
}
