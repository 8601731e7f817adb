// What the editor asks of the code graph and the knowledge graph.
import { type CodeGraph, IndexLost } from '../graph/code-graph.ts';
import { answer } from '../graph/search/answer.ts';
import type { GraphAnswer, GraphRequests, GraphWork, PullProgress } from '../protocol/graph.ts';
import { GraphAccess } from '../runtime/graph/access.ts';
import { platformOf, pullGraph } from '../runtime/graph/account.ts';
import { Knowledge } from '../runtime/graph/knowledge.ts';
import { entityDocument } from '../runtime/graph/text.ts';
import { type Host, loadSetup } from '../runtime/setup.ts';
import { gitFoldersOf } from '../workspace/git/folders.ts';
import { requireRoot } from './folders.ts';
import type { HandlersOf } from './handlers.ts';

const MOST_HITS = 30;
const NOTHING: GraphAnswer = { results: [], commits: [] };

async function open(host: Host): Promise<{ access: GraphAccess; knowledge: Knowledge }> {
  requireRoot(host);
  const setup = await loadSetup(host);
  const access = await GraphAccess.open(setup);
  return { access, knowledge: new Knowledge(setup, access.rules.mayRead) };
}

/** As the index is now: a keystroke doesn't wait for it. */
function codeHits(access: GraphAccess, query: string): GraphAnswer {
  const { graph, rules } = access;
  if (!graph.exists) return NOTHING;
  try {
    return graph.read((corpus) => answer(corpus, query, MOST_HITS, rules.mayRead));
  } catch (error) {
    if (!(error instanceof IndexLost)) throw error;
    access.updateInBackground();
    return NOTHING;
  }
}

export function graphService(report: (work: GraphWork) => void): HandlersOf<GraphRequests> {
  const followed = new Set<CodeGraph>();
  const pulls = new Map<string | undefined, AbortController>();

  function follow(graph: CodeGraph): void {
    if (followed.has(graph)) return;
    followed.add(graph);
    graph.listeners.add((progress) => report({ job: 'index', root: graph.root, progress }));
  }

  return {
    async 'oxagen/updateGraph'({ isAsked }, host) {
      const root = requireRoot(host);
      const setup = await loadSetup(host);
      if (!isAsked && (host.isRestricted || !setup.settings.codeGraph)) return {};
      const access = await GraphAccess.open(setup);
      follow(access.graph);
      if (isAsked) await access.update();
      else access.updateInBackground();
      return { gitFolder: gitFoldersOf(setup.folders[0] ?? root)?.own };
    },
    async 'oxagen/searchGraph'({ query }, host) {
      const { access, knowledge } = await open(host);
      return knowledge.beside(codeHits(access, query), query, MOST_HITS);
    },
    async 'oxagen/graphEntity'({ path }, host) {
      const entity = (await open(host)).knowledge.describe(path);
      return { text: entity && entityDocument(entity) };
    },
    async 'oxagen/pullGraph'({ force }, host) {
      const controller = new AbortController();
      const { signal } = controller;
      pulls.set(host.root, controller);
      const onProgress = (progress: PullProgress): void =>
        report({ job: 'pull', root: host.root ?? '', progress });
      try {
        const platform = await platformOf(await loadSetup(host));
        return { pulled: await pullGraph(platform, { force, signal, onProgress }) };
      } catch (error) {
        if (signal.aborted) return {};
        throw error;
      }
    },
    'oxagen/cancelGraphPull': async (_params, { root }) => void pulls.get(root)?.abort(),
  };
}
