import type { ToolResult } from '../protocol/log.ts';

export const GRAPH_ACTIONS = ['search', 'definition', 'callers', 'outline'] as const;

export interface GraphQuestion {
  action: (typeof GRAPH_ACTIONS)[number];
  /** For an outline, an absolute path. */
  query: string;
  /** `path` is absolute. */
  mayRead(path: string): boolean;
  signal: AbortSignal;
}

export type AskGraph = (question: GraphQuestion) => Promise<ToolResult>;
