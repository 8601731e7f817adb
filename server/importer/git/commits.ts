// Writes commits with no checkout and no index, and moves no branch.
import { git } from '../../workspace/git/git.ts';
import { EXECUTABLE_MODE, type TreeEntry } from '../../workspace/git/tree.ts';
import type { Output } from '../conversion.ts';

export interface NewCommit {
  /** Ids, or `:n` for the nth commit of the same call, from 1. The first gives the tree. */
  parents: string[];
  message: string;
  /** New content, or blobs that the repository has. */
  files: (Output | TreeEntry)[];
  removed?: string[];
}

/** The stream needs a ref to commit to. It is emptied before the end, so it is never written. */
const SCRATCH_REF = 'refs/oxagen/scratch';

async function identityIn(cwd: string): Promise<string> {
  const listing = await git(['config', '--get-regexp', '^user\\.(name|email)$'], {
    cwd,
    accepts: (status) => status === 1,
  });
  const last = (key: string): string | undefined =>
    [...listing.toString().matchAll(new RegExp(`^user\\.${key} ([^<>\\n]+)$`, 'gm'))].at(-1)?.[1];
  return `${last('name') ?? 'Oxagen'} <${last('email') ?? 'oxagen@localhost'}>`;
}

const quoted = (path: string): string =>
  `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/** Resolves with their ids. */
export async function writeCommits(cwd: string, commits: NewCommit[]): Promise<string[]> {
  const committer = `committer ${await identityIn(cwd)} ${Math.floor(Date.now() / 1000)} +0000\n`;
  const pieces: Buffer[] = [];
  let text = '';
  function addData(content: string | Buffer): void {
    const bytes = Buffer.from(content);
    pieces.push(Buffer.from(`${text}data ${bytes.length}\n`), bytes);
    text = '\n';
  }
  for (const [index, { parents, message, files, removed = [] }] of commits.entries()) {
    text += `commit ${SCRATCH_REF}\nmark :${index + 1}\n${committer}`;
    addData(message);
    text += parents.map((parent, order) => `${order ? 'merge' : 'from'} ${parent}\n`).join('');
    for (const path of removed) text += `D ${quoted(path)}\n`;
    for (const file of files) {
      if ('id' in file) text += `M ${file.mode} ${file.id} ${quoted(file.path)}\n`;
      else {
        text += `M ${file.isExecutable ? EXECUTABLE_MODE : 644} inline ${quoted(file.path)}\n`;
        addData(file.content);
      }
    }
    text += `\nget-mark :${index + 1}\nreset ${SCRATCH_REF}\n\n`;
  }
  const input = Buffer.concat([...pieces, Buffer.from(`${text}done\n`)]);
  const args = ['-c', 'pack.compression=1', 'fast-import', '--quiet', '--done', '--depth=0'];
  // Without the padding, glibc asks the kernel for zlib's memory anew for each file.
  const env = { MALLOC_TOP_PAD_: String(4 * 1024 * 1024) };
  return (await git(args, { cwd, input, env })).toString().trim().split('\n');
}

/** All or none. A branch with no commit is deleted. */
export async function setBranches(cwd: string, branches: [string, string?][]): Promise<void> {
  const orders = branches.map(([branch, commit]) =>
    commit ? `update refs/heads/${branch} ${commit}\n` : `delete refs/heads/${branch}\n`,
  );
  await git(['update-ref', '--stdin'], { cwd, input: `start\n${orders.join('')}commit\n` });
}
