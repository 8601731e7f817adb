// Opens steering PRs. Until the branches appear, all at once, nothing that anyone reads has changed.
import { createHash } from 'node:crypto';
import type { PublishedRef } from '../config/steering/published-ref.ts';
import type { Proposal } from '../protocol/steering.ts';
import { holdKeys } from '../workspace/key-vault.ts';
import type { FoundKey, Output } from './conversion.ts';
import { slugOf } from './files/naming.ts';
import { setBranches, writeCommits } from './git/commits.ts';
import { GitHub } from './git/github.ts';
import { changingSteering, ensureBase, pushBranches } from './git/repository.ts';
import { changeState } from './git/state.ts';
import { BRANCH_PREFIX, commitMessage, forgetProposals, listProposals } from './proposals.ts';
import { refresh, type Steering } from './steering.ts';

export interface Part {
  title: string;
  body: string;
  outputs: Output[];
  removed?: string[];
  /** A path that has this part's content only once it has merged. */
  marker?: string;
  /** The published commit, for a change that may be made again after it was merged and undone. */
  since?: string;
  keys?: FoundKey[];
}

/** The same change gets the same branch, so proposing it twice opens nothing new. */
export function branchesOf(name: string, parts: Part[]): string[] {
  const hash = createHash('sha256');
  for (const { outputs, removed = [], since = '' } of parts) {
    for (const { path, content } of outputs) hash.update(`${path}\0`).update(content);
    hash.update(removed.join('\0')).update(since);
  }
  const stem = `${BRANCH_PREFIX}${slugOf(name) || 'change'}-${hash.digest('hex').slice(0, 8)}`;
  return parts.map((_part, index) => (index === 0 ? stem : `${stem}-${index + 1}`));
}

/** Call it under the write lock. */
export async function openParts(
  steering: Steering,
  base: PublishedRef,
  { name, parts, cleansUp }: { name: string; parts: Part[]; cleansUp?: string[] },
): Promise<Proposal[]> {
  const { folder, remote } = steering.location;
  const branches = branchesOf(name, parts);
  const planned = parts.map(
    ({ title, body }, index): Proposal => ({
      branch: branches[index] ?? '',
      title,
      body,
      after: index > 0 ? branches[0] : undefined,
    }),
  );
  const writing = writeCommits(
    folder,
    parts.map(({ outputs, removed, marker }, index) => ({
      parents: [base.commit],
      message: commitMessage(planned[index] as Proposal, marker),
      files: outputs,
      removed,
    })),
  );
  const [written, open] = await Promise.all([writing, listProposals(steering)]);
  const waiting = new Map(open.map(({ branch, commit }) => [branch, commit]));
  const tips = branches.map((branch, index): [string, string] => [
    branch,
    waiting.get(branch) ?? written[index] ?? '',
  ]);
  const fresh = tips.filter(([branch]) => !waiting.has(branch));
  const deletions = fresh.map(([branch]): [string] => [branch]);

  await changeState(folder, ({ opened }) => {
    for (const [index, [branch, commit]] of tips.entries())
      opened[branch] = { ...opened[branch], commit, marker: parts[index]?.marker, cleansUp };
  });
  let isPushed = false;
  try {
    for (const { keys = [], marker } of parts)
      if (marker && keys.length > 0) await holdKeys(keys, { steering: folder, marker });
    if (remote && fresh.length > 0) {
      await pushBranches(steering, { folder, remote }, fresh);
      isPushed = true;
    }
    const [first] = planned as [Proposal];
    const pull = await (await GitHub.of(steering, remote))?.open({ ...first, base: base.branch });
    first.url = pull?.html_url;
    if (pull)
      await changeState(folder, ({ opened }) =>
        Object.assign(opened[first.branch] ?? {}, { url: first.url }),
      );
  } catch (error) {
    if (remote && isPushed) await pushBranches(steering, { folder, remote }, deletions);
    await forgetProposals(steering, deletions.flat());
    throw error;
  }
  await setBranches(folder, tips);
  return planned;
}

/** For a change that fits in one PR. */
export function propose(
  steering: Steering,
  { name, ...part }: Part & { name: string },
): Promise<Proposal> {
  return changingSteering(steering, async () => {
    const published = await refresh(steering);
    const base = await ensureBase(steering);
    const added = part.outputs.find(({ path }) => !published?.paths.has(path));
    const marker = (added ?? part.outputs[0])?.path;
    const parts = [{ ...part, marker, since: added ? undefined : base.commit }];
    return (await openParts(steering, base, { name, parts }))[0] as Proposal;
  });
}
