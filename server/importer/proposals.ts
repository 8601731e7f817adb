// Steering PRs: branches of the steering repository that wait for a merge.
import { publishedRef, readPublished } from '../config/steering/published.ts';
import { Failure } from '../core/failure.ts';
import type { Proposal, ProposedFile } from '../protocol/steering.ts';
import { decodeText } from '../workspace/encoding.ts';
import { changesIn } from '../workspace/git/changes.ts';
import { git } from '../workspace/git/git.ts';
import { readBlobs } from '../workspace/git/tree.ts';
import { dropKeys } from '../workspace/key-vault.ts';
import { setBranches } from './git/commits.ts';
import { GitHub } from './git/github.ts';
import { changingSteering, pushBranches } from './git/repository.ts';
import { changeState, readState } from './git/state.ts';
import type { Steering } from './steering.ts';

export const BRANCH_PREFIX = 'oxagen/steering/';
const TRAILERS = /(?:^|\n+)((?:Oxagen-\w+: .*\n?)+)$/;

export interface OpenProposal extends Proposal {
  commit: string;
}

/** A PR's text and order are in its commit, so that every clone knows them. */
export function commitMessage(
  { title, body, after }: Omit<Proposal, 'branch'>,
  marker?: string,
): string {
  const trailers = [after && `Oxagen-After: ${after}\n`, marker && `Oxagen-Marker: ${marker}\n`];
  return `${title}\n\n${body.trim()}\n\n${trailers.filter(Boolean).join('')}`;
}

/**
 * After a squash or a rebase, git no longer knows that a branch was merged, but its marker has
 * arrived. Another PR may add the same path, so the content must have been the same too.
 */
export async function hasArrived(
  { location }: Steering,
  commit: string,
  marker = '',
): Promise<boolean> {
  if (!marker || !(await readPublished(location))?.paths.has(marker)) return false;
  const cwd = location.folder;
  const since = `${commit}..${publishedRef(cwd)?.commit}`;
  const args = ['log', '-1', '--format=%H', `--find-object=${commit}:${marker}`, since];
  // Git refuses when a reviewer has taken the marker off the branch.
  const found = await git([...args, '--', marker], { cwd, accepts: (status) => status === 128 });
  return found.length > 0;
}

/** Oldest first, and the parts of a split import in order. */
export async function listProposals(steering: Steering): Promise<OpenProposal[]> {
  const { folder, remote } = steering.location;
  const base = publishedRef(folder);
  if (!base) return [];
  const root = remote ? 'refs/remotes/origin/' : 'refs/heads/';
  const args = [
    'for-each-ref',
    `--no-merged=${base.commit}`,
    '--sort=version:refname',
    '--sort=committerdate',
    '--format=%(refname)%00%(objectname)%00%(subject)%00%(body)%00',
    root + BRANCH_PREFIX,
  ];
  const rows = (await git(args, { cwd: folder })).toString().split('\0\n').slice(0, -1);
  const { opened } = readState(folder);
  const proposals: OpenProposal[] = [];
  for (const row of rows) {
    const [ref = '', commit = '', title = '', text = ''] = row.split('\0');
    const branch = ref.slice(root.length);
    const trailer = (name: string): string | undefined =>
      new RegExp(`^Oxagen-${name}: (.*)`, 'm').exec(TRAILERS.exec(text)?.[1] ?? '')?.[1];
    if (await hasArrived(steering, commit, trailer('Marker'))) continue;
    const body = text.replace(TRAILERS, '').trim();
    proposals.push({
      branch,
      commit,
      title,
      body,
      url: opened[branch]?.url,
      after: trailer('After'),
    });
  }
  const open = new Set(proposals.map(({ branch }) => branch));
  return proposals.map(({ after, ...rest }) =>
    after && open.has(after) ? { ...rest, after } : rest,
  );
}

export function proposalNamed(proposals: OpenProposal[], branch: string): OpenProposal {
  const found = proposals.find((proposal) => proposal.branch === branch);
  if (found) return found;
  const hint = 'It may be merged or closed already. oxagen steering list shows those that wait.';
  throw new Failure({ code: 'usage', message: `No steering PR waits on ${branch}.`, hint });
}

export async function proposedFiles(steering: Steering, branch: string): Promise<ProposedFile[]> {
  const { folder } = steering.location;
  const { commit } = proposalNamed(await listProposals(steering), branch);
  const changes = await changesIn(folder, `${publishedRef(folder)?.commit}...${commit}`);
  const ids = changes.flatMap(({ before, after }) => [before?.id ?? [], after?.id ?? []].flat());
  const texts = await Promise.all((await readBlobs(folder, ids)).map(decodeText));
  const textOf = new Map(ids.map((id, index) => [id, texts[index]?.text]));
  return changes.map(({ path, before, after }) => ({
    path,
    before: before && textOf.get(before.id),
    after: after && textOf.get(after.id),
  }));
}

/** Forgets PRs that will never merge, and their pending keys. */
export async function forgetProposals(
  { location: { folder } }: Steering,
  branches: string[],
): Promise<void> {
  const { opened } = readState(folder);
  for (const marker of branches.flatMap((branch) => opened[branch]?.marker ?? []))
    await dropKeys({ steering: folder, marker });
  await changeState(folder, (state) => {
    for (const branch of branches) delete state.opened[branch];
  });
}

/** The later parts of a split import go with the first. */
export function closeProposal(steering: Steering, branch: string): Promise<void> {
  const { folder, remote } = steering.location;
  return changingSteering(steering, async () => {
    const all = await listProposals(steering);
    const closed = [proposalNamed(all, branch), ...all.filter(({ after }) => after === branch)];
    const deletions = closed.map((proposal): [string] => [proposal.branch]);
    const github = await GitHub.of(steering, remote);
    const pull = await github?.find(branch);
    if (pull?.state === 'open') await github?.close(pull);
    if (remote) await pushBranches(steering, { folder, remote }, deletions);
    await setBranches(folder, deletions);
    await forgetProposals(steering, deletions.flat());
  });
}
