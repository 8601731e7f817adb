// Opens what is to be scanned: a default branch, a plain folder, or part of the home folder.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { steeringHome } from '../../config/steering/location.ts';
import { Failure } from '../../core/failure.ts';
import type { ImportSource } from '../../protocol/import.ts';
import { gitFoldersOf } from '../../workspace/git/folders.ts';
import { withoutPassword } from '../../workspace/git/remote.ts';
import {
  idOfLocation,
  isNetworkUrl,
  originIn,
  repositoryIdsOf,
} from '../../workspace/git/repository-id.ts';
import { fetchSteering } from '../../workspace/git/steering-clone.ts';
import { listTree, readBlobs, type TreeEntry } from '../../workspace/git/tree.ts';
import { digestOf } from '../../workspace/places.ts';
import { realPath } from '../../workspace/real-path.ts';
import { gitEnvironment } from '../git/sign-in.ts';
import type { Steering } from '../steering.ts';
import { type DefaultBranch, defaultBranchOf } from './default-branch.ts';
import { filesOnDisk, readOnDisk } from './on-disk.ts';

const HOME_PATHS: Record<string, string[]> = {
  'claude-code': ['.claude/CLAUDE.md', '.claude/skills', '.claude/commands', '.claude/agents'],
  codex: ['.codex/AGENTS.md', '.agents/skills', '.codex/skills', '.codex/prompts', '.codex/agents'],
  cursor: ['.cursor/skills', '.cursor/commands', '.cursor/agents'],
};
const PERSONAL_FILE = 'CLAUDE.local.md';

export interface SourceTree {
  name: string;
  /** The best first. Empty for the home folder. */
  ids: string[];
  /** What `workspace.toml` links. */
  url?: string;
  /** The repository or folder on this machine. */
  folder: string;
  origin?: string;
  branch?: DefaultBranch;
  entries: TreeEntry[];
  read(entries: TreeEntry[]): Promise<Buffer[]>;
}

const diskReader =
  (root: string): SourceTree['read'] =>
  async (entries) =>
    entries.map((entry) => readOnDisk(root, entry));

function homeTree(harness: string): SourceTree {
  const paths = Object.hasOwn(HOME_PATHS, harness) ? HOME_PATHS[harness] : undefined;
  if (!paths) {
    const hint = `Use one of: ${Object.keys(HOME_PATHS).join(', ')}.`;
    throw new Failure({ code: 'usage', message: `"${harness}" has no files to import.`, hint });
  }
  const folder = homedir();
  const entries = filesOnDisk(folder, paths, true);
  return { name: 'home', ids: [], folder, entries, read: diskReader(folder) };
}

async function filesOf(
  folder: string,
  branch: DefaultBranch | undefined,
): Promise<Pick<SourceTree, 'entries' | 'read'>> {
  if (!branch) return { entries: filesOnDisk(folder, ['']), read: diskReader(folder) };
  const committed = await listTree(folder, branch.commit);
  // A personal file is meant to be ignored by git.
  const isCommitted = committed.some(({ path }) => path === PERSONAL_FILE);
  const personal = isCommitted ? [] : filesOnDisk(folder, [PERSONAL_FILE]);
  return {
    entries: [...committed, ...personal],
    async read(entries) {
      const ids = entries.filter((entry) => !personal.includes(entry)).map(({ id }) => id);
      const blobs = (await readBlobs(folder, ids)).values();
      return entries.map((entry) =>
        personal.includes(entry) ? readOnDisk(folder, entry) : (blobs.next().value as Buffer),
      );
    },
  };
}

async function mirrorTree(remote: string, steering: Steering): Promise<SourceTree> {
  const id = idOfLocation(remote);
  const folder = join(steeringHome(), 'mirrors', digestOf(remote).slice(0, 16));
  const env = await gitEnvironment(steering, remote);
  await fetchSteering({ folder, remote }, env, ['--no-checkout', '--no-tags']);
  const branch = await defaultBranchOf(folder);
  return {
    name: basename(id),
    ids: [id],
    url: withoutPassword(remote),
    folder,
    origin: remote,
    branch,
    ...(await filesOf(folder, branch)),
  };
}

export async function openTree(source: ImportSource, steering: Steering): Promise<SourceTree> {
  if ('harness' in source) return homeTree(source.harness);
  const { location } = source;
  const isBare = existsSync(join(location, 'HEAD')) && existsSync(join(location, 'objects'));
  if (isNetworkUrl(location) || location.startsWith('file://') || isBare)
    return mirrorTree(location, steering);
  if (!existsSync(location)) {
    const hint = 'Give a folder on this machine, or a git URL.';
    throw new Failure({ code: 'usage', message: `${location} doesn't exist.`, hint });
  }
  const real = await realPath(location);
  const folders = gitFoldersOf(real);
  const folder = folders?.top ?? real;
  const origin = folders && originIn(folders.common);
  const branch = folders && (await defaultBranchOf(folder));
  const ids = repositoryIdsOf(folder);
  return {
    name: basename(ids[0]),
    ids,
    url: origin ? withoutPassword(origin) : folder,
    folder,
    origin,
    branch,
    ...(await filesOf(folder, branch)),
  };
}
