import type { Agent } from 'node:http';
import type { AskGraph } from '../core/graph.ts';
import type { Workspace } from '../core/workspace.ts';

export interface ToolContext {
  workspace: Workspace;
  /** Absent when the code graph is off. */
  askGraph?: AskGraph;
  /** Undefined when the address is reached directly. */
  proxyAgentFor(url: URL): Promise<Agent | undefined>;
  /** For each file that the model has read or written, a digest of what it then held. */
  seen: ReadonlyMap<string, string>;
}
