// Keeps a new import from colliding with the steering PRs that wait for a merge.
import { posix } from 'node:path';
import { publishedRef } from '../config/steering/published-ref.ts';
import { Failure } from '../core/failure.ts';
import { changesIn } from '../workspace/git/changes.ts';
import { HOME, manifestFolder } from './manifest.ts';
import { listProposals } from './proposals.ts';
import type { Steering } from './steering.ts';
import type { Survey } from './survey.ts';

export interface Waiting {
  /** The branches that import from one of the same repositories. */
  earlier: string[];
  /** The lineages that the other PRs will take. */
  lineages: string[];
}

function lineageAt(path: string): string[] {
  if (!/^steering\/.+\.md$/.test(path)) return [];
  return [/^steering\/skills\/([^/]+)\//.exec(path)?.[1] ?? posix.basename(path, '.md')];
}

export async function waitingBeside(steering: Steering, surveys: Survey[]): Promise<Waiting> {
  const { folder } = steering.location;
  const waiting: Waiting = { earlier: [], lineages: [] };
  const own = surveys.flatMap(({ tree }) => (tree.ids.length > 0 ? tree.ids : HOME));
  for (const { branch, commit } of await listProposals(steering)) {
    const changes = await changesIn(folder, `${publishedRef(folder)?.commit}...${commit}`);
    const paths = changes.map(({ path }) => path);
    const shared = own.find((id) => paths.some((path) => path.startsWith(manifestFolder(id))));
    if (!shared) waiting.lineages.push(...paths.flatMap(lineageAt));
    // Everyone has a home folder, so two imports from one need not be of the same files.
    else if (shared !== HOME) waiting.earlier.push(branch);
  }
  return waiting;
}

/** An import is compared only with what has merged, so a second one would repeat the first. */
export function refuseSecondImport({ earlier }: Waiting, branches: string[]): void {
  const other = earlier.find((branch) => !branches.includes(branch));
  if (!other) return;
  throw new Failure({
    code: 'conflict',
    message: `An earlier import from this repository waits on ${other}.`,
    hint: 'Merge or close it, then import again.',
  });
}
