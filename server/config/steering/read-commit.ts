// Reads everything that steers out of one commit.
import { join } from 'node:path';
import type { Problem } from '../../protocol/problem.ts';
import { decodeText } from '../../workspace/encoding.ts';
import { git, recordsOf } from '../../workspace/git/git.ts';
import { LINK_MODE, listTree, readBlobs } from '../../workspace/git/tree.ts';
import { type Finding, positionFinder } from '../document.ts';
import { memberAt } from '../schema.ts';
import { GOVERNANCE_FILE, steeringFormatOf, WORKSPACE_FILE } from './layout.ts';
import { DEFAULT_BUDGET } from './limits.ts';
import type { Published } from './published.ts';
import { parseRecord } from './record.ts';
import { checkToml } from './toml-files.ts';

const isKeptAsText = (path: string): boolean =>
  /^(policy|tools|imports)\//.test(path) || path === WORKSPACE_FILE || path === GOVERNANCE_FILE;

/** When each file last changed on the branch itself, so a merge counts rather than its commits. */
async function changeTimes(cwd: string, commit: string): Promise<Map<string, number>> {
  const walk = ['log', '--first-parent', '-m', '--root', '--no-renames', '--no-show-signature'];
  const args = [...walk, '--name-only', '-z', '--format=%ct', commit, '--', 'steering/'];
  const times = new Map<string, number>();
  let time = 0;
  for (const field of recordsOf(await git(args, { cwd }))) {
    const path = field.trimStart();
    if (/^\d+$/.test(path)) time = Number(path) * 1000;
    else if (!times.has(path)) times.set(path, time);
  }
  return times;
}

function problemAt(path: string, line: number, message: string): Problem {
  return {
    code: 'settings',
    message: `${path}:${line}: ${message}`,
    hint: 'Fix it on the steering repository’s default branch. Steering is not used in part, so that none of it is dropped.',
    remedy: { kind: 'open-file', path, line },
  };
}

export async function readCommit(folder: string, commit: string): Promise<Published> {
  const [tree, times] = await Promise.all([listTree(folder, commit), changeTimes(folder, commit)]);
  const wanted = tree.filter(({ path }) => isKeptAsText(path) || steeringFormatOf(path));
  const blobs = await readBlobs(
    folder,
    wanted.map(({ id }) => id),
  );
  const published: Published = {
    commit,
    folder,
    paths: new Set(tree.map(({ path }) => path)),
    texts: new Map(),
    records: [],
    budget: DEFAULT_BUDGET,
    links: [],
    problems: [],
  };
  const { texts, records, problems } = published;
  function report(path: string, text: string, findings: Finding[]): boolean {
    const error = findings.find(({ severity }) => severity === 'error');
    if (!error) return false;
    const { line } = positionFinder(text)(error.range.start);
    problems.push(problemAt(join(folder, path), line, error.message));
    return true;
  }

  for (const [index, { path, mode }] of wanted.entries()) {
    const format = steeringFormatOf(path);
    const decoded = mode === LINK_MODE ? undefined : await decodeText(blobs[index] as Buffer);
    if (!decoded) {
      if (format) problems.push(problemAt(join(folder, path), 1, 'This is not a text file.'));
      continue;
    }
    const { text } = decoded;
    if (format === 'record') {
      const { record, findings } = parseRecord(path, text);
      if (record) records.push({ ...record, time: times.get(path) ?? 0 });
      else report(path, text, findings);
      continue;
    }
    texts.set(path, text);
    if (format !== 'workspace' && format !== 'governance') continue;
    const { value, findings } = await checkToml(format, text);
    // A key that is missing at the top has no place in the text, and holds back nothing.
    const placed = findings.filter(({ range }) => range.end > 0);
    if (report(path, text, placed)) continue;
    if (format === 'workspace') {
      const repositories = (memberAt(value, ['repositories']) ?? []) as { url: string }[];
      published.links = repositories.map(({ url }) => url);
    } else {
      const budget = memberAt(value, ['steering', 'always_on_tokens']) ?? DEFAULT_BUDGET;
      published.budget = typeof budget === 'number' ? budget : null;
    }
  }
  return published;
}
