// A scan, and what came of it, as the terminal shows them.
import { count, oneLine } from '../../core/text.ts';
import type { ImportItem, Scan, ScannedFile } from '../../protocol/import.ts';
import { type Cleanup, type Progress, type Proposal, tokensOf } from '../../protocol/steering.ts';
import { printLines, printTable } from '../output.ts';

const brief = (text: string): string => oneLine(text, 100);

function itemLine({ selected, line, type, kind, force, load, label, reason }: ImportItem): string {
  const what = kind ? `${kind}, ${force}, ${load}` : type;
  return `  [${selected ? 'x' : ' '}] ${line}: ${label} (${what}) ${reason ?? ''}`.trimEnd();
}

function printDetail({ path, items, leftOut }: ScannedFile): void {
  const omitted = leftOut.map(
    ({ line, text, reason }) => `   -  ${line}: ${brief(text)}: ${reason}`,
  );
  printLines(['', path, ...items.map(itemLine), ...omitted]);
}

export function printScan({ repositories, alwaysOn }: Scan, isVerbose = false): void {
  const all = repositories.flatMap(({ files }) => files);
  for (const { name, id, branch, files } of repositories) {
    printLines([`${id ?? name} (${branch ?? 'files on disk'}): ${count(files.length, 'file')}`]);
    printTable(
      files.map(({ selected, path, becomes, items, reason }) => [
        selected ? '[x]' : '[ ]',
        path,
        becomes,
        count(items.filter((item) => item.selected).length, 'item'),
        reason ?? '',
      ]),
    );
  }
  if (isVerbose) for (const file of all) printDetail(file);
  const ticked = all.flatMap(({ selected, path, items }) =>
    selected ? items.filter((item) => item.selected).map((item) => ({ path, ...item })) : [],
  );
  const added = ticked
    .filter(({ type, load }) => type === 'record' && load === 'always')
    .reduce((total, { text }) => total + tokensOf(text), 0);
  const budget = alwaysOn.budget === null ? 'no budget' : `a budget of ${alwaysOn.budget}`;
  printLines([
    ...ticked.flatMap(({ path, line, conflictsWith, reason }) =>
      conflictsWith ? `Conflict at ${path}:${line}: ${reason}` : [],
    ),
    `Always-on text: ${added} tokens more than today's ${alwaysOn.used}, against ${budget}.`,
  ]);
}

export const proposalLine = ({ branch, title, url, after }: Proposal): string =>
  `${branch}: ${title}${url ? ` ${url}` : ''}${after ? ` (after ${after})` : ''}`;

export function cleanupLines({
  repository,
  branch,
  url,
  isPushed,
  removed,
  kept,
}: Cleanup): string[] {
  const where = url ?? `${branch}${isPushed ? ', which is pushed' : ''}`;
  return [
    branch
      ? `The cleanup of ${repository} changes ${count(removed.length, 'file')}: ${where}`
      : `${repository} has nothing to clean up.`,
    ...kept.map(({ path, reason }) => `${path} stays. ${reason}`),
  ];
}

export const progressLines = ({ merged, opened, cleanups, notices }: Progress): string[] => [
  ...merged.map((branch) => `Merged ${branch}.`),
  ...opened.map((proposal) => `Opened ${proposalLine(proposal)}`),
  ...cleanups.flatMap(cleanupLines),
  ...notices,
];
