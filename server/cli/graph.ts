import { count, formatBytes } from '../core/text.ts';
import { answer } from '../graph/search/answer.ts';
import type { IndexProgress } from '../protocol/graph.ts';
import { GraphAccess } from '../runtime/graph/access.ts';
import { loadSetup } from '../runtime/setup.ts';
import { type Arguments, usageFailure } from './arguments.ts';
import { commandHost } from './host.ts';
import { printJson, printLines, printTable } from './output.ts';
import { readPipedInput } from './piped-input.ts';
import { tell } from './terminal.ts';
import type { Verb } from './verbs.ts';

const USAGE = 'Use: oxagen graph search -q TEXT [-n N] | status | index';
const LONGEST_INPUT = 4 * 1024 * 1024;
const MOST_RESULTS = 200;
/** Fewer take no time worth a word. */
const MANY_FILES = 200;

async function openGraph(args: Arguments): Promise<GraphAccess> {
  const access = await GraphAccess.open(await loadSetup(await commandHost(args)));
  let told = -1;
  access.graph.listeners.add((progress?: IndexProgress) => {
    const quarter =
      progress && progress.total > MANY_FILES
        ? Math.floor((4 * progress.done) / progress.total)
        : -1;
    if (quarter > told) tell(`Indexing: ${progress?.done} of ${progress?.total} files`);
    told = Math.max(told, quarter);
  });
  return access;
}

async function search(args: Arguments, words: string[]): Promise<void> {
  const written = args.query ?? words.join(' ');
  const query = written === '-' ? await readPipedInput(LONGEST_INPUT) : written;
  const limit = Number(args.limit ?? 10);
  if (!query.trim() || (args.query !== undefined && words.length > 0)) throw usageFailure(USAGE);
  if (!Number.isInteger(limit) || limit < 1 || limit > MOST_RESULTS)
    throw usageFailure(`-n must be a whole number from 1 to ${MOST_RESULTS}.`);
  const access = await openGraph(args);
  const found = await access.current((corpus) =>
    answer(corpus, query, limit, access.rules.mayRead),
  );
  if (args.json) return printJson(found);
  printTable(found.results.map(({ path, line, kind, name }) => [`${path}:${line}`, kind, name]));
  printLines(found.commits.map(({ commit, subject }) => `Earlier commit ${commit}: ${subject}`));
  if (found.results.length === 0) printLines(['Nothing matches.']);
}

async function status(args: Arguments, updates: boolean): Promise<void> {
  const access = await openGraph(args);
  if (updates) await access.current(() => {});
  const { files, symbols, commits, bytes } = access.graph.statistics();
  if (args.json) return printJson({ files, symbols, commits, bytes });
  const counts = [count(files, 'file'), count(symbols, 'definition'), count(commits, 'commit')];
  printLines([
    bytes > 0
      ? `Code graph: ${counts.join(', ')}; ${formatBytes(bytes)}.`
      : 'Code graph: not built yet.',
  ]);
}

export const graphVerb: Verb = async (args) => {
  const [action, ...words] = args.words;
  if (action === 'search') await search(args, words);
  else if ((action === 'status' || action === 'index') && words.length === 0)
    await status(args, action === 'index');
  else throw usageFailure(USAGE);
  return 0;
};
