// Which commit of a steering repository is in force.

import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type GitFolders, gitFoldersOf } from '../../workspace/git/folders.ts';
import { originIn } from '../../workspace/git/repository-id.ts';
import { gitProgram } from '../../workspace/processes/system-programs.ts';

export interface PublishedRef {
  /** In full, such as `refs/remotes/origin/main`. */
  ref: string;
  branch: string;
  commit: string;
}

/** A commit, or `ref: ` and the name that a symbolic ref points to. */
type ReadRef = (name: string) => string | undefined;

const textOf = (file: string): string | undefined =>
  statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8') : undefined;

/** Starting git would delay every turn, so it is asked only about refs in its binary format. */
function refReader({ top, own, common }: GitFolders): ReadRef {
  if (!existsSync(join(common, 'reftable'))) {
    return (name) =>
      textOf(join(name === 'HEAD' ? own : common, name))?.trim() ??
      textOf(join(common, 'packed-refs'))
        ?.split('\n')
        .find((line) => line.endsWith(` ${name}`))
        ?.split(' ')[0];
  }
  const format =
    '--format=%(refname) %(if)%(symref)%(then)ref: %(symref)%(else)%(objectname)%(end)';
  const args = [`--git-dir=${own}`, 'for-each-ref', '--include-root-refs', format];
  const lines = execFileSync(gitProgram(), args, { cwd: top, windowsHide: true })
    .toString()
    .split('\n');
  return (name) => lines.find((line) => line.startsWith(`${name} `))?.slice(name.length + 1);
}

/** The default branch as the remote has it, or with no remote the local one. */
export function publishedRef(folder: string, orUnpushed = false): PublishedRef | undefined {
  const git = existsSync(join(folder, '.git')) ? gitFoldersOf(folder) : undefined;
  if (!git) return undefined;
  const read = refReader(git);
  const targetOf = (name: string): string | undefined => /^ref: (.+)/.exec(read(name) ?? '')?.[1];
  const hasRemote = originIn(git.common) !== undefined;
  const prefix = hasRemote ? 'refs/remotes/origin/' : 'refs/heads/';
  const usual = [`${prefix}main`, `${prefix}master`];
  const candidates = hasRemote
    ? [targetOf(`${prefix}HEAD`), ...usual]
    : [...usual, targetOf('HEAD')];
  const unpushed = orUnpushed ? ['refs/heads/main', 'refs/heads/master'] : [];
  for (const ref of [...candidates.filter((each) => each?.startsWith(prefix)), ...unpushed]) {
    const branch = ref?.replace(/^refs\/(heads|remotes\/origin)\//, '');
    if (!ref || !branch || branch.startsWith('oxagen/')) continue;
    const commit = read(ref) ?? '';
    if (/^[\da-f]{40,64}$/.test(commit)) return { ref, branch, commit };
  }
  return undefined;
}
