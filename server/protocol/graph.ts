import type { InFolder, Method, Outcome } from './rpc.ts';

export interface GraphHit {
  /** From the workspace's root, with `/`. An entity's is made by `entityPath`. */
  path: string;
  line: number;
  name: string;
  /** A kind of definition, `file`, or `entity`. */
  kind: string;
  score: number;
  /** What an entity is, such as `Decision`. */
  label?: string;
  /** The start of an entity's text. */
  snippet?: string;
}

/** A commit whose message is about the question. */
export interface PriorDecision {
  commit: string;
  subject: string;
}

export interface GraphAnswer {
  results: GraphHit[];
  commits: PriorDecision[];
  /** Why the knowledge graph was left out. */
  note?: string;
}

export interface IndexProgress {
  done: number;
  total: number;
}

export interface GraphStatistics {
  files: number;
  symbols: number;
  commits: number;
  bytes: number;
}

const ENTITY_PREFIX = 'oxagen-graph://';

/** No file's path has two slashes in a row. */
export const entityPath = (id: string): string => ENTITY_PREFIX + encodeURIComponent(id);

export function entityIdOf(path: string): string | undefined {
  try {
    if (path.startsWith(ENTITY_PREFIX)) return decodeURIComponent(path.slice(ENTITY_PREFIX.length));
  } catch {
    // It is no path that a hit had.
  }
  return undefined;
}

export interface ReplicaStatistics {
  nodes: number;
  edges: number;
  bytes: number;
  /** When a pull last ran to its end. */
  pulledAt?: string;
  /** A pull has begun and not ended. */
  isPartial: boolean;
}

export interface PullProgress {
  done: number;
  total?: number;
}

export interface Pulled {
  /** How many nodes were new or changed. */
  received: number;
  nodes: number;
  edges: number;
}

export const describePull = ({ received, nodes, edges }: Pulled): string =>
  `Pulled ${received} changed. Entities: ${nodes}. Relationships: ${edges}.`;

export const GRAPH_NOTIFICATION = 'oxagen/graphWork';

export interface GraphWork {
  job: 'index' | 'pull';
  root: string;
  /** Absent once the indexing is over. */
  progress?: PullProgress;
}

export interface GraphRequests {
  /**
   * Unless a person asked, it returns at once, and does nothing in Restricted Mode or with `codeGraph`
   * off. A branch switch shows in `gitFolder`.
   */
  'oxagen/updateGraph': Method<InFolder & { isAsked?: boolean }, Outcome & { gitFolder?: string }>;
  'oxagen/searchGraph': Method<InFolder & { query: string }, Outcome & Partial<GraphAnswer>>;
  /** The entity at a hit's `path`, as a document. */
  'oxagen/graphEntity': Method<InFolder & { path: string }, Outcome & { text?: string }>;
  /** `pulled` is absent when it was cancelled. */
  'oxagen/pullGraph': Method<InFolder & { force?: boolean }, Outcome & { pulled?: Pulled }>;
  'oxagen/cancelGraphPull': Method<InFolder, Outcome>;
}
