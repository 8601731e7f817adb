// Whether an import is worth offering. This reads no file's text, and nothing from the network.
import type { Harness } from '../config/steering/harness-files.ts';
import { readPublished } from '../config/steering/published.ts';
import { idOfLocation, repositoryIdsOf } from '../workspace/git/repository-id.ts';
import { type Found, findFiles, fixtureFolderOf } from './sources/find.ts';
import { openTree } from './sources/tree.ts';
import type { Steering } from './steering.ts';

const READ_IN_PLACE: Harness[] = ['claude-code', 'neoism', 'oculus'];

function needsImport(file: Found): boolean {
  const { harness, role, name, target } = file;
  if (READ_IN_PLACE.includes(harness) || name === 'AGENTS.md') return false;
  return role !== 'hooks' && target === undefined && !fixtureFolderOf(file);
}

/** The files that a run doesn't read where they are, in those folders that aren't linked. */
export async function importOnlyFiles(steering: Steering, folders: string[]): Promise<string[]> {
  const published = await readPublished(steering.location);
  const linked = new Set(published?.links.map(idOfLocation));
  const paths: string[] = [];
  for (const location of folders) {
    if (repositoryIdsOf(location).some((id) => linked.has(id))) continue;
    const found = await findFiles(await openTree({ location }, steering));
    for (const file of found) if (needsImport(file)) paths.push(file.entry.path);
  }
  return paths;
}
