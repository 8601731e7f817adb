// How each repository's default branch stands against what was imported from it.
import { type Published, readPublished } from '../config/steering/published.ts';
import { problemOf } from '../core/failure.ts';
import type { LinkedRepository } from '../protocol/import.ts';
import { idOfLocation } from '../workspace/git/repository-id.ts';
import { isLinked } from './links.ts';
import { historyOf, stateOf } from './manifest.ts';
import { knownSources } from './scan.ts';
import { findFiles, fixtureFolderOf, hashOf } from './sources/find.ts';
import { openTree } from './sources/tree.ts';
import type { Steering } from './steering.ts';

async function describe(
  steering: Steering,
  published: Published | undefined,
  location: string,
): Promise<LinkedRepository> {
  const tree = await openTree({ location }, steering);
  const { files } = historyOf(published, tree.ids);
  const found = (await findFiles(tree)).filter(
    (each) =>
      files.has(each.entry.path) ||
      (!each.target && each.role !== 'personal' && !fixtureFolderOf(each)),
  );
  const states = found.map((each) => ({
    path: each.entry.path,
    hash: hashOf(each),
    entry: files.get(each.entry.path),
  }));
  return {
    id: tree.ids[0] ?? '',
    location,
    isLinked: isLinked(published, tree),
    changed: states
      .filter(({ hash, entry }) => /new|changed/.test(stateOf(hash, entry)))
      .map(({ path }) => path),
    canCleanUp:
      Boolean(steering.location.remote && tree.branch) &&
      states.some(({ hash, entry }) => entry?.removal && entry.hash === hash),
  };
}

export async function listRepositories(
  steering: Steering,
  folders: string[],
): Promise<LinkedRepository[]> {
  const published = await readPublished(steering.location);
  const rows = await Promise.all(
    (await knownSources(steering, folders)).map(({ location }) =>
      describe(steering, published, location).catch((error) => ({
        id: idOfLocation(location),
        location,
        isLinked: !folders.includes(location),
        changed: [],
        canCleanUp: false,
        problem: problemOf(error).message,
      })),
    ),
  );
  return rows.filter((row, index) => rows.findIndex(({ id }) => id === row.id) === index);
}
