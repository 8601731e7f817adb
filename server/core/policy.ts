import type { Decision } from '../protocol/log.ts';

export interface Place {
  /** Absolute, with links resolved. */
  path: string;
  /** Absolute, as the call spelled it. A restriction on either spelling holds. */
  named?: string;
}

/** What a call does, whichever tool makes it. */
export type Action =
  | ({
      kind: 'read' | 'write';
      /** A side effect of another action. A rule can forbid it, but none has to allow it. */
      implied?: boolean;
      /** None of the built-in questions is asked about it. */
      onlyRulesApply?: boolean;
      /** What a search looks for. */
      pattern?: string;
    } & Place)
  | { kind: 'run'; command: string }
  | { kind: 'fetch'; url: string; isPrivate?: boolean }
  | {
      kind: 'mcp';
      /** As the model knows it. Rules may also use its other `spellings`. */
      name: string;
      spellings?: string[];
      /** As the settings and the server name them. */
      source?: { server: string; tool: string };
      /** The server's own word, which nothing checks. */
      claimsToOnlyRead?: boolean;
      /** Absent while the tool is only being offered. */
      input?: Record<string, unknown>;
    }
  /** `memory` is a proposal, whose name is its text. */
  | { kind: 'subagent' | 'skill' | 'memory'; name: string };

export interface Ruling extends Decision {
  /** Narrow allow rules that would spare the question. Absent when no rule could. */
  proposal?: string[];
}

export interface Policy {
  /** The strictest decision among those for each action. `tool` is the tool's id. */
  decide(tool: string, actions: Action[]): Promise<Ruling>;
  /** Whether a command plainly changes nothing. */
  onlyReads(command: string): Promise<boolean>;
  /** For a file that a tool comes across. */
  decideRead(tool: string, place: Place): Decision;
}

/** How a policy finds out which files a command would reach. */
export interface FileFinder {
  realPath(path: string): Promise<string>;
  /** The files under a folder that are left by `filters`, which are ripgrep's options. */
  listFiles(folder: string, filters: string[], signal: AbortSignal): Promise<string[]>;
  /** The files that git names when it is run with each list of arguments. */
  listedByGit(folder: string, listings: string[][], signal: AbortSignal): Promise<string[]>;
}
