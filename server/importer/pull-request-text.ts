// What the steering PR and the cleanup PR say.

import { codeSpan } from '../core/markdown.ts';
import { count, firstFew, oneLine } from '../core/text.ts';
import type { Cleanup } from '../protocol/steering.ts';
import type { FilePlan } from './plan.ts';

export const CLEANUP_TITLE = 'Remove agent configuration imported into the steering repository';
const MOST_ROWS = 300;

/** As code, a file's text can mention no one and start no markup. */
const code = (text: string): string => codeSpan(oneLine(text, 120));

/** Our own sentences quote names from files too. */
const sentence = (text: string): string => oneLine(text).replace(/[@<[`]/g, '\\$&\u200B');

function section(title: string, rows: string[]): string {
  const shown = firstFew(rows, MOST_ROWS).map((row) => `- ${row}\n`);
  return rows.length > 0 ? `## ${title}\n\n${shown.join('')}\n` : '';
}

export function importText(plans: FilePlan[], links: string[], manifests: string[]): string {
  const taken = plans.filter(({ chosen }) => chosen.length > 0);
  const imported = taken.map(({ path, chosen }) => {
    const types = Map.groupBy(chosen, ({ type }) => type);
    const counts = [...types].map(([type, { length }]) =>
      count(length, type, type === 'policy' ? 'policies' : undefined),
    );
    return `${code(path)}: ${counts.join(', ')}`;
  });
  const notImported = plans.flatMap(({ path, entry }) =>
    (entry.leftOut ?? []).map(
      ({ line, text, reason }) => `${code(`${path}:${line}`)} ${code(text)}: ${sentence(reason)}`,
    ),
  );
  const servers = taken.flatMap(({ chosen }) =>
    chosen
      .filter(({ type, detail }) => type === 'server' && detail)
      .map(({ label, detail = '' }) => `${code(label)}: ${sentence(detail)}`),
  );
  return [
    'Nothing here steers an agent until this is merged.\n\n',
    section('Linked', links.map(code)),
    section('Imported', imported),
    section(
      'Replaced',
      plans.flatMap(({ archived }) => archived.map(code)),
    ),
    section('Servers', servers),
    section('Not imported', notImported),
    section('The whole account', manifests.map(code)),
  ].join('');
}

export function cleanupText({ removed, kept }: Pick<Cleanup, 'removed' | 'kept'>): string {
  const paths = (isWhole: boolean): string[] =>
    removed.filter((file) => file.isWhole === isWhole).map(({ path }) => code(path));
  return [
    'This text is now in the steering repository.\n\n',
    '## What you lose\n\n',
    'Agents that Oxagen does not wrap stop reading the removed text. Give each one ',
    '`oxagen steering show --harness NAME` as its start hook to get the always-on records. ',
    'Frontmatter that the steering PR lists as not imported goes with its file. ',
    'Settings files and MCP configs stay, because other tools read them.\n\n',
    section('Deleted', paths(true)),
    section('Imported statements removed', paths(false)),
    section(
      'Left for review',
      kept.map(({ path, reason }) => `${code(path)}: ${reason}`),
    ),
  ]
    .join('')
    .trim();
}
