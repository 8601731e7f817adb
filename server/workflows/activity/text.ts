// The activity report in words: sections that a terminal prints and the editor shows as Markdown.
import { oneLine } from '../../core/text.ts';
import { PROVIDERS } from '../../protocol/providers.ts';
import { formatDuration, formatUsd, NO_MESSAGE } from '../../protocol/replay-text.ts';
import type { Activity, SignIns } from './activity.ts';
import { daemonLines, graphLines } from './health-text.ts';

const LONGEST_PROMPT = 60;

export interface Section {
  title: string;
  /** The first row holds the headings. */
  table?: string[][];
  lines: string[];
}

const brief = (text: string): string => oneLine(text, LONGEST_PROMPT);

function localTime(time: number): string {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}

function runsSection({ runs, totalUsd }: Activity): Section {
  const title = 'Recent runs';
  if (runs.length === 0) return { title, lines: ['Nothing has run here yet.'] };
  const rows = runs.map(({ time, status, model, durationMs, costUsd, prompt }) => [
    localTime(time),
    status,
    model,
    durationMs === undefined ? '' : formatDuration(durationMs),
    formatUsd(costUsd),
    brief(prompt || NO_MESSAGE),
  ]);
  const table = [['Started', 'Status', 'Model', 'Duration', 'Cost', 'Prompt'], ...rows];
  return { title, table, lines: [`Cost of all runs here: ${formatUsd(totalUsd)}`] };
}

function fleetsSection({ fleets }: Activity): Section {
  const rows = fleets.map(({ id, startedAt, status, done, tasks, costUsd, goal }) => [
    localTime(startedAt),
    id,
    status,
    `${done} of ${tasks}`,
    formatUsd(costUsd),
    brief(goal),
  ]);
  const table = [['Started', 'Fleet', 'Status', 'Tasks done', 'Cost', 'Goal'], ...rows];
  return { title: 'Fleets', table: rows.length > 0 ? table : undefined, lines: [] };
}

function signInLines({ keys, platform, mcp }: SignIns): string[] {
  const token = platform?.hasToken ? 'with a token' : 'but no token is set';
  return [
    ...keys.map(({ provider, source }) => `${PROVIDERS[provider].label} key: from ${source}`),
    ...(keys.length === 0 ? ['No model key is set.'] : []),
    `Platform account: ${platform ? `${platform.org}/${platform.workspace}, ${token}` : 'none'}`,
    ...mcp.map(({ name, state }) => `MCP server ${name}: ${state}`),
  ];
}

export function activitySections(activity: Activity): Section[] {
  const { graph, replica, daemon, signIn, problems } = activity;
  const sections: Section[] = [
    { title: 'Problems', lines: problems },
    runsSection(activity),
    fleetsSection(activity),
    { title: 'Graphs', lines: graph ? graphLines(graph, replica) : [] },
    { title: 'Daemon', lines: daemonLines(daemon) },
    { title: 'Sign-in', lines: signIn ? signInLines(signIn) : [] },
  ];
  return sections.filter(({ table, lines }) => table || lines.length > 0);
}

/** With every punctuation mark escaped, a prompt can't become a link, an image or HTML. */
const literal = (text: string): string =>
  text.replaceAll(/\s+/g, ' ').replaceAll(/[!-/:-@[-`{-~]/g, '\\$&');

function tableLines([headings = [], ...rows]: string[][]): string[] {
  const cells = [headings, headings.map(() => '---'), ...rows.map((row) => row.map(literal))];
  return [...cells.map((row) => `| ${row.join(' | ')} |`), ''];
}

export function activityMarkdown(activity: Activity): string {
  const sections = activitySections(activity).flatMap(({ title, table, lines }) => [
    `## ${title}\n`,
    ...(table ? tableLines(table) : []),
    ...lines.map((line) => `${literal(line)}\n`),
  ]);
  return [`# Activity in ${literal(activity.folder)}\n`, ...sections].join('\n');
}
