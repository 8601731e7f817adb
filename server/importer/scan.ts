import { existsSync } from 'node:fs';
import { DEFAULT_BUDGET } from '../config/steering/limits.ts';
import { type Published, readPublished } from '../config/steering/published.ts';
import { loadOf } from '../config/steering/record-fields.ts';
import type { ImportSource, Scan } from '../protocol/import.ts';
import { tokensOf } from '../protocol/steering.ts';
import { idOfLocation, isNetworkUrl, repositoryIdsOf } from '../workspace/git/repository-id.ts';
import { refresh, type Steering } from './steering.ts';
import { survey } from './survey.ts';

/** The workspace's folders, then the linked repositories that aren't among them. */
export async function knownSources(
  steering: Steering,
  folders: string[],
): Promise<{ location: string }[]> {
  const open = new Set(folders.flatMap(repositoryIdsOf));
  const links = (await readPublished(steering.location))?.links ?? [];
  // A teammate may have linked a folder of their own machine.
  const isReachable = (url: string): boolean => isNetworkUrl(url) || existsSync(url);
  const others = links.filter((url) => !open.has(idOfLocation(url)) && isReachable(url));
  return [...folders, ...others].map((location) => ({ location }));
}

/** Of the repository that has the most already. */
function alwaysOnTokens(published: Published | undefined, repositories: string[][]): number {
  const always = (published?.records ?? []).filter(
    ({ fields }) =>
      fields.status === 'active' && fields.kind !== 'skill' && loadOf(fields) === 'always',
  );
  const totals = repositories.map((ids) =>
    always
      .filter(
        ({ fields: { scope, repos } }) =>
          scope !== 'repository' || repos?.some((id) => ids.includes(id)),
      )
      .reduce((total, { body }) => total + tokensOf(body), 0),
  );
  return Math.max(0, ...totals);
}

export async function scan(steering: Steering, sources: ImportSource[]): Promise<Scan> {
  const published = await refresh(steering);
  const surveys = await survey(steering, published, sources);
  const used = alwaysOnTokens(
    published,
    surveys.map(({ tree }) => tree.ids),
  );
  return {
    repositories: surveys.map(({ source, tree, isLinked, files }) => ({
      source,
      id: tree.ids[0],
      name: tree.name,
      branch: tree.branch?.name,
      isLinked,
      files: files.map(({ scanned }) => scanned),
    })),
    alwaysOn: { used, budget: published ? published.budget : DEFAULT_BUDGET },
    offersCleanup: steering.location.remote !== undefined,
  };
}
