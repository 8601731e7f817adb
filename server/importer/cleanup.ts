// The cleanup PR: a branch of the code repository without what steering now holds.
import { type Published, readPublished } from '../config/steering/published.ts';
import { Failure } from '../core/failure.ts';
import type { Cleanup } from '../protocol/steering.ts';
import { listRefs, listTree, readBlobs } from '../workspace/git/tree.ts';
import { digestOf } from '../workspace/places.ts';
import type { Output } from './conversion.ts';
import { setBranches, writeCommits } from './git/commits.ts';
import { GitHub } from './git/github.ts';
import { pushBranches } from './git/repository.ts';
import { type FileEntry, historyOf } from './manifest.ts';
import { CLEANUP_TITLE, cleanupText } from './pull-request-text.ts';
import { withoutLines } from './removal.ts';
import { type Found, findFiles, hashOf } from './sources/find.ts';
import { openTree, type SourceTree } from './sources/tree.ts';
import type { Steering } from './steering.ts';

interface Edits extends Pick<Cleanup, 'removed' | 'kept'> {
  rewritten: Output[];
}

function whyKept(
  found: Found,
  entry: FileEntry,
  published: Published | undefined,
  unshared: Map<string, string>,
): string | undefined {
  if (hashOf(found) !== entry.hash) return 'It changed after the import.';
  const isWhole = entry.records?.every((path) => published?.paths.has(path));
  if (!isWhole) return 'A record made from it is no longer in the steering repository.';
  return entry.records?.map((path) => unshared.get(path)).find(Boolean);
}

/** By path, with the reason. What was imported before there was a remote names only the folder. */
function unsharedRecords(
  published: Published | undefined,
  [id = '']: string[],
): Map<string, string> {
  return new Map(
    (published?.records ?? [])
      .filter(({ fields }) => fields.scope === 'repository' && !fields.repos?.includes(id))
      .map(({ path }) => [path, `Other clones would not receive ${path}: add ${id} to its repos.`]),
  );
}

async function editsOf(tree: SourceTree, published: Published | undefined): Promise<Edits> {
  const history = historyOf(published, tree.ids);
  const edits: Edits = { removed: [], kept: [], rewritten: [] };
  const unshared = unsharedRecords(published, tree.ids);
  const all = await findFiles(tree);
  for (const found of all) {
    const { path, id } = found.entry;
    const entry = history.files.get(path);
    if (!entry?.removal || id === entry.hashAfter) continue;
    const reason = whyKept(found, entry, published, unshared);
    if (reason) edits.kept.push({ path, reason });
    else if ('files' in entry.removal) {
      for (const each of [found.entry, ...found.companions])
        edits.removed.push({ path: each.path, isWhole: true });
    } else {
      const [bytes = Buffer.alloc(0)] = await tree.read([found.entry]);
      edits.rewritten.push({
        path,
        content: (await withoutLines(bytes, entry.removal.lines)) ?? bytes,
      });
      edits.removed.push({ path, isWhole: false });
    }
  }
  // A link goes with the last of what it pointed to.
  const deleted = new Set(edits.removed.filter(({ isWhole }) => isWhole).map(({ path }) => path));
  for (const { target, entry } of all) {
    const behind = target
      ? tree.entries.filter(({ path }) => `${path}/`.startsWith(`${target}/`))
      : [];
    if (behind.length > 0 && behind.every(({ path }) => deleted.has(path)))
      edits.removed.push({ path: entry.path, isWhole: true });
  }
  return edits;
}

function refusal(steering: Steering, { branch, name }: SourceTree): Failure | undefined {
  if (!branch) {
    const message = `${name} has no git branch to open a cleanup PR on.`;
    return new Failure({ code: 'usage', message, hint: 'Remove the imported files yourself.' });
  }
  if (steering.location.remote) return undefined;
  return new Failure({
    code: 'usage',
    message: 'The steering repository is only on this machine, so teammates would lose the text.',
    hint: `Give ${steering.location.folder} a remote called origin, and push it.`,
  });
}

export async function cleanUp(steering: Steering, location: string): Promise<Cleanup> {
  const opened = await openTree({ location }, steering);
  const { folder, origin, branch: base } = opened;
  const failure = refusal(steering, opened);
  if (failure || !base) throw failure;
  // Starting from what was pushed keeps the person's unpushed commits out of the PR.
  const start = base.pushed ?? base.commit;
  const tree: SourceTree = {
    ...opened,
    entries: await listTree(folder, start),
    read: (entries) =>
      readBlobs(
        folder,
        entries.map(({ id }) => id),
      ),
  };
  const { removed, kept, rewritten } = await editsOf(tree, await readPublished(steering.location));
  const outcome = { repository: tree.name, removed, kept, isPushed: false };
  if (removed.length === 0) return outcome;

  const name = digestOf(JSON.stringify([removed, rewritten])).slice(0, 8);
  const branch = `oxagen/cleanup-${name}`;
  const body = cleanupText(outcome);
  const [own, pushed] = [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`];
  const refs = await listRefs(folder, own, pushed);
  const [written] = await writeCommits(folder, [
    {
      parents: [start],
      message: `${CLEANUP_TITLE}\n\n${body}\n`,
      files: rewritten,
      removed: removed.filter(({ isWhole }) => isWhole).map(({ path }) => path),
    },
  ]);
  const commit = (refs.get(own) ?? refs.get(pushed))?.commit ?? written;
  // With nothing pushed yet, a push would publish the person's whole history.
  const remote = base.pushed && origin;
  if (remote && !refs.has(pushed))
    await pushBranches(steering, { folder, remote }, [[branch, commit]]);
  await setBranches(folder, [[branch, commit]]);
  const github = remote ? await GitHub.of(steering, remote) : undefined;
  const pull = await github?.open({ branch, base: base.name, title: CLEANUP_TITLE, body });
  return { ...outcome, branch, url: pull?.html_url, isPushed: Boolean(remote) };
}
