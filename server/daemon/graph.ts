// Keeps code graphs for callers. Each caller's own rules say what may be read.
import { once } from 'node:events';
import { CodeGraph, IndexLost } from '../graph/code-graph.ts';
import { answer } from '../graph/search/answer.ts';
import type { IndexProgress } from '../protocol/graph.ts';
import type { SearchInput, SearchOutcome, UpdateInput } from '../runtime/graph/remote.ts';
import { findProgram } from '../workspace/processes/find-program.ts';
import type { Caller } from './serve.ts';
import type { Workload } from './workload.ts';

const PATHS_A_QUESTION = 2000;

export const servedFolders = new Set<string>();

function graphOf(root: string): CodeGraph {
  servedFolders.add(root);
  return CodeGraph.of(root);
}

export async function updateGraph(
  { root, rulesKey, searchPath }: UpdateInput,
  caller: Caller,
  workload: Workload,
): Promise<void> {
  if (findProgram('git', [], { PATH: searchPath }) !== findProgram('git', [], process.env))
    throw new Error('The caller has another git.');
  async function denied(paths: string[]): Promise<string[]> {
    const answers: string[][] = [];
    for (let start = 0; start < paths.length; start += PATHS_A_QUESTION)
      answers.push(await caller.ask(paths.slice(start, start + PATHS_A_QUESTION)));
    return answers.flat();
  }
  const graph = graphOf(root);
  const tell = (progress?: IndexProgress): void => progress && caller.tell(progress);
  tell(graph.progress);
  graph.listeners.add(tell);
  const ended = new AbortController();
  // An index can be left at any point, so a stop doesn't wait for it.
  const update = (stop: AbortSignal): Promise<unknown> =>
    Promise.race([
      // Reading loads it, so that the first search is quick too.
      graph.update({ key: rulesKey, denied }).then(() => graph.read(() => {})),
      once(stop, 'abort', ended).then(() => stop.throwIfAborted()),
    ]);
  try {
    await workload.hold(update, `Indexing ${root}`);
  } finally {
    ended.abort();
    graph.listeners.delete(tell);
  }
}

export async function searchGraph({
  root,
  query,
  limit,
  ...input
}: SearchInput): Promise<SearchOutcome> {
  const denied = new Set(input.denied);
  const assumed = new Set<string>();
  function mayRead(path: string): boolean {
    if (!denied.has(path)) assumed.add(path);
    return !denied.has(path);
  }
  try {
    const found = graphOf(root).read((corpus) => answer(corpus, query, limit, mayRead));
    return { found, assumed: [...assumed] };
  } catch (error) {
    if (error instanceof IndexLost) return { lost: error.message };
    throw error;
  }
}
