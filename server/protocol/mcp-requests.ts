// What the editor asks about MCP servers.
import type { Scope } from './configuration.ts';
import type { InFolder, Method, Outcome } from './rpc.ts';

/** An `idle` server has not been needed yet. */
export type McpStatus =
  'idle' | 'starting' | 'connected' | 'failed' | 'needs_auth' | 'disabled' | 'unapproved';

export interface McpToolSummary {
  name: string;
  /** Its name for the model, and in rules. */
  id: string;
  description: string;
}

export interface McpServerSummary {
  name: string;
  status: McpStatus;
  /** Why it can't be used. */
  error?: string;
  /** Its command or address. */
  target?: string;
  tools: McpToolSummary[];
  /** Each is a slash command. */
  prompts: string[];
  canSignIn: boolean;
  isSignedIn: boolean;
  file?: string;
  line?: number;
}

export interface McpResource {
  server: string;
  uri: string;
  name: string;
  /** Its `uri` has `{parts}` for the person to fill in. */
  isTemplate?: boolean;
}

type OfServer = InFolder & { name: string };

export interface McpRequests {
  /** Starts the servers that are idle, and doesn't wait for them. */
  'oxagen/mcp/list': Method<InFolder, Outcome & { servers?: McpServerSummary[] }>;
  'oxagen/mcp/log': Method<OfServer, Outcome & { text?: string }>;
  'oxagen/mcp/restart': Method<OfServer, Outcome>;
  'oxagen/mcp/switch': Method<OfServer & { isOn: boolean }, Outcome>;
  /** `target` is an address or a command line. */
  'oxagen/mcp/add': Method<OfServer & { target: string; scope: Scope }, Outcome>;
  /** Answers with the page to open, and where it will lead. With no page, it is done already. */
  'oxagen/mcp/beginSignIn': Method<OfServer, Outcome & { url?: string; redirectUri?: string }>;
  /** Answers when the sign-in has ended. */
  'oxagen/mcp/awaitSignIn': Method<OfServer, Outcome>;
  /** Hands over the address that the browser ended on. With none, the sign-in is given up. */
  'oxagen/mcp/endSignIn': Method<OfServer & { address?: string }, Outcome>;
  'oxagen/mcp/signOut': Method<OfServer, Outcome>;
  /** The best matches for `@`. */
  'oxagen/mcp/resources': Method<
    InFolder & { query: string },
    Outcome & { resources?: McpResource[] }
  >;
}

export const MCP_NOTIFICATION = 'oxagen/mcp/changed';

/** `servers` is anything that `oxagen/mcp/list` tells. */
export interface McpChange {
  what: 'servers' | 'log';
}
