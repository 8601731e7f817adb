import { git } from '../../workspace/git/git.ts';
import { listRefs } from '../../workspace/git/tree.ts';

export interface DefaultBranch {
  name: string;
  /** What this machine has of it: the local branch, unless that is only behind. */
  commit: string;
  /** What `origin` had at the last fetch. */
  pushed?: string;
}

const USUAL_NAMES = ['main', 'master', 'trunk', 'develop'];

export async function isAncestor(cwd: string, older: string, newer: string): Promise<boolean> {
  if (older === newer) return true;
  const ahead = await git(['rev-list', '--max-count=1', older, `^${newer}`], { cwd });
  return ahead.length === 0;
}

export async function checkedOutBranch(cwd: string): Promise<string | undefined> {
  const ref = await git(['symbolic-ref', '--quiet', 'HEAD'], { cwd, accepts: () => true });
  return /^refs\/heads\/(.+)/.exec(ref.toString())?.[1];
}

/** Undefined for a repository that has no commit on any branch. */
export async function defaultBranchOf(cwd: string): Promise<DefaultBranch | undefined> {
  const refs = await listRefs(cwd, 'refs/heads', 'refs/remotes/origin');
  const commitsOf = (name: string): (string | undefined)[] =>
    [`refs/heads/${name}`, `refs/remotes/origin/${name}`].map((ref) => refs.get(ref)?.commit);
  const name =
    refs.get('refs/remotes/origin/HEAD')?.target?.replace('refs/remotes/origin/', '') ??
    USUAL_NAMES.find((usual) => commitsOf(usual).some(Boolean)) ??
    (await checkedOutBranch(cwd));
  if (name === undefined) return undefined;
  const [local, pushed] = commitsOf(name);
  const isBehind = local && pushed && (await isAncestor(cwd, local, pushed));
  const commit = isBehind ? pushed : (local ?? pushed);
  return commit === undefined ? undefined : { name, commit, pushed };
}
