// Keeps the clone of a remote steering repository current, and reads from it.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { problemOf } from '../../core/failure.ts';
import type { Environment } from '../../core/paths.ts';
import { gitFoldersOf } from '../../workspace/git/folders.ts';
import { repositoryIdsOf } from '../../workspace/git/repository-id.ts';
import { within } from '../../workspace/waiting.ts';
import type { SteeringLocation } from './location.ts';
import type { Opening } from './open.ts';
import { publishedRef, readSteering, type Steering } from './published.ts';

const FRESH_MS = 5 * 60_000;
const OUTDATED_MS = 24 * 60 * 60_000;
const PATIENCE_MS = 3000;

async function refresh(folder: string, env: Environment, { isBrief }: Opening): Promise<void> {
  const own = gitFoldersOf(folder)?.own ?? folder;
  // Git empties the first when a fetch starts, and fills it at the end. A new clone has none.
  const last =
    statSync(join(own, 'FETCH_HEAD'), { throwIfNoEntry: false }) ?? statSync(join(own, 'HEAD'));
  const age = Date.now() - last.mtimeMs;
  if (age < FRESH_MS) return;
  const { fetchInBackground } = await import('../../workspace/git/background-fetch.ts');
  const fetching = fetchInBackground(folder, env);
  // Commands that always end before their fetch does would otherwise never see a change.
  if (!isBrief && last.size > 0 && age < OUTDATED_MS) return;
  await within(PATIENCE_MS, fetching, undefined);
}

export async function currentSteering(
  location: SteeringLocation,
  project: string | undefined,
  env: Environment,
  opening: Opening,
): Promise<Steering | undefined> {
  const { folder, remote } = location;
  try {
    if (remote && !opening.isOffline) {
      if (publishedRef(folder)) await refresh(folder, env, opening);
      else
        await (await import('../../workspace/git/steering-clone.ts')).fetchSteering(location, env);
    }
    const steering = await readSteering(folder, project ? repositoryIdsOf(project) : ['']);
    if (!steering && remote)
      opening.notices?.push(`The origin of ${folder} has no default branch, so nothing steers.`);
    return steering;
  } catch (error) {
    // It stops a run, but not the commands with which the setting is mended.
    const { message, hint } = problemOf(error);
    const problem = {
      code: 'settings',
      message: `The steering repository can’t be read, so its policies can’t be enforced. ${message}`,
      hint,
    };
    const nothing = { commit: '', ids: [], texts: new Map(), records: [], budget: null, links: [] };
    return { ...nothing, folder, problems: [problem] };
  }
}
