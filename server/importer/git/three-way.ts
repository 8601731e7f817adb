// Merges branches a file at a time, which needs no checkout. A record is one file.
import { WORKSPACE_FILE } from '../../config/steering/layout.ts';
import { Failure } from '../../core/failure.ts';
import { changesIn } from '../../workspace/git/changes.ts';
import { listTree, readBlobs } from '../../workspace/git/tree.ts';
import { linksIn, withLinks } from '../links.ts';
import type { OpenProposal } from '../proposals.ts';
import { blobIdOf } from '../sources/on-disk.ts';
import { type NewCommit, writeCommits } from './commits.ts';

/** Resolves with the last of one merge commit for each. No branch moves. */
export async function writeMerges(
  cwd: string,
  base: string,
  proposals: OpenProposal[],
): Promise<string> {
  const ids = new Map((await listTree(cwd, base)).map(({ path, id }) => [path, id]));
  const textOf = async (id = ''): Promise<string> => String((await readBlobs(cwd, [id]))[0]);
  let workspace: string | undefined;
  const commits: NewCommit[] = [];
  for (const { branch, title, commit } of proposals) {
    const parents = [commits.length > 0 ? `:${commits.length}` : base, commit];
    const merge = { parents, message: `Merge ${branch}\n\n${title}\n`, files: [], removed: [] };
    const { files, removed }: Required<NewCommit> = merge;
    for (const { path, before, after } of await changesIn(cwd, `${base}...${commit}`)) {
      const ours = ids.get(path);
      if (ours === after?.id) continue;
      if (ours === before?.id) {
        if (after) files.push(after);
        else removed.push(path);
        ids.set(path, after?.id as string);
      } else if (path === WORKSPACE_FILE && ours && after) {
        // Two imports that each link a repository both add to the end.
        workspace = withLinks(workspace ?? (await textOf(ours)), linksIn(await textOf(after.id)));
        files.push({ path, content: workspace });
        ids.set(path, blobIdOf(Buffer.from(workspace)));
      } else {
        throw new Failure({
          code: 'conflict',
          message: `${path} was changed both on ${branch} and since that was opened.`,
          hint: 'Close this steering PR and import again, or merge it with git.',
        });
      }
    }
    commits.push(merge);
  }
  return (await writeCommits(cwd, commits)).at(-1) ?? base;
}
