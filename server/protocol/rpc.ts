// The methods that Oxagen adds to the language server protocol.

import type { AgentRequests } from './agents.ts';
import type { Attachment, FoundPath } from './attachments.ts';
import type { ComposerRequests } from './composer-requests.ts';
import type { ConfigurationRequests, ListedDefinition } from './configuration-requests.ts';
import type { ConversationRequests } from './conversation-requests.ts';
import type { DeviceRequests } from './device.ts';
import type { Effort } from './effort.ts';
import type { ApprovalAnswer, TurnEvent } from './events.ts';
import type { GraphRequests } from './graph.ts';
import type { LocalServerRequests } from './local-servers.ts';
import type { McpRequests } from './mcp-requests.ts';
import type { ChosenMode, Mode } from './modes.ts';
import type { Problem } from './problem.ts';
import type { ProviderId, ProviderKeys } from './providers.ts';
import type { ReplayRequests } from './replay.ts';
import type { ReviewRequests } from './review-requests.ts';
import type { SteeringRequests } from './steering-requests.ts';

export interface ProxySettings {
  url?: string;
  noProxy?: string[];
  authorization?: string;
  strictSsl?: boolean;
  /** Also trust the certificate authorities of the operating system. */
  systemCertificates?: boolean;
}

/** What only the editor knows. Sent as LSP's `initializationOptions`, and again when it changes. */
export interface EditorState {
  /** From SecretStorage. They win over keys found elsewhere, and are held in memory only. */
  keys: ProviderKeys;
  proxy: ProxySettings;
  folderTrusted: boolean;
}

export interface FoundKey {
  provider: ProviderId;
  /** "VS Code's secret storage", the name of a variable, or a file. */
  source: string;
  fromEditor: boolean;
}

export interface FoundConfiguration {
  /** A file, or a folder of definitions. */
  label: string;
  /** What it gives, such as "settings" or "2 agents". */
  holds: string;
}

export interface Status {
  keys: FoundKey[];
  configuration: FoundConfiguration[];
  /** Models that can be reached with the keys and endpoints at hand. Other slugs work too. */
  models: string[];
  /** The model used when none is picked. Absent when none can be reached. */
  defaultModel?: string;
  defaultMode: Mode;
  agents: ListedDefinition[];
  defaultAgent?: string;
  /** What `/name` can run. */
  commands: ListedDefinition[];
  /** The setting `sandbox.enabled`, as a turn would apply it. */
  sandboxEnabled?: boolean;
  /** The setting `verbose`. */
  isVerbose?: boolean;
  /** What would stop any turn now: no folder, a broken settings file, or missing trust. */
  problem?: Problem;
}

export interface ConversationSummary {
  id: string;
  title: string;
  /** When it last changed, in milliseconds since 1970. */
  time: number;
}

export interface InFolder {
  /** The path of a workspace folder. Left out, it is the first of LSP's workspace folders. */
  folder?: string;
}

export interface SendParams extends InFolder {
  /** Chosen by the client (a UUID). The conversation is created by its first message. */
  conversationId: string;
  /** Left out to go on with a turn that failed or was stopped. */
  text?: string;
  attachments?: Attachment[];
  mode?: ChosenMode;
  model?: string;
  effort?: Effort;
  agent?: string;
  /** Lets the conversation spend its cost ceiling once more. */
  allowsMore?: boolean;
}

/** Expected failures are answers, not JSON-RPC errors. */
export interface Outcome {
  problem?: Problem;
}

export type CheckKind = 'bash' | 'read' | 'edit' | 'write';

export type Method<Params, Result> = { params: Params; result: Result };

export interface ChatRequests {
  'oxagen/setEditorState': Method<EditorState, Outcome>;
  'oxagen/status': Method<InFolder, Status>;
  /** Makes one tiny request with `key`, or else with the key that was found for the provider. */
  'oxagen/testKey': Method<InFolder & { provider: ProviderId; key?: string }, Outcome>;
  /** Copies the editor's key for the provider to config.json, where `oxagen` finds it. */
  'oxagen/shareKey': Method<{ provider: ProviderId }, Outcome & { file?: string }>;
  /** Approves the settings that a `trust` remedy listed. */
  'oxagen/trust': Method<InFolder & { digest: string }, Outcome>;
  /** Causes an `oxagen/events` notification with `reset`. An unused id is an empty conversation. */
  'oxagen/open': Method<InFolder & { conversationId: string }, Outcome>;
  /** Answers once the turn has begun. With a problem it never began, and nothing was stored. */
  'oxagen/send': Method<SendParams, Outcome>;
  /** The best matches for `@`. `changedAt` is when the client last saw a file come or go. */
  'oxagen/findPaths': Method<
    InFolder & { query: string; changedAt?: number },
    Outcome & { paths?: FoundPath[] }
  >;
  /** The person saved a file. If a command is running, that change is not the command's. */
  'oxagen/saved': Method<{ path: string }, Outcome>;
  'oxagen/stopCommand': Method<{ conversationId: string; callId: string }, Outcome>;
  'oxagen/stop': Method<{ conversationId: string }, Outcome>;
  /** Changes the mode of a running turn, from its next call on. */
  'oxagen/setMode': Method<{ conversationId: string; mode: ChosenMode }, Outcome>;
  'oxagen/answer': Method<{ conversationId: string; callId: string } & ApprovalAnswer, Outcome>;
}

export interface ServerRequests
  extends ChatRequests,
    AgentRequests,
    ComposerRequests,
    ConfigurationRequests,
    ConversationRequests,
    DeviceRequests,
    GraphRequests,
    LocalServerRequests,
    McpRequests,
    ReplayRequests,
    ReviewRequests,
    SteeringRequests {
  /** Publishes the diagnostics of every configuration file. `files` counts those that it checked. */
  'oxagen/validate': Method<InFolder, Outcome & { files?: number; problems?: unknown[] }>;
}

export const EVENTS_NOTIFICATION = 'oxagen/events';

/** A turn runs from its `turn` entry to its `end` entry. */
export interface EventBatch {
  conversationId: string;
  /** The batch is the whole conversation, live events included, and replaces what was shown. */
  reset?: boolean;
  /** With `reset`: what the rewound entries cost. Null when a price among them is unknown. */
  rewoundUsd?: number | null;
  events: TurnEvent[];
}
