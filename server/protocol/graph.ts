export interface GraphHit {
  /** From the workspace's root, with `/`. */
  path: string;
  line: number;
  name: string;
  /** A kind of definition, or `file`. */
  kind: string;
  score: number;
}

/** A commit whose message is about the question. */
export interface PriorDecision {
  commit: string;
  subject: string;
}

export interface GraphAnswer {
  results: GraphHit[];
  commits: PriorDecision[];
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
