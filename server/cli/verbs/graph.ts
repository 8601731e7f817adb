import {
  describePull,
  type GraphAnswer,
  type GraphHit,
  type IndexProgress,
} from '../../protocol/graph.ts';
import { GraphAccess } from '../../runtime/graph/access.ts';
import {
  entityRule,
  MOST_REMOTE_RESULTS,
  platformOf,
  pullGraph,
  searchRemotely,
} from '../../runtime/graph/account.ts';
import { Knowledge } from '../../runtime/graph/knowledge.ts';
import { loadSetup, type Setup } from '../../runtime/setup.ts';
import { graphLines } from '../../workflows/activity/health-text.ts';
import { type Arguments, usageFailure } from '../arguments.ts';
import { commandHost } from '../host.ts';
import { printJson, printLines, printTable } from '../output.ts';
import { readPipedInput } from '../piped-input.ts';
import { tell } from '../terminal.ts';
import type { Verb } from '../verbs.ts';

const USAGE =
  'Use: oxagen graph search -q TEXT [-n N] [--remote] | pull [--force] | status | index';
const LONGEST_INPUT = 4 * 1024 * 1024;
const MOST_RESULTS = 200;
/** Fewer take no time worth a word. */
const MANY_FILES = 200;
const MANY_NODES = 10_000;

async function openGraph(
  args: Arguments,
): Promise<{ setup: Setup; access: GraphAccess; knowledge: Knowledge }> {
  const setup = await loadSetup(await commandHost(args));
  const access = await GraphAccess.open(setup);
  let told = -1;
  access.graph.listeners.add((progress?: IndexProgress) => {
    const quarter =
      progress && progress.total > MANY_FILES
        ? Math.floor((4 * progress.done) / progress.total)
        : -1;
    if (quarter > told) tell(`Indexing: ${progress?.done} of ${progress?.total} files`);
    told = Math.max(told, quarter);
  });
  return { setup, access, knowledge: new Knowledge(setup, access.rules.mayRead) };
}

async function find(args: Arguments, query: string, limit: number): Promise<GraphAnswer> {
  const { setup, access, knowledge } = await openGraph(args);
  const { mayRead } = access.rules;
  if (args.remote) {
    const platform = await platformOf(setup, args.untrusted);
    return {
      results: await searchRemotely(platform, query, limit, entityRule(setup, mayRead)),
      commits: [],
    };
  }
  const code = await access.whenCurrent(() => access.search(query, limit, mayRead));
  return knowledge.beside(code, query, limit);
}

function rowOf({ path, line, kind, name, label }: GraphHit): string[] {
  const cells = label === undefined ? [`${path}:${line}`, kind, name] : [path, label, name];
  return cells.map((cell) => cell.replace(/\s/g, ' '));
}

async function search(args: Arguments, words: string[]): Promise<void> {
  const written = args.query ?? words.join(' ');
  const query = written === '-' ? await readPipedInput(LONGEST_INPUT) : written;
  const limit = Number(args.limit ?? 10);
  if (!query.trim() || (args.query !== undefined && words.length > 0)) throw usageFailure(USAGE);
  if (!Number.isInteger(limit) || limit < 1 || limit > MOST_RESULTS)
    throw usageFailure(`-n must be a whole number from 1 to ${MOST_RESULTS}.`);
  if (args.remote && limit > MOST_REMOTE_RESULTS)
    throw usageFailure(`With --remote, -n can be at most ${MOST_REMOTE_RESULTS}.`);
  const found = await find(args, query, limit);
  if (args.json) return printJson(found);
  if (found.note) tell(found.note);
  printTable(found.results.map(rowOf));
  printLines(found.commits.map(({ commit, subject }) => `Earlier commit ${commit}: ${subject}`));
  if (found.results.length === 0) printLines(['Nothing matches.']);
}

async function status(args: Arguments, updates: boolean): Promise<void> {
  const { access, knowledge } = await openGraph(args);
  if (updates) await access.current(() => {});
  const { files, symbols, commits, bytes } = access.graph.statistics();
  const replica = knowledge.statistics();
  if (args.json) return printJson({ files, symbols, commits, bytes, replica });
  printLines(graphLines({ files, symbols, commits, bytes }, replica));
}

async function pull(args: Arguments): Promise<void> {
  const platform = await platformOf(await loadSetup(await commandHost(args)), args.untrusted);
  let told = 0;
  const pulled = await pullGraph(platform, {
    force: args.force,
    onProgress({ done, total }) {
      if (Math.abs(done - told) < MANY_NODES) return;
      told = done;
      tell(`Pulling: ${done}${total ? ` of ${total}` : ''} entities`);
    },
  });
  if (args.json) printJson(pulled);
  else printLines([describePull(pulled)]);
}

export const graphVerb: Verb = async (args) => {
  const [action, ...words] = args.words;
  if (action === 'search') await search(args, words);
  else if (action === 'pull' && words.length === 0) await pull(args);
  else if ((action === 'status' || action === 'index') && words.length === 0)
    await status(args, action === 'index');
  else throw usageFailure(USAGE);
  return 0;
};
