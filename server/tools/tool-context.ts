import type { Workspace } from '../core/workspace.ts';

export interface ToolContext {
  workspace: Workspace;
  /** For each file that the model has read or written, a digest of what it then held. */
  seen: ReadonlyMap<string, string>;
}
